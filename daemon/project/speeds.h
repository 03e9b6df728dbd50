/* The speeds that rules with `speed_of` give to single animations. */
#ifndef PROJECT_SPEEDS_H
#define PROJECT_SPEEDS_H
#include "project/project.h"

/* A shared block. A project has a map of them. */
struct speed {
    const struct ruleset *ruleset; /* It holds the names. */
    const char *atlas, *animation;
    int line;
    double fps;
};

void speeds_index_rules(struct project *project);

const struct speed *speeds_find(const struct map *speeds, const char *atlas, const char *animation);

/* For the caller to release: those that came, went or differ. */
struct map *speeds_changed(const struct map *old, const struct map *new);

/* Keeps a warning in *problems for each whose animation does not exist. */
void speeds_review(const struct map *speeds, bool (*exists)(const void *, const struct speed *),
                   const void *context, struct map **problems);

#endif
