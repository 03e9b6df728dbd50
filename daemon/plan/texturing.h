/* Which texture format a page gets, and what that asks of its layout. */
#ifndef PLAN_TEXTURING_H
#define PLAN_TEXTURING_H
#include "atlas/cells.h"
#include "project/rule.h"
#include "protocol/profile.h"

enum { HUNDREDTHS_LOSSLESS = 0 };

/* What the smallest file for a page is to be searched among. All zero for no search. */
struct search_terms {
    uint16_t containers; /* Bit `1 << container` for each. */
    uint16_t fidelity;   /* In hundredths of a dB, or HUNDREDTHS_LOSSLESS. */
};

/* It has no padding, and so can be compared and hashed whole. */
struct texturing {
    uint16_t texture, container, mip_levels;
    struct search_terms search; /* With a search, the container is the live page's: PNG. */
};

/* A format without alpha gives way to its nearest with it, unless the pixels are opaque. */
struct texturing texturing_for(const struct profile *profile, enum choice compression,
                               bool is_opaque);

/* For a page that must keep every texel. */
struct search_terms search_terms_exact(struct search_terms terms);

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
