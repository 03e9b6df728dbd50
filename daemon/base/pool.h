/* Worker threads. A job is a loop whose steps run side by side, and then one last call. */
#ifndef BASE_POOL_H
#define BASE_POOL_H
#include <stddef.h>
#include <stdint.h>

/* Put it first in a struct of your own. It must last until `finish` is called. */
struct job {
    size_t steps; /* May be 0. */
    void (*step)(struct job *job, size_t index);
    void (*finish)(struct job *job); /* On a worker, once every step is done. */

    size_t started, done; /* The pool's. */
    struct job *prev, *next;
};

struct pool;

/* `jobs` threads, or given 0 one for each CPU that the process may use, at `niceness` above the
 * caller's. */
struct pool *pool_new(int jobs, int niceness);

/* A step that has run for `patience` no longer holds up other jobs, which up to so many more
 * threads then work on. */
void pool_allow_spares(struct pool *pool, int count, int64_t patience);
void pool_free(struct pool *pool); /* Finishes every job first. Accepts NULL. */

const struct pool *pool_of_this_thread(void); /* NULL unless it is a worker. */

/* Any thread. pool_cut_in goes ahead of every step that has not started. */
void pool_submit(struct pool *pool, struct job *job);
void pool_cut_in(struct pool *pool, struct job *job);

/* If the pool has work waiting, it starts no step for this long, or until a job cuts in. However
 * often this is called, it is paused for at most a third of the time. */
void pool_pause(struct pool *pool, int64_t duration);

/* Calls `step` for each index and returns when all are done. The caller works too, from step 0, so
 * a worker may call this; idle workers of the pool, which may be NULL, join in. */
void pool_share(struct pool *pool, size_t steps, void (*step)(void *context, size_t index),
                void *context);

#endif
