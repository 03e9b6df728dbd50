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

/* Until the first snapshot, clients name the atlases that they want first, and a draft holds those
 * that are built. channel_wish says whether any name is new. The getters' results are for the
 * caller to release. A new draft wakes those who wait for the first snapshot. */
bool channel_wish(struct channel *channel, const struct map *atlases);
struct map *channel_wishes(struct channel *channel);
void channel_offer_draft(struct channel *channel, struct snapshot *draft);
struct snapshot *channel_draft(struct channel *channel); /* Or NULL. */

/* Likewise, the names of the atlases that are likely to come. */
#define WISH_FOR_NAMES KEY_JOIN
void channel_offer_names(struct channel *channel, const struct map *atlases);
struct map *channel_names(struct channel *channel); /* NULL until some are known. */

enum channel_news {
    CHANNEL_EVENT, /* *event is the first after that revision, for the caller to release. */
    CHANNEL_QUIET, /* The waiter will be woken. */
    CHANNEL_LOST,  /* Some of what followed that revision is no longer kept. */
};
enum channel_news channel_next(struct channel *channel, uint64_t after, struct waiter *waiter,
                               struct event **event);

#endif
