/* Rules: which files get which treatment. The same keys serve resize.data and the config. */
#ifndef PROJECT_RULE_H
#define PROJECT_RULE_H
#include "base/digest.h"
#include "image/sprite.h"
#include "project/rule_index.h"
#include "project/treatment.h"

enum { MOST_RULES = 16384 }; /* In one file. Each is tried on every file below. */

struct rule {
    int line;
    char *text;          /* Its fields, as a line of resize.data. */
    char *glob;          /* NULL for all files. */
    char *folded_glob;   /* NULL where it is ASCII, whose case the matching ignores anyway. */
    char *realrect_name; /* The one image that `realrect` is for, or NULL. */
    char *into;          /* The one atlas that it is for, and packs its files into; or NULL. */
    /* Exact names, or NULL: */
    char *file;          /* The one file that it is for. */
    char *frame;         /* The one frame of a file, as frame_key gives it. */
    char *in, *speed_of; /* An atlas, and the animation in it whose speed this sets. */
    bool is_for_pictures;
    unsigned stated; /* A bit for each key. */
    struct treatment treatment;
};

/* The rules of one file, in order: a shared block that never changes once it has been read. */
struct ruleset {
    char *path; /* For messages. */
    struct rule *rules;
    size_t count;
    struct rule_index index;
};

struct ruleset *ruleset_new(const char *path);
/* Valid until the next is added. NULL past the limit. */
struct rule *ruleset_add(struct ruleset *ruleset, int line, struct error *err);
void ruleset_index(struct ruleset *ruleset); /* Once its rules are whole. */
bool rule_set(struct rule *rule, const char *key, const char *value, struct error *err);
bool rule_takes_exact_name(const char *key); /* Then blanks round its value count. */
bool rule_check(const struct rule *rule, struct error *err); /* That its keys go together. */

/* Reads a resize.data. NULL on failure, with the line. */
struct ruleset *ruleset_parse(const char *path, struct bytes text, struct error *err);

/* `path` starts at the folder that the rule is for. */
/* A glob for that name, as a line of rules in the root takes it. The caller frees it. */
char *rule_glob_for(const char *name);

bool rule_matches(const struct rule *rule, const char *path);

bool rule_names_for_realrect(const struct rule *rule, const char *path); /* Whatever its glob. */
/* Overwrites what the rule states for all of that file. True if it states anything of the file, or
 * of one of its frames. */
bool rule_apply(const struct rule *rule, const char *path, struct treatment *treatment);

#endif
