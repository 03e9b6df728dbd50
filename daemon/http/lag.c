#include "http/lag.h"

#include <string.h>

#include "base/clock.h"

void lag_note_sent(struct lag *lag, uint64_t revision)
{
    lag->count += lag->count < LAG_LIMIT;
    lag->sent[lag->count - 1] = (struct sent_change){ revision, clock_steady() };
    lag->latest = revision;
}

void lag_note_applied(struct lag *lag, uint64_t revision)
{
    size_t applied = 0;
    while (applied < lag->count && lag->sent[applied].revision <= revision)
        applied++;
    lag->count -= applied;
    memmove(lag->sent, lag->sent + applied, lag->count * sizeof *lag->sent);
    /* It may have lacked something already when its stream opened. */
    if (!lag->count && revision < lag->latest)
        lag_note_sent(lag, lag->latest);
}
