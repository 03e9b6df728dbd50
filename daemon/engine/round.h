/* Tasks that are published together, as one revision. Owner thread. */
#ifndef ENGINE_ROUND_H
#define ENGINE_ROUND_H
#include "engine/task.h"

struct round {
    struct target *target;
    struct profile profile;
    struct origin origin;
    struct map *tasks; /* By atlas name. */
    size_t asset_count;
    /* None of it makes sense without the rest: it is the first, or a frame changes its atlas. */
    bool is_indivisible;
    bool is_resumed; /* It arranges what tasks that were aside have rendered. */

    struct map *names;         /* Stale names, or all versions; NULL once they are planned. */
    const char *planned_up_to; /* A key of that map. */
    int64_t planned_at;        /* clock_wall */

    size_t unreported;
    int64_t overdue_at; /* clock_steady */
    struct round *prev, *next;
};

struct round *round_new(struct target *target, struct origin origin);
struct task *round_task(struct round *round, const char *atlas); /* Adds it if it is new. */

/* Puts the tasks' results into a new snapshot, and sends that out. */
void round_publish(const struct round *round);
void round_free(struct round *round);

#endif
