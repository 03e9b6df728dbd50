/* Finds the rules that may be for a file, so that a rule for each of thousands of sprites does not
 * make the work grow with the square of their number. Each rule is filed under a clue: some text
 * that every path it matches has in it, but for case. */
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
    size_t count;            /* It covers so many of the first rules. */
    struct rule_clue *clues; /* Sorted, once it is finished. */
    size_t clue_count;
    struct map *uses; /* Of each clue, until then. */
};

/* A rule may be filed any number of times. The empty text is in every path. */
void rule_index_add_text(struct rule_index *index, size_t rule, const char *text);
void rule_index_add_glob(struct rule_index *index, size_t rule, const char *glob);
void rule_index_finish(struct rule_index *index, size_t rule_count);
void rule_index_clear(struct rule_index *index);

/* Among the rules that the index covers. The caller frees the items. */
struct rule_numbers rule_index_find(const struct rule_index *index, const char *path);

#endif
