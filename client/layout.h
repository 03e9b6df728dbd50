/* How the bytes of a page or patch are arranged: its levels from the largest, with no gaps. */
#ifndef CLIENT_LAYOUT_H
#define CLIENT_LAYOUT_H
#include "client/atlasd.h"
#include "protocol/wire.h"

struct layout {
    enum texture texture;
    int mip_levels;
    int page_width, page_height;
    struct atlasd_rect rect; /* The part of the page that the bytes cover. */
    bool has_alpha;          /* A second plane, arranged the same. */
};

/* Owned bytes in some layout. `alpha` is NULL unless that has it. */
struct planes {
    void *colour, *alpha;
};

void atlasd_planes_free(struct planes *planes); /* Leaves them NULL. */

/* These two return NULL, or a constant text that says what is wrong. The first covers a whole page;
 * the second checks a rectangle that is known to lie inside it. */
const char *atlasd_layout_of_page(const struct wire_page *page, struct layout *layout);
const char *atlasd_layout_check_patch(const struct layout *page, const struct wire_patch *patch);

size_t atlasd_layout_level_size(const struct layout *layout, int level);
size_t atlasd_layout_plane_size(const struct layout *layout);
size_t atlasd_layout_size(const struct layout *layout); /* Of both planes. */

/* The levels that have texels in the rectangle. No chain goes on past 1x1. */
int atlasd_layout_level_count(const struct layout *layout);
struct atlasd_rect atlasd_layout_level_rect(const struct layout *layout, int level);

/* Copies a patch into the planes of its whole page. */
void atlasd_layout_paste(const struct layout *patch, struct planes from, struct planes page);

/* What OpenGL calls a format. `type` is 0 for a compressed one. */
struct gl_names {
    unsigned format, type;
};
extern const struct gl_names atlasd_gl_names[TEXTURE_COUNT];
enum { GL_NAME_OF_ETC2_RGB = 0x9274, GL_NAME_OF_PVRTC4_RGB = 0x8C00 };

#endif
