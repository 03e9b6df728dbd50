/* Keeps a project in step with the files in its roots, and says which names each change touches.
 * One thread uses a catalog. Changes show in `project` after catalog_commit. */
#ifndef PROJECT_CATALOG_H
#define PROJECT_CATALOG_H
#include "project/links.h"
#include "project/portability.h"

struct catalog {
    struct project project;
    struct map *stale_names; /* Those that may now come out differently, for the caller to take. */

    struct links_index links;
    struct portability portability;

    /* By root and path: */
    struct map *files, *committed_files; /* Of versions that lack their name and variant. */
    struct map *rulesets, *committed_rulesets;
    struct map *problems; /* Also those of files that a rule ignores. */
    struct map *changed_problems;
    struct map *config_warnings; /* As they are in the project. */
    struct ruleset *committed_edits;
    bool has_new_config, must_review_rules;

    /* Counts: */
    struct map *device_paths; /* The variant folders that hold each path, by root and path. */
    struct map *overlaps;     /* The paths that two or more hold, by root. */
    struct map *match_counts; /* The files that each rule matches. */

    /* Only keys: */
    struct map *idle_rules;    /* The warnings in the project about rules that match none. */
    struct map *counted_skips; /* The passed-over files that match_counts includes. */
    struct map *stale_sets;    /* Of alternates, during a commit. */
};

/* A path has been through name_normalize, where that works. */
struct file_key {
    int root; /* Or CONFIG_ROOT. */
    const char *path;
    const char *on_disk; /* The path before that; or NULL. */
};
enum { CONFIG_ROOT = -1 };

void catalog_init(struct catalog *catalog, struct config *config);
void catalog_clear(struct catalog *catalog);

/* Each adds, replaces or, given NULL, removes. They retain what they are given. */
void catalog_put_file(struct catalog *catalog, struct file_key key, const void *file,
                      struct size size, int pixel_step, const json_t *links);
void catalog_put_rules(struct catalog *catalog, struct file_key key, const struct ruleset *rules);
void catalog_put_problem(struct catalog *catalog, struct file_key key, struct problem *problem);
void catalog_put_edits(struct catalog *catalog, struct ruleset *edits);
void catalog_put_config(struct catalog *catalog, struct config *config);

void catalog_commit(struct catalog *catalog);

#endif
