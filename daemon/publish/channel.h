/* Where one profile's snapshots and events are published. A channel is a shared block: the owner
 * thread publishes, and any thread reads. */
#ifndef PUBLISH_CHANNEL_H
#define PUBLISH_CHANNEL_H
#include "base/wait.h"
#include "publish/event.h"

struct channel;

struct channel *channel_new(void);

/* As retain and release, for one who uses the profile. channel_leave accepts NULL. */
struct channel *channel_enter(struct channel *channel);
void channel_leave(struct channel *channel);
int64_t channel_idle_since(struct channel *channel); /* NEVER while it has a user. */

/* Retains both. There is no event for the first snapshot, or where a client would see no change. */
void channel_publish(struct channel *channel, struct snapshot *snapshot, struct event *event);

/* The latest, for the caller to release. Before the first: NULL, and the waiter, if any, is woken.
 */
struct snapshot *channel_snapshot(struct channel *channel, struct waiter *waiter);

enum channel_news {
    CHANNEL_EVENT, /* *event is the first after that revision, for the caller to release. */
    CHANNEL_QUIET, /* The waiter will be woken. */
    CHANNEL_LOST,  /* Some of what followed that revision is no longer kept. */
};
enum channel_news channel_next(struct channel *channel, uint64_t after, struct waiter *waiter,
                               struct event **event);

#endif
