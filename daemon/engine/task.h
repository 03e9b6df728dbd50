/* The work on one atlas of one profile: render what has changed, and then arrange it.
 * A task is a shared block. It is the owner thread's, but for what is said below. */
#ifndef ENGINE_TASK_H
#define ENGINE_TASK_H
#include "arrange/atlas_builder.h"
#include "engine/target.h"

/* A worker and the owner thread race to end TASK_RENDERING. */
enum task_state {
    TASK_RENDERING,
    TASK_ARRANGING, /* The worker has the builder and the edit, until it reports. */
    TASK_ASIDE,     /* It only renders. Another task will arrange what is still wanted of it. */
};

/* When and why some work was planned. */
struct origin {
    uint64_t synced;  /* No later sync is complete until it is published. */
    int64_t saved_at; /* clock_wall, or 0. */
};

struct task {
    struct job job;
    struct report report;
    struct target *target;
    char *atlas;
    struct profile profile; /* As this atlas has it. */
    struct edit edit;
    struct rendition **renditions; /* Held; one for each of the job's steps. */

    _Atomic enum task_state state;
    bool has_reported;
    uint64_t age;         /* The number of the round that planned it. */
    struct round *round;  /* NULL while it is aside. */
    struct origin origin; /* Only while it is aside. */
    struct task *prev, *next;

    /* From when it gets the builder: */
    struct atlas_builder *builder;
    struct atlas *old_atlas;
    struct map *old_problems;
    struct atlas_change *change; /* Or NULL. */
};

struct task *task_new(struct target *target, const char *atlas);

/* Given NULL, the asset leaves the atlas. */
void task_put(struct task *task, const char *key, struct asset *asset);

void task_take_builder(struct task *task);

/* False if it has begun to arrange. */
bool task_give_up_builder(struct task *task);

#endif
