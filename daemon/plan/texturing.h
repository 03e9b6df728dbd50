/* Which texture format a page gets, and what that asks of its layout. */
#ifndef PLAN_TEXTURING_H
#define PLAN_TEXTURING_H
#include "atlas/cells.h"
#include "project/rule.h"
#include "protocol/profile.h"

/* Bytes, so that it has no padding and can be compared and hashed whole. */
struct texturing {
    uint8_t texture, container, mip_levels;
};

/* A format without alpha gives way to its nearest with it, unless the pixels are opaque. */
struct texturing texturing_for(const struct profile *profile, enum choice compression,
                               bool is_opaque);

/* They are the same for opaque pixels and others. */
struct page_rules texturing_rules(const struct profile *profile, enum choice compression);
struct digest page_rules_digest(const struct page_rules *rules);

/* How many pixels further than a plain page's its blocks and mip levels can spread alpha. */
int texturing_spread(const struct profile *profile, enum choice compression);

static inline bool texturing_is_plain(struct texturing texturing)
{
    return atlasd_containers[texturing.container].is_picture;
}

#endif
