/* Which profiles are live: those that someone is using, or has used not long ago. Any thread. */
#ifndef ENGINE_LIVE_PROFILES_H
#define ENGINE_LIVE_PROFILES_H
#include "os/lock.h"
#include "publish/channel.h"

enum { MAX_LIVE_PROFILES = 64 };

/* A shared block. */
struct live_profile {
    struct profile profile;
    struct channel *channel;
    bool is_warm;
};

struct live_profiles {
    struct lock lock;
    struct map *profiles; /* By profile string. */
    atomic_size_t evictions;
};

void live_profiles_init(struct live_profiles *live);
void live_profiles_clear(struct live_profiles *live);

/* The profile's channel, for the caller to leave (channel_leave). *is_new says whether it has yet
 * to be built. With every place taken, one that has been idle for a minute makes room; else EBUSY.
 */
struct channel *live_profiles_enter(struct live_profiles *live, const struct profile *profile,
                                    bool *is_new, struct error *err);

/* Makes the config's warm profiles live, and the only ones that stay so while idle. */
void live_profiles_warm(struct live_profiles *live, const struct config *config);

/* Evicts those that have been idle for that long. Gives when to call again. */
int64_t live_profiles_evict(struct live_profiles *live, int64_t idle_time);

bool live_profiles_have_users(struct live_profiles *live);
struct map *live_profiles_list(struct live_profiles *live); /* For the caller to release. */

#endif
