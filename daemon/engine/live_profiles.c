#include "engine/live_profiles.h"

#include <assert.h>
#include <errno.h>

#include "base/clock.h"
#include "base/log.h"

/* What an evicted profile named stays in memory for as long, so a flood of new profiles is bounded.
 */
#define IDLE_BEFORE_MAKING_ROOM (60 * SECOND)

void live_profiles_init(struct live_profiles *live)
{
    lock_init(&live->lock, RANK_LIVE_PROFILES);
}

void live_profiles_clear(struct live_profiles *live)
{
    release(live->profiles);
    lock_destroy(&live->lock);
}

static void live_profile_clear(void *block)
{
    release(((struct live_profile *)block)->channel);
}

static int64_t idle_since(const struct live_profile *one)
{
    return one->is_warm ? NEVER : channel_idle_since(one->channel);
}

static bool evict_longest_idle(struct live_profiles *live, int64_t idle_time)
{
    assert(lock_is_held(&live->lock));
    const struct live_profile *longest = NULL;
    int64_t since = clock_steady() - idle_time + 1;
    MAP_EACH (entry, live->profiles) {
        if (idle_since(entry->value) < since) {
            longest = entry->value;
            since = idle_since(longest);
        }
    }
    if (!longest)
        return false;
    log_debug("the profile %s is idle, and no longer kept built", longest->profile.name);
    retain(longest);
    map_remove(&live->profiles, longest->profile.name);
    release(longest);
    live->evictions++;
    return true;
}

/* NULL if there is no room. */
static struct live_profile *admit(struct live_profiles *live, const struct profile *profile)
{
    assert(lock_is_held(&live->lock));
    if (map_count(live->profiles) >= MAX_LIVE_PROFILES &&
        !evict_longest_idle(live, IDLE_BEFORE_MAKING_ROOM))
        return NULL;
    struct live_profile *one = shared_new(sizeof *one, live_profile_clear);
    *one = (struct live_profile){ .profile = *profile, .channel = channel_new() };
    map_give(&live->profiles, profile->name, one);
    return one;
}

struct channel *live_profiles_enter(struct live_profiles *live, const struct profile *profile,
                                    bool *is_new, struct error *err)
{
    lock_take(&live->lock);
    struct live_profile *one = map_get(live->profiles, profile->name);
    *is_new = !one && (one = admit(live, profile));
    struct channel *channel = one ? channel_enter(one->channel) : NULL;
    lock_drop(&live->lock);
    if (!channel) {
        error_set(err, 0,
                  "no more than %d profiles can be live; one makes room once it has been idle for "
                  "a minute",
                  MAX_LIVE_PROFILES);
        err->code = EBUSY;
    }
    return channel;
}

void live_profiles_warm(struct live_profiles *live, const struct config *config)
{
    lock_take(&live->lock);
    MAP_EACH (entry, live->profiles)
        ((struct live_profile *)entry->value)->is_warm = false;
    for (size_t i = 0; i < config->warm.count; i++) {
        struct profile profile;
        struct error err;
        if (!config_profile(config, config->warm.items[i], &profile, &err))
            continue;
        struct live_profile *one = map_get(live->profiles, profile.name);
        if (one || (one = admit(live, &profile)))
            one->is_warm = true;
        else
            log_warning("%s is not kept warm: %d profiles are live", profile.name,
                        MAX_LIVE_PROFILES);
    }
    lock_drop(&live->lock);
}

int64_t live_profiles_evict(struct live_profiles *live, int64_t idle_time)
{
    lock_take(&live->lock);
    while (evict_longest_idle(live, idle_time))
        continue;
    /* Nobody says when a channel is left, so one in use is looked at as if it had been left now. */
    int64_t now = clock_steady();
    int64_t next = NEVER;
    MAP_EACH (entry, live->profiles)
        if (!((struct live_profile *)entry->value)->is_warm)
            next = MIN(next, MIN(idle_since(entry->value), now) + idle_time);
    lock_drop(&live->lock);
    return next;
}

bool live_profiles_have_users(struct live_profiles *live)
{
    bool has_user = false;
    lock_take(&live->lock);
    MAP_EACH (entry, live->profiles)
        has_user |= channel_idle_since(((struct live_profile *)entry->value)->channel) == NEVER;
    lock_drop(&live->lock);
    return has_user;
}

struct map *live_profiles_list(struct live_profiles *live)
{
    lock_take(&live->lock);
    struct map *profiles = retain(live->profiles);
    lock_drop(&live->lock);
    return profiles;
}
