/* While the first batch is read, makes a smaller project of the files that some atlases need, so
 * that those can be built sooner. It changes nothing in the intake. Owner thread. */
#ifndef INTAKE_READ_AHEAD_H
#define INTAKE_READ_AHEAD_H
#include "intake/state.h"

/* Set the first two, and leave the rest zero. */
struct read_ahead {
    struct intake *intake;
    bool (*may_go_into)(const struct project *project, const char *name, const struct map *atlases);

    struct catalog catalog;
    struct map *ready; /* The names of the atlases whose files are in that. */

    struct map *all, *left; /* The batch's items, and those that have not been taken. */
    struct map *atlases;    /* That it is reading for. */
    struct reading_job *job;
};

/* Works towards having all of these ready. Call it again whenever a worker has reported. */
void read_ahead_step(struct read_ahead *ahead, const struct map *atlases);

/* Once the first batch is in. It may be called any number of times. */
void read_ahead_clear(struct read_ahead *ahead);

/* Adds the names of the batch's files. */
void read_ahead_list_names(const struct read_ahead *ahead, struct map **names);

#endif
