/* The file of edits that the dashboard saves beside the config. Pure.
 *
 * Each line is a rule as the config would have it, a `#` comment, or blank. With no commas between
 * them, and each new one in its sorted place, two people's edits seldom meet in a merge. */
#ifndef PROJECT_EDITS_H
#define PROJECT_EDITS_H
#include <jansson.h>

#include "project/rule.h"

enum edit_key { EDIT_PIVOT, EDIT_SLICE, EDIT_FPS, EDIT_KEY_COUNT };
extern const char *const edit_key_names[EDIT_KEY_COUNT + 1]; /* Ended by NULL. */

/* What a rule is for: a file and perhaps one of its frames, or an animation in an atlas. */
struct edit_target {
    const char *file, *frame, *in, *speed_of;
};
struct edit_target edit_target_of(const struct rule *rule);
json_t *edit_target_describe(struct edit_target target); /* The keys of a rule for it. */
char *edit_target_key(struct edit_target target);        /* For maps. The caller frees it. */

/* One value to be set: a shared block. A JSON null stands for none. */
struct edit_change {
    json_t *target; /* As edit_target_describe gives it. */
    enum edit_key key;
    json_t *value;
    json_t *expected; /* What it must be now, or NULL for anything. */
    json_t *found;    /* Set by edits_rewrite: what it was. */
};

/* Adds to a map of changes, in place of any for the same value. False if that makes no good rule.
 */
bool edits_add_change(struct map **changes, struct edit_target target, enum edit_key key,
                      json_t *value, json_t *expected, struct error *err);

char *edit_change_rule(const struct edit_change *change); /* As a line, for the caller to free. */

char *edits_path_for(const char *config_path); /* For the caller to free. */

/* NULL on failure, with the line. */
struct ruleset *edits_parse(struct bytes text, struct error *err);

/* Adds to *names each file whose rules differ between the two, which may be NULL. False if any
 * other file's may differ too. */
bool edits_list_changed(const struct ruleset *old, const struct ruleset *new, struct map **names);

enum edits_outcome { EDITS_APPLIED, EDITS_BROKEN, EDITS_CONFLICT, EDITS_TOO_MANY };

/* Appends the text with the changes made to *out. Lines that they do not touch stay as they are. */
enum edits_outcome edits_rewrite(struct bytes text, const struct map *changes, struct buffer *out,
                                 struct error *err);

#endif
