#include "engine/target.h"

#include <assert.h>

static void target_clear(void *block)
{
    struct target *target = block;
    assert(target_is_idle(target));
    release(target->channel);
    release(target->snapshot);
    release(target->only);
    release(target->stale_names);
    project_clear(&target->project);
    release(target->assets);
    release(target->builders);
    release(target->holders);
}

struct target *target_new(struct targets *all, const struct profile *profile,
                          struct channel *channel)
{
    struct target *target = shared_new(sizeof *target, target_clear);
    *target = (struct target){ .all = all, .profile = *profile, .channel = retain(channel) };
    return target;
}

bool target_is_idle(const struct target *target)
{
    return !target->planning && !target->rounds && !target->aside;
}

void target_retire(struct target *target)
{
    assert(target_is_idle(target));
    if (!target->snapshot)
        return;
    MAP_EACH (entry, target->assets)
        ((struct asset *)entry->value)->rendition->wanted--;
    if (!target->is_draft)
        target->all->renderer->may_recall = true;
    publish_end(target->all->objects, target->snapshot);
}
