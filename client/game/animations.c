#include "client/game/animations.h"

#include <math.h>

#include "client/game/cache.h"

/* A large frame has a page of its own, which loading the atlas does not bring. */
static void borrow_frames(const struct atlasd_animation *animation)
{
    for (size_t i = 0; i < animation->game.count; i++) {
        struct atlasd_sprite *sprite = animation->game.cels[i].sprite;
        sprite->registry->game.late_wishes += !sprite->game.borrowed;
        atlasd_cache_borrow_sprite(sprite);
    }
}

void atlasd_animation_apply(struct animation_step *step)
{
    struct atlasd_animation *animation = step->animation;
    struct cel *old = animation->game.cels;
    animation->game.cels = step->cels;
    animation->game.count = step->count;
    step->cels = old;
    const struct atlasd_sprite *stand_in = animation->game.stand_in;
    if (stand_in && stand_in->game.borrowed)
        borrow_frames(animation);
}

struct atlasd_animation *atlasd_lookup_animation(struct atlasd_atlas *atlas, const char *name)
{
    struct atlasd_sprite *stand_in = atlasd_lookup(atlas, name);
    struct atlasd_animation *animation = stand_in ? atlasd_registry_animation(atlas, name) : NULL;
    if (animation) {
        animation->game.stand_in = stand_in;
        borrow_frames(animation);
    }
    return animation;
}

static double length_in_ms(const struct atlasd_animation *animation)
{
    size_t count = animation ? animation->game.count : 0;
    return count ? animation->game.cels[count - 1].end : 0;
}

double atlasd_animation_length(const struct atlasd_animation *animation)
{
    return length_in_ms(animation) / 1000;
}

struct atlasd_sprite *atlasd_animation_frame(const struct atlasd_animation *animation,
                                             double seconds)
{
    if (!animation)
        return NULL;
    if (animation->game.count == 0)
        return animation->game.stand_in;
    const struct cel *cels = animation->game.cels;
    double length = length_in_ms(animation);
    if (length == 0 || !isfinite(seconds))
        return cels[0].sprite;
    /* To the microsecond, so that a sum such as 0.7 + 0.1 lands on the frame that it means. */
    double time = fmod(round(seconds * 1e6) / 1000, length);
    if (time < 0)
        time += length;
    size_t low = 0, high = animation->game.count - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (time < cels[middle].end)
            high = middle;
        else
            low = middle + 1;
    }
    return cels[low].sprite;
}

struct atlasd_sprite *atlasd_animation_at(const struct atlasd_animation *animation, size_t index,
                                          double *seconds)
{
    if (!animation || index >= animation->game.count)
        return NULL;
    const struct cel *cels = animation->game.cels;
    if (seconds)
        *seconds = (cels[index].end - (index ? cels[index - 1].end : 0)) / 1000;
    return cels[index].sprite;
}
