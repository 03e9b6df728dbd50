#include "base/abandon.h"

#include "base/clock.h"
#include "base/memory.h"
#include "os/lock.h"
#include "os/thread.h"

#define ASKING_INTERVAL (20 * MILLISECOND)

static _Thread_local struct {
    bool (*is_abandoned)(const void *context);
    const void *context;
} current;

void work_abandon_when(bool (*is_abandoned)(const void *context), const void *context)
{
    current.is_abandoned = is_abandoned;
    current.context = context;
}

bool work_is_abandoned(void)
{
    return current.is_abandoned && current.is_abandoned(current.context);
}

struct aside {
    struct thread thread;
    void (*run)(void *job);
    void *job;
    struct lock lock;
    struct condition ended;
    bool has_ended;
};

static void aside_clear(void *block)
{
    struct aside *aside = block;
    release(aside->job);
    condition_destroy(&aside->ended);
    lock_destroy(&aside->lock);
}

static void run_aside(void *context)
{
    struct aside *aside = context;
    aside->run(aside->job);
    lock_take(&aside->lock);
    aside->has_ended = true;
    condition_signal(&aside->ended);
    lock_drop(&aside->lock);
    release(aside);
}

static bool ends_soon(struct aside *aside)
{
    lock_take(&aside->lock);
    if (!aside->has_ended)
        condition_wait(&aside->ended, &aside->lock, ASKING_INTERVAL);
    bool has_ended = aside->has_ended;
    lock_drop(&aside->lock);
    return has_ended;
}

bool work_aside(void (*run)(void *job), void *job)
{
    struct aside *aside = shared_new(sizeof *aside, aside_clear);
    aside->run = run;
    aside->job = retain(job);
    lock_init(&aside->lock, RANK_LEAF);
    condition_init(&aside->ended);
    if (thread_start(&aside->thread, run_aside, retain(aside)))
        thread_detach(&aside->thread);
    else
        run_aside(aside);
    bool has_ended = false;
    while (!has_ended && !work_is_abandoned())
        has_ended = ends_soon(aside);
    release(aside);
    return has_ended;
}
