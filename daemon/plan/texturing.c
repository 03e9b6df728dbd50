#include "plan/texturing.h"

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
    return (struct texturing){ (uint8_t)texture, (uint8_t)container, (uint8_t)profile->mip_levels };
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
