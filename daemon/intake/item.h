/* What the intake knows of one path, and the steps that turn that into the project. Private to the
 * intake. */
#ifndef INTAKE_ITEM_H
#define INTAKE_ITEM_H
#include "intake/inspection.h"
#include "intake/state.h"
#include "watch/watch.h"

/* A shared block: the latest sighting of one path, and then what reading it gave. */
struct item {
    enum sighting_kind kind;
    int root;
    char *key; /* The absolute path. */
    char *path, *location;
    struct write_clues clues;
    int64_t saved_at;
    bool is_final;   /* It gets no grace, or has had it. */
    bool is_awaited; /* By a sync, or by the first scan. */
    int64_t grace_end, retry_after;
    atomic_bool is_being_read, is_superseded;
    bool was_read_slowly; /* So it need not be read again to be applied. */
    bool must_be_read_again;

    struct admission admission;
    enum skip skip;
    bool ignores_nothing; /* Its rules are broken, but do not speak of ignoring. */
    bool has_stand_in;    /* In the catalog, so that rules match it and `explain` knows it. */
    struct file_row *remembered; /* Its own reference, as a worker must not look in the intake. */
    struct art_file *before, *file;
    struct art_file *broken; /* In place of `file`, if its rules cannot be used. */
    struct problem *problem;
};

struct item *item_new(int root, char *key, char *path); /* Takes over the texts. */
bool item_is_settings(const struct item *item);
bool item_is_in_use(const struct intake *intake, const char *location); /* As config or edits. */

/* Decides about it from the rules, and says whether it must be read. */
bool item_prepare(struct intake *intake, struct item *item);
void item_read(const struct intake *intake, struct item *item); /* Any thread. */
void item_apply(struct intake *intake, struct item *item);

/* Whether its top folder is named as a variant is. */
bool item_may_be_variant(const struct project *project, const struct item *item);

/* Each puts a file in the catalog; the second under its name alone. */
void item_put_file(struct catalog *catalog, const struct item *item, const struct art_file *file);
void item_stand_in(struct intake *intake, struct catalog *catalog, const struct item *item);

struct admission item_admission(const struct intake *intake, const struct item *item); /* Now. */
void item_index_if_ignored(struct intake *intake, const struct item *item, bool is_added);

#endif
