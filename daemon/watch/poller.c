#include "watch/poller.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "watch/hot.h"
#include "watch/scan.h"
#include "watch/sweep.h"

/* In order of urgency. */
enum duty {
    GLANCE,      /* At the hot files. */
    LIST_STALE,  /* The folders whose stamps have changed. */
    LIST_HOT,    /* Those of the hot files, where the next cold file is likeliest to be saved. */
    STAMP_ALL,   /* Finds new files, and saves by rename, in any polled folder. */
    LIST_ALL,    /* Finds the rest. */
    LIST_MISSES, /* The slow rescan. */
    DUTY_COUNT
};

/* A pass starts at most once in a period. It may compute for one part in `cpu` of the time, and
 * take one part in `wall`, which is what spares a network drive. */
static const struct {
    int64_t period;
    int cpu, wall;
} shares[DUTY_COUNT] = {
    [GLANCE] = { 15 * MILLISECOND, 50, 10 },     [LIST_STALE] = { 0, 20, 10 },
    [LIST_HOT] = { 200 * MILLISECOND, 400, 40 }, [STAMP_ALL] = { 200 * MILLISECOND, 200, 40 },
    [LIST_ALL] = { 200 * MILLISECOND, 50, 8 },   [LIST_MISSES] = { 10 * SECOND, 500, 100 },
};

/* While nobody waits for saves, glances are rare, and all else goes this many times as slowly. */
#define UNATTENDED_GLANCE_PERIOD (100 * MILLISECOND)
enum { UNATTENDED_SLOWNESS = 2 };

/* A share of this much time can be saved up, so that one hitch delays nothing. */
#define SAVINGS SECOND

struct pace {
    int64_t began_at;   /* The last pass. */
    int64_t paid_until; /* When the work so far comes within its share. */
    struct sweep sweep;
};

struct poller {
    struct pace paces[DUTY_COUNT];
    bool is_tree_small; /* LIST_ALL keeps up with its period, and needs no help. */
};

struct poller *poller_new(void)
{
    struct poller *poller = xcalloc(1, sizeof *poller);
    for (int duty = 0; duty < DUTY_COUNT; duty++)
        poller->paces[duty].began_at = clock_steady();
    return poller;
}

void poller_free(struct poller *poller)
{
    for (int duty = 0; duty < DUTY_COUNT; duty++)
        sweep_clear(&poller->paces[duty].sweep);
    free(poller);
}

static bool has_work(const struct watch *watch, enum duty duty)
{
    switch (duty) {
    case GLANCE:
        return hot_count(watch->hot) > 0;
    case LIST_STALE:
        return watch->stale;
    case LIST_HOT:
    case STAMP_ALL:
        return watch->polled && !watch->poller->is_tree_small;
    case LIST_ALL:
        return watch->polled;
    case LIST_MISSES:
        return watch->options.rescans && watch->folders && watch->fd >= 0;
    case DUTY_COUNT:
        break;
    }
    abort();
}

static int64_t period_of(const struct watch *watch, enum duty duty)
{
    if (!watch->is_unattended)
        return shares[duty].period;
    return duty == GLANCE ? UNATTENDED_GLANCE_PERIOD : shares[duty].period * UNATTENDED_SLOWNESS;
}

static int64_t due_at(const struct watch *watch, enum duty duty)
{
    const struct pace *pace = &watch->poller->paces[duty];
    /* A folder is not kept open through a rest: that could stop a rename or an unmount. */
    if (pace->sweep.entries)
        return 0;
    if (pace->sweep.last_key)
        return pace->paid_until;
    if (!has_work(watch, duty))
        return NEVER;
    int64_t period = period_of(watch, duty);
    /* On whole periods, so that all watches wake together. */
    int64_t next = period ? (pace->began_at / period + 1) * period : 0;
    if (duty == GLANCE)
        next = MIN(next, hot_confirm_time(watch->hot));
    return MAX(next, pace->paid_until);
}

int64_t poller_deadline(const struct watch *watch)
{
    int64_t deadline = NEVER;
    for (int duty = 0; duty < DUTY_COUNT; duty++)
        deadline = MIN(deadline, due_at(watch, duty));
    return deadline;
}

static void work(struct watch *watch, enum duty duty, struct pace *pace)
{
    switch (duty) {
    case GLANCE:
        hot_glance(watch);
        scan_queued(watch);
        break;
    case LIST_STALE:
        sweep_slice(watch, &pace->sweep, SWEEP_NAMES, watch->stale);
        break;
    case LIST_HOT: {
        struct map *folders = hot_folders(watch->hot);
        sweep_slice(watch, &pace->sweep, SWEEP_NAMES, folders);
        release(folders);
        break;
    }
    case STAMP_ALL:
        sweep_slice(watch, &pace->sweep, SWEEP_STAMPS, watch->polled);
        break;
    case LIST_ALL: {
        bool has_ended = sweep_slice(watch, &pace->sweep, SWEEP_NAMES, watch->polled);
        bool is_late =
            MAX(clock_steady(), pace->paid_until) - pace->began_at > period_of(watch, duty);
        watch->poller->is_tree_small = !is_late && (has_ended || watch->poller->is_tree_small);
        break;
    }
    case LIST_MISSES:
        sweep_slice(watch, &pace->sweep, SWEEP_MISSES, watch->folders);
        break;
    case DUTY_COUNT:
        abort();
    }
}

static void work_and_pay(struct watch *watch, enum duty duty)
{
    struct pace *pace = &watch->poller->paces[duty];
    int64_t start = clock_steady(), start_cpu = thread_cpu_time();
    uint64_t changes = watch->changes;
    if (!pace->sweep.last_key)
        pace->began_at = start;
    watch->now = clock_wall();
    work(watch, duty, pace);

    /* Taking in a change is work that any watcher has, and no reason to find the next one later. */
    if (watch->changes != changes)
        return;
    int64_t cost = MAX((thread_cpu_time() - start_cpu) * shares[duty].cpu,
                       (clock_steady() - start) * shares[duty].wall);
    pace->paid_until = MAX(pace->paid_until, start - SAVINGS) +
                       cost * (watch->is_unattended ? UNATTENDED_SLOWNESS : 1);
}

void poller_run(struct watch *watch)
{
    if (due_at(watch, GLANCE) <= clock_steady())
        work_and_pay(watch, GLANCE);
    for (int duty = GLANCE + 1; duty < DUTY_COUNT; duty++) {
        if (due_at(watch, duty) <= clock_steady()) {
            work_and_pay(watch, duty);
            return;
        }
    }
}
