/* Finds the rules that may be for a file, so that a rule for each of thousands of sprites does not
 * make the work grow with the square of their number. */
#ifndef PROJECT_RULE_INDEX_H
#define PROJECT_RULE_INDEX_H
#include "base/map.h"

/* Of rules, by their places in the ruleset, in order. */
struct rule_numbers {
    size_t *items;
    size_t count;
};

/* All zero is an index that rules out nothing. */
struct rule_index {
    size_t count;               /* It covers so many of the first rules. */
    struct map *by_path;        /* Those whose glob is a plain path, by that folded. */
    struct rule_numbers others; /* The rest. */
};

/* Covers the next rule. `glob` is NULL for one that may be for any file. */
void rule_index_add(struct rule_index *index, const char *glob);
void rule_index_add_path(struct rule_index *index, const char *path); /* Which is no glob. */
void rule_index_clear(struct rule_index *index);

/* Among the rules that the index covers. The caller frees the items. */
struct rule_numbers rule_index_find(const struct rule_index *index, const char *path);

#endif
