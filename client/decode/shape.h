/* How the bytes of a page or patch are arranged: its levels from the largest, with no gaps. */
#ifndef CLIENT_DECODE_SHAPE_H
#define CLIENT_DECODE_SHAPE_H
#include "client/atlasd.h"
#include "client/decode/pool.h"
#include "protocol/wire.h"

/* The game's own decoder of picture files, from its options. */
struct picture_hook {
    bool (*decode)(void *user, const void *bytes, size_t size, int width, int height, void *pixels);
    void *user;
};

struct shape {
    enum texture texture;
    int mip_levels;
    int page_width, page_height;
    struct atlasd_rect rect;  /* The part of the page that the bytes cover. */
    unsigned further_planes;  /* Bit `1 << plane` for each but the colour. */
    struct picture_hook hook; /* All zero for our decoders. */
    /* It is a font's page, which may hold coverage as white on black in place of alpha. */
    bool may_be_mask;
    bool is_premultiplied; /* The page is, and so is its file. */
    bool premultiplies;    /* Its file has straight alpha, which the page has not. */
};

/* Owned bytes in some shape. Planes that it lacks have none. */
struct planes {
    struct pixel_buffer at[WIRE_MAX_PLANES];
};

void atlasd_planes_free(struct planes *planes); /* Leaves them NULL. */

/* These two return NULL, or a constant text that says what is wrong. The first covers a whole page;
 * the second checks a rectangle that is known to lie inside it. */
const char *atlasd_shape_of_page(const struct wire_page *page, struct shape *shape);
const char *atlasd_shape_check_patch(const struct shape *page, const struct wire_patch *patch);

static inline bool shape_has_plane(const struct shape *shape, int plane)
{
    return plane == PLANE_COLOUR || (shape->further_planes >> plane & 1U) != 0;
}

/* Of one plane alone. A map is rgba8, whatever the colour is. */
struct shape atlasd_shape_of_plane(const struct shape *shape, int plane);

size_t atlasd_shape_level_size(const struct shape *shape, int level);
size_t atlasd_shape_plane_size(const struct shape *shape);
size_t atlasd_shape_size(const struct shape *shape); /* Of all planes. */

/* The levels that have texels in the rectangle. No chain goes on past 1x1. */
int atlasd_shape_level_count(const struct shape *shape);
struct atlasd_rect atlasd_shape_level_rect(const struct shape *shape, int level);

/* Copies a patch into the planes of its whole page. */
void atlasd_shape_paste(const struct shape *patch, struct planes from, struct planes page);

/* What OpenGL is given as the `format` of its texels. */
static inline uint32_t gl_format_of(const struct texture_format *format)
{
    return format->gl.type ? format->gl.base : format->gl.internal;
}

#endif
