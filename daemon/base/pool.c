#include "base/pool.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"

/* On the stack of the worker that runs it. */
struct running_step {
    struct job *job;
    int64_t started_at;
    struct running_step *prev, *next;
};

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    struct job *queue; /* Jobs with a step still to start. */
    struct running_step *running;
    int64_t paused_until, may_pause_at;
    bool closing;
    int niceness;
    int jobs, spares;
    int64_t patience;
    int idle_count;
    size_t thread_count;
    pthread_t *threads;
};

/* Called with the lock, which it lets go of while it works. */
static void run_one_step(struct pool *pool, struct job *job)
{
    size_t index = job->started++;
    if (job->started >= job->steps)
        DL_DELETE(pool->queue, job);

    if (job->steps) {
        pthread_mutex_unlock(&pool->lock);
        job->step(job, index);
        pthread_mutex_lock(&pool->lock);
        if (++job->done < job->steps)
            return;
    }
    pthread_mutex_unlock(&pool->lock);
    job->finish(job);
    pthread_mutex_lock(&pool->lock);
}

/* On Linux each thread has a priority of its own. From 6.12 on, one that wakes also takes the CPU
 * at once from a thread that asked for longer turns; older kernels ignore the length. */
static void give_way(int niceness)
{
    enum { LONG_TURN_NANOSECONDS = 10000000 };
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime, deadline, period;
    } settings = { .size = sizeof settings, /* Of struct sched_attr, which older glibc lacks. */
                   .policy = SCHED_BATCH,
                   .nice = getpriority(PRIO_PROCESS, 0) + niceness,
                   .runtime = LONG_TURN_NANOSECONDS };
    syscall(SYS_sched_setattr, 0, &settings, 0);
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

static void *work(void *argument)
{
    struct pool *pool = argument;
    if (pool->niceness)
        give_way(pool->niceness);

    pthread_mutex_lock(&pool->lock);
    while (pool->queue || !pool->closing) {
        int64_t now = clock_steady(), until;
        struct running_step step = { .job = next_job(pool, now, &until), .started_at = now };
        if (!step.job && until == NEVER) {
            pthread_cond_wait(&pool->has_work, &pool->lock);
        } else if (!step.job) {
            pthread_cond_clockwait(&pool->has_work, &pool->lock, CLOCK_MONOTONIC,
                                   &(struct timespec){ until / SECOND, until % SECOND });
        } else {
            /* One thread stays idle, to see when a step has become slow. */
            if (--pool->idle_count == 0 && !pool->closing &&
                pool->thread_count < (size_t)pool->jobs + pool->spares)
                add_thread(pool);
            DL_APPEND(pool->running, &step);
            if (pool->queue != step.job || step.job->next)
                pthread_cond_signal(&pool->has_work);
            run_one_step(pool, step.job);
            DL_DELETE(pool->running, &step);
            pool->idle_count++;
        }
    }
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* Called with the lock. */
static void add_thread(struct pool *pool)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, pool) == 0) {
        ARRAY_PUSH(pool->threads, pool->thread_count, thread);
        pool->idle_count++;
    } else if (!pool->thread_count) {
        log_error("cannot start a worker thread");
        abort();
    }
}

struct pool *pool_new(int jobs, int niceness)
{
    struct pool *pool = xcalloc(1, sizeof *pool);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    pool->niceness = niceness;
    pool->patience = NEVER;

    cpu_set_t cpus;
    pool->jobs = jobs ? jobs : sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
    pthread_mutex_lock(&pool->lock);
    for (int i = 0; i < pool->jobs; i++)
        add_thread(pool);
    pthread_mutex_unlock(&pool->lock);
    return pool;
}

void pool_allow_spares(struct pool *pool, int count, int64_t patience)
{
    pthread_mutex_lock(&pool->lock);
    pool->spares = count;
    pool->patience = patience;
    pthread_mutex_unlock(&pool->lock);
}

void pool_free(struct pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->thread_count; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->has_work);
    pthread_mutex_destroy(&pool->lock);
    free(pool->threads);
    free(pool);
}

static void enqueue(struct pool *pool, struct job *job, bool first)
{
    bool needs_many = job->steps > 1;
    job->started = job->done = 0;
    pthread_mutex_lock(&pool->lock);
    if (first) {
        DL_PREPEND(pool->queue, job);
        needs_many |= pool->paused_until != 0;
        pool->paused_until = 0;
    } else {
        DL_APPEND(pool->queue, job);
    }
    pthread_mutex_unlock(&pool->lock);
    if (needs_many)
        pthread_cond_broadcast(&pool->has_work);
    else
        pthread_cond_signal(&pool->has_work);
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
    pthread_mutex_lock(&pool->lock);
    if (pool->queue && now >= pool->may_pause_at) {
        pool->paused_until = now + duration;
        pool->may_pause_at = now + 3 * duration;
    }
    pthread_mutex_unlock(&pool->lock);
}

struct shared_loop {
    struct job job;
    void (*step)(void *context, size_t index);
    void *context;
    sem_t is_done;
};

static void step_shared(struct job *job, size_t index)
{
    const struct shared_loop *loop = (struct shared_loop *)job;
    loop->step(loop->context, index);
}

static void finish_shared(struct job *job)
{
    sem_post(&((struct shared_loop *)job)->is_done);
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
        .context = context
    };
    sem_init(&loop.is_done, 0, 0);
    pool_cut_in(pool, &loop.job);
    pthread_mutex_lock(&pool->lock);
    while (loop.job.started < steps)
        run_one_step(pool, &loop.job);
    pthread_mutex_unlock(&pool->lock);
    while (sem_wait(&loop.is_done) < 0)
        continue;
    sem_destroy(&loop.is_done);
}
