#include "protocol/match.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

/* Larger shared pages would save few draw calls, and take longer to arrive. */
enum { LARGEST_SHARED_PAGE = 4096 };

/* Of the compressed ones; TEXTURE_RGBA8 if there is none. */
static enum texture best_of(unsigned textures)
{
    enum texture best = TEXTURE_RGBA8;
    for (enum texture texture = 0; texture < TEXTURE_COUNT; texture++) {
        int rank = atlasd_textures[texture].rank;
        if (textures & 1U << texture && rank && (!best || rank < atlasd_textures[best].rank))
            best = texture;
    }
    return best;
}

static int rank_of_best(unsigned textures)
{
    enum texture best = best_of(textures);
    return best ? atlasd_textures[best].rank : INT_MAX;
}

unsigned atlasd_match_textures(const char *list)
{
    unsigned textures = 0;
    for (size_t length; *(list += strspn(list, ", ")); list += length) {
        length = strcspn(list, ", ");
        enum texture texture = atlasd_texture_named(list, length);
        if (texture < TEXTURE_COUNT)
            textures |= 1U << texture;
    }
    return textures;
}

void atlasd_match_profile(const struct device *device, char profile[PROFILE_TEXT_SIZE])
{
    int limit = device->max_texture < PROFILE_MAX_PAGE ? device->max_texture : PROFILE_MAX_PAGE;
    int used = snprintf(profile, PROFILE_TEXT_SIZE, "%dx%d", device->screen[0], device->screen[1]);
    if (limit > LARGEST_SHARED_PAGE)
        used += snprintf(profile + used, PROFILE_TEXT_SIZE - used, ",max=%d,limit=%d",
                         LARGEST_SHARED_PAGE, limit);
    else if (limit)
        used += snprintf(profile + used, PROFILE_TEXT_SIZE - used, ",max=%d", limit);

    unsigned textures = device->textures;
    for (enum texture texture = 0; texture < TEXTURE_COUNT; texture++)
        if (atlasd_textures[texture].missing)
            textures &= ~(1U << texture);
    enum texture best = best_of(textures);
    if (best)
        snprintf(profile + used, PROFILE_TEXT_SIZE - used, ",compressed=%s",
                 atlasd_textures[best].name);
}

static int short_side(const int screen[2])
{
    return screen[screen[1] < screen[0]];
}

static bool suits_better(const struct device *device, const struct built_profile *a,
                         const struct built_profile *b)
{
    int wanted = short_side(device->screen);
    int first = short_side(a->screen);
    int second = short_side(b->screen);
    if (first != second)
        return first >= wanted && second >= wanted ? first < second : first > second;
    if (a->scale != b->scale)
        return a->scale > b->scale;
    return rank_of_best(a->textures) < rank_of_best(b->textures);
}

int atlasd_match_built(const struct device *device, const struct built_profile *profiles,
                       size_t count)
{
    unsigned usable = device->textures | 1U << TEXTURE_RGBA8;
    int best = -1;
    for (size_t i = 0; i < count; i++) {
        const struct built_profile *profile = &profiles[i];
        bool can_load = !(profile->textures & ~usable) &&
                        (!device->max_texture || profile->largest_page <= device->max_texture);
        if (can_load && (best < 0 || suits_better(device, profile, &profiles[best])))
            best = (int)i;
    }
    return best;
}
