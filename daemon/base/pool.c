#include "base/pool.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/param.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "os/lock.h"
#include "os/thread.h"

/* On the stack of the worker that runs it. */
struct running_step {
    struct job *job;
    int64_t started_at;
    struct running_step *prev, *next;
};

struct pool {
    struct lock lock;
    struct condition has_work;
    struct job *queue; /* Jobs with a step still to start. */
    struct running_step *running;
    int64_t paused_until, may_pause_at;
    bool closing;
    int niceness;
    int jobs, spares;
    int64_t patience;
    int idle_count;
    size_t thread_count;
    struct thread **threads;
};

static _Thread_local const struct pool *own_pool;

const struct pool *pool_of_this_thread(void)
{
    return own_pool;
}

/* It lets go of the lock while it works. */
static void run_one_step(struct pool *pool, struct job *job)
{
    assert(lock_is_held(&pool->lock));
    size_t index = job->started++;
    if (job->started >= job->steps) {
        DL_DELETE(pool->queue, job);
        if (pool->queue)
            condition_signal(&pool->has_work);
    }

    if (job->steps) {
        lock_drop(&pool->lock);
        job->step(job, index);
        lock_take(&pool->lock);
        if (++job->done < job->steps)
            return;
    }
    lock_drop(&pool->lock);
    job->finish(job);
    lock_take(&pool->lock);
}

/* Called with the lock. The first job that may start a step; or NULL, and when to look again. */
static struct job *next_job(const struct pool *pool, int64_t now, int64_t *deadline)
{
    *deadline = pool->queue && now < pool->paused_until ? pool->paused_until : NEVER;
    if (*deadline != NEVER)
        return NULL;
    for (struct job *job = pool->queue; job; job = job->next) {
        int young = 0, own_slow = 0;
        for (const struct running_step *step = pool->running; step; step = step->next) {
            bool is_young = now - step->started_at < pool->patience;
            young += is_young;
            own_slow += !is_young && step->job == job;
            if (is_young && pool->spares)
                *deadline = MIN(*deadline, step->started_at + pool->patience);
        }
        if (young + own_slow < pool->jobs)
            return job;
        if (young >= pool->jobs)
            break;
    }
    return NULL;
}

static void add_thread(struct pool *pool);

static void work(void *argument)
{
    struct pool *pool = argument;
    own_pool = pool;
    if (pool->niceness)
        thread_give_way(pool->niceness);

    lock_take(&pool->lock);
    while (pool->queue || !pool->closing) {
        int64_t now = clock_steady(), until;
        struct running_step step = { .job = next_job(pool, now, &until), .started_at = now };
        if (!step.job) {
            condition_wait(&pool->has_work, &pool->lock, clock_until(until));
        } else {
            /* One thread stays idle, to see when a step has become slow. */
            if (--pool->idle_count == 0 && !pool->closing &&
                pool->thread_count < (size_t)pool->jobs + pool->spares)
                add_thread(pool);
            DL_APPEND(pool->running, &step);
            run_one_step(pool, step.job);
            DL_DELETE(pool->running, &step);
            pool->idle_count++;
        }
    }
    condition_broadcast(&pool->has_work);
    lock_drop(&pool->lock);
}

/* Called with the lock. */
static void add_thread(struct pool *pool)
{
    struct thread *thread = xcalloc(1, sizeof *thread);
    if (thread_start(thread, work, pool)) {
        ARRAY_PUSH(pool->threads, pool->thread_count, thread);
        pool->idle_count++;
        return;
    }
    free(thread);
    if (!pool->thread_count) {
        log_error("cannot start a worker thread");
        abort();
    }
}

struct pool *pool_new(int jobs, int niceness)
{
    struct pool *pool = xcalloc(1, sizeof *pool);
    lock_init(&pool->lock, RANK_POOL);
    condition_init(&pool->has_work);
    pool->niceness = niceness;
    pool->patience = NEVER;

    pool->jobs = jobs ? jobs : cpu_count();
    lock_take(&pool->lock);
    for (int i = 0; i < pool->jobs; i++)
        add_thread(pool);
    lock_drop(&pool->lock);
    return pool;
}

void pool_allow_spares(struct pool *pool, int count, int64_t patience)
{
    lock_take(&pool->lock);
    pool->spares = count;
    pool->patience = patience;
    lock_drop(&pool->lock);
}

void pool_free(struct pool *pool)
{
    if (!pool)
        return;
    lock_take(&pool->lock);
    pool->closing = true;
    condition_broadcast(&pool->has_work);
    lock_drop(&pool->lock);
    for (size_t i = 0; i < pool->thread_count; i++) {
        thread_join(pool->threads[i]);
        free(pool->threads[i]);
    }
    condition_destroy(&pool->has_work);
    lock_destroy(&pool->lock);
    free(pool->threads);
    free(pool);
}

/* With the lock held. Says whether more than one worker should wake. */
static bool add_to_queue(struct pool *pool, struct job *job, bool first)
{
    bool needs_many = job->steps > 1;
    job->started = job->done = 0;
    if (first) {
        DL_PREPEND(pool->queue, job);
        needs_many |= pool->paused_until != 0;
        pool->paused_until = 0;
    } else {
        DL_APPEND(pool->queue, job);
    }
    return needs_many;
}

static void enqueue(struct pool *pool, struct job *job, bool first)
{
    lock_take(&pool->lock);
    bool needs_many = add_to_queue(pool, job, first);
    lock_drop(&pool->lock);
    if (needs_many)
        condition_broadcast(&pool->has_work);
    else
        condition_signal(&pool->has_work);
}

void pool_submit(struct pool *pool, struct job *job)
{
    enqueue(pool, job, false);
}

void pool_cut_in(struct pool *pool, struct job *job)
{
    enqueue(pool, job, true);
}

void pool_pause(struct pool *pool, int64_t duration)
{
    int64_t now = clock_steady();
    lock_take(&pool->lock);
    if (pool->queue && now >= pool->may_pause_at) {
        pool->paused_until = now + duration;
        pool->may_pause_at = now + 3 * duration;
    }
    lock_drop(&pool->lock);
}

struct shared_loop {
    struct job job;
    void (*step)(void *context, size_t index);
    void *context;
    struct pool *pool;
    bool is_done; /* Under the pool's lock. */
    struct condition has_ended;
};

static void step_shared(struct job *job, size_t index)
{
    const struct shared_loop *loop = (struct shared_loop *)job;
    loop->step(loop->context, index);
}

static void finish_shared(struct job *job)
{
    struct shared_loop *loop = (struct shared_loop *)job;
    struct pool *pool = loop->pool;
    lock_take(&pool->lock);
    loop->is_done = true;
    condition_signal(&loop->has_ended);
    lock_drop(&pool->lock);
}

void pool_share(struct pool *pool, size_t steps, void (*step)(void *context, size_t index),
                void *context)
{
    if (!pool || steps < 2) {
        for (size_t i = 0; i < steps; i++)
            step(context, i);
        return;
    }
    struct shared_loop loop = {
        .job = { .steps = steps, .step = step_shared, .finish = finish_shared },
        .step = step,
        .context = context,
        .pool = pool
    };
    condition_init(&loop.has_ended);
    lock_take(&pool->lock); /* Held from here, so that no worker takes step 0. */
    add_to_queue(pool, &loop.job, true);
    condition_broadcast(&pool->has_work);
    while (loop.job.started < steps)
        run_one_step(pool, &loop.job);
    while (!loop.is_done)
        condition_wait(&loop.has_ended, &pool->lock, NEVER);
    lock_drop(&pool->lock);
    condition_destroy(&loop.has_ended);
}
