#include "plan/texturing.h"

#include <math.h>

enum { ANY_PNG = 1 << CONTAINER_PNG | 1 << CONTAINER_PNG8 };

static unsigned if_allowed(enum container container, bool is_allowed)
{
    return is_allowed && !atlasd_containers[container].missing ? 1U << container : 0;
}

static struct search_terms search_terms_for(const struct profile *profile)
{
    enum container asked = profile->container;
    unsigned containers = ANY_PNG | if_allowed(CONTAINER_WEBP, profile->webp) |
                          if_allowed(CONTAINER_AVIF, profile->avif);
    if (asked != CONTAINER_AUTO && containers & 1U << asked)
        containers = 1U << asked;
    else if (asked != CONTAINER_AUTO)
        containers = ANY_PNG;

    double fidelity = profile->fidelity;
    if (fidelity == 0)
        fidelity = asked == CONTAINER_WEBP ? PROFILE_LOSSLESS : PROFILE_USUAL_FIDELITY;
    return (struct search_terms){ (uint16_t)containers,
                                  fidelity < 0 ? HUNDREDTHS_LOSSLESS
                                               : (uint16_t)ceil(fidelity * 100 - 1e-6) };
}

/* On such art a lossless AVIF is larger than a PNG. */
struct search_terms search_terms_exact(struct search_terms terms)
{
    bool is_avif = terms.containers == 1U << CONTAINER_AVIF;
    return (struct search_terms){ is_avif ? ANY_PNG : terms.containers, HUNDREDTHS_LOSSLESS };
}

struct texturing texturing_for(const struct profile *profile, enum choice compression,
                               bool is_opaque)
{
    enum texture texture = compression == CHOICE_NO ? TEXTURE_RGBA8 : profile->texture;
    if (compression == CHOICE_YES && profile->compressed != TEXTURE_RGBA8)
        texture = profile->compressed;
    if (!is_opaque && atlasd_textures[texture].with_alpha)
        texture = atlasd_textures[texture].with_alpha;
    enum container container =
        atlasd_texture_container(texture, profile->container, profile->mip_levels > 0);
    struct texturing texturing = { .texture = (uint16_t)texture,
                                   .container = (uint16_t)container,
                                   .mip_levels = (uint16_t)profile->mip_levels };
    if (atlasd_containers[container].is_searched) {
        texturing.container = CONTAINER_PNG;
        texturing.search = search_terms_for(profile);
    }
    return texturing;
}

struct page_rules texturing_rules(const struct profile *profile, enum choice compression)
{
    const struct texture_format *format =
        &atlasd_textures[texturing_for(profile, compression, true).texture];
    int levels = profile->mip_levels;
    struct page_rules rules = {
        .max = profile->max,
        .padding = levels ? MAX(profile->padding, 2 << levels) : profile->padding,
        .pot = profile->pot,
        .square = profile->square,
        .rotate = profile->rotate,
        .align = MAX(format->block.side, format->dither_side) << levels,
    };
    /* PVRTC blends each block's outer two texels with the next block. An empty block then keeps
     * sprites apart, and two more texels of padding keep that from showing. */
    if (format->blends_blocks) {
        rules.pot = rules.square = true;
        rules.guard = rules.align;
        rules.padding += rules.align;
    }
    return rules;
}

int texturing_spread(const struct profile *profile, enum choice compression)
{
    const struct texture_format *format =
        &atlasd_textures[texturing_for(profile, compression, false).texture];
    /* In the smallest level: to the end of a block, or of the next, and half a texel on. */
    int texels = format->block.side * (format->blends_blocks ? 2 : 1);
    return (texels << profile->mip_levels) - 1 + (1 << profile->mip_levels) / 2;
}

struct digest page_rules_digest(const struct page_rules *rules)
{
    const double settings[] = { rules->max,    rules->padding, rules->pot,  rules->square,
                                rules->rotate, rules->align,   rules->guard };
    return digest_of(settings, sizeof settings);
}
