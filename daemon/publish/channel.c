#include "publish/channel.h"

#include <stdlib.h>

#include "base/clock.h"
#include "os/lock.h"

enum { HISTORY_LENGTH = 1024, MOST_WISHES = 4096 };
/* Less than the minute for which an event's patches stay, so that there is time to fetch them. */
#define HISTORY_AGE (50 * SECOND)

struct channel {
    struct lock lock;
    struct snapshot *snapshot, *draft;
    struct map *wishes, *names;
    struct waitlist waiters;
    int users;
    int64_t left_at;

    struct event *history[HISTORY_LENGTH]; /* A ring, indexed by the two counts below. */
    uint64_t dropped, published;
    uint64_t floor; /* Every event after this revision is in the ring. */
};

static void drop_oldest(struct channel *channel)
{
    struct event *oldest = channel->history[channel->dropped++ % HISTORY_LENGTH];
    channel->floor = oldest->revision;
    release(oldest);
}

static void drop_expired(struct channel *channel)
{
    int64_t oldest_kept = clock_steady() - HISTORY_AGE;
    while (channel->dropped < channel->published &&
           channel->history[channel->dropped % HISTORY_LENGTH]->made_at < oldest_kept)
        drop_oldest(channel);
}

static void channel_clear(void *block)
{
    struct channel *channel = block;
    waitlist_wake(&channel->waiters);
    while (channel->dropped < channel->published)
        drop_oldest(channel);
    release(channel->snapshot);
    release(channel->draft);
    release(channel->wishes);
    release(channel->names);
    lock_destroy(&channel->lock);
}

struct channel *channel_new(void)
{
    struct channel *channel = shared_new(sizeof *channel, channel_clear);
    lock_init(&channel->lock, RANK_CHANNEL);
    channel->left_at = clock_steady();
    return channel;
}

struct channel *channel_enter(struct channel *channel)
{
    lock_take(&channel->lock);
    channel->users++;
    lock_drop(&channel->lock);
    return retain(channel);
}

void channel_leave(struct channel *channel)
{
    if (!channel)
        return;
    lock_take(&channel->lock);
    channel->users--;
    channel->left_at = clock_steady();
    lock_drop(&channel->lock);
    release(channel);
}

int64_t channel_idle_since(struct channel *channel)
{
    lock_take(&channel->lock);
    int64_t since = channel->users ? NEVER : channel->left_at;
    lock_drop(&channel->lock);
    return since;
}

void channel_publish(struct channel *channel, struct snapshot *snapshot, struct event *event)
{
    lock_take(&channel->lock);
    struct snapshot *old = channel->snapshot, *draft = channel->draft;
    channel->draft = NULL;
    map_clear(&channel->wishes);
    map_clear(&channel->names);
    channel->snapshot = retain(snapshot);
    if (!old)
        channel->floor = snapshot->revision;
    if (event) {
        drop_expired(channel);
        if (channel->published - channel->dropped == HISTORY_LENGTH)
            drop_oldest(channel);
        channel->history[channel->published++ % HISTORY_LENGTH] = retain(event);
    }
    lock_drop(&channel->lock);
    if (event || !old)
        waitlist_wake(&channel->waiters);
    release(old);
    release(draft);
}

bool channel_wish(struct channel *channel, const struct map *atlases)
{
    lock_take(&channel->lock);
    size_t count = map_count(channel->wishes);
    MAP_EACH (entry, channel->snapshot ? NULL : atlases)
        if (map_count(channel->wishes) < MOST_WISHES)
            map_set(&channel->wishes, entry->key, NULL);
    bool has_news = map_count(channel->wishes) > count;
    lock_drop(&channel->lock);
    return has_news;
}

struct map *channel_wishes(struct channel *channel)
{
    lock_take(&channel->lock);
    struct map *wishes = retain(channel->wishes);
    lock_drop(&channel->lock);
    return wishes;
}

void channel_offer_draft(struct channel *channel, struct snapshot *draft)
{
    lock_take(&channel->lock);
    struct snapshot *old = channel->draft;
    channel->draft = retain(draft);
    lock_drop(&channel->lock);
    waitlist_wake(&channel->waiters);
    release(old);
}

struct snapshot *channel_draft(struct channel *channel)
{
    lock_take(&channel->lock);
    struct snapshot *draft = retain(channel->draft);
    lock_drop(&channel->lock);
    return draft;
}

void channel_offer_names(struct channel *channel, const struct map *atlases)
{
    lock_take(&channel->lock);
    map_assign(&channel->names, atlases);
    lock_drop(&channel->lock);
    waitlist_wake(&channel->waiters);
}

struct map *channel_names(struct channel *channel)
{
    lock_take(&channel->lock);
    struct map *names = retain(channel->names);
    lock_drop(&channel->lock);
    return names;
}

struct snapshot *channel_snapshot(struct channel *channel, struct waiter *waiter)
{
    lock_take(&channel->lock);
    struct snapshot *snapshot = retain(channel->snapshot);
    if (!snapshot && waiter)
        waitlist_add(&channel->waiters, waiter);
    lock_drop(&channel->lock);
    return snapshot;
}

enum channel_news channel_next(struct channel *channel, uint64_t after, struct waiter *waiter,
                               struct event **event)
{
    lock_take(&channel->lock);
    drop_expired(channel);
    /* From the newest end, where nearly every stream is. */
    uint64_t next = channel->published;
    while (next > channel->dropped &&
           channel->history[(next - 1) % HISTORY_LENGTH]->revision > after)
        next--;

    enum channel_news news = after < channel->floor      ? CHANNEL_LOST
                             : next < channel->published ? CHANNEL_EVENT
                                                         : CHANNEL_QUIET;
    if (news == CHANNEL_EVENT)
        *event = retain(channel->history[next % HISTORY_LENGTH]);
    else if (news == CHANNEL_QUIET)
        waitlist_add(&channel->waiters, waiter);
    lock_drop(&channel->lock);
    return news;
}
