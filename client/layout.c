#include "client/layout.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PAGE_PIXELS = 16384 * 16384 };

const struct gl_names atlasd_gl_names[TEXTURE_COUNT] = {
    [TEXTURE_RGBA8] = { 0x1908, 0x1401 },  [TEXTURE_RGBA4444] = { 0x1908, 0x8033 },
    [TEXTURE_RGB565] = { 0x1907, 0x8363 }, [TEXTURE_ETC1] = { 0x8D64, 0 },
    [TEXTURE_ETC2] = { 0x9278, 0 },        [TEXTURE_PVRTC4] = { 0x8C02, 0 },
    [TEXTURE_ASTC4X4] = { 0x93B0, 0 },     [TEXTURE_ASTC6X6] = { 0x93B4, 0 },
    [TEXTURE_ASTC8X8] = { 0x93B7, 0 },     [TEXTURE_BC1] = { 0x83F0, 0 },
    [TEXTURE_BC3] = { 0x83F3, 0 },
};

void atlasd_planes_free(struct planes *planes)
{
    free(planes->colour);
    free(planes->alpha);
    *planes = (struct planes){ 0 };
}

const char *atlasd_layout_of_page(const struct wire_page *page, struct layout *layout)
{
    int texture = 0;
    while (texture < TEXTURE_COUNT && strcmp(page->texture, atlasd_texture_names[texture]) != 0)
        texture++;
    if (texture == TEXTURE_COUNT)
        return "a page's texture format is unknown to this libatlasd";
    if (page->width * page->height > MAX_PAGE_PIXELS)
        return "a page has more pixels than 16384 x 16384";
    if (texture == TEXTURE_PVRTC4 &&
        (page->width != page->height || page->width & (page->width - 1)))
        return "a pvrtc4 page is not a square whose side is a power of two";
    if (page->planes[1].url && texture != TEXTURE_ETC1)
        return "a page that is not etc1 has an alpha page";
    *layout = (struct layout){ .texture = texture,
                               .mip_levels = page->mip_levels,
                               .page_width = page->width,
                               .page_height = page->height,
                               .rect = { 0, 0, page->width, page->height },
                               .has_alpha = page->planes[1].url != NULL };
    return NULL;
}

static bool is_on_grid(int start, int length, int page_side, int grid)
{
    return start % grid == 0 && (length % grid == 0 || start + length == page_side);
}

const char *atlasd_layout_check_patch(const struct layout *page, const struct wire_patch *patch)
{
    int grid = atlasd_texture_blocks[page->texture].side << page->mip_levels;
    if (!is_on_grid(patch->rect.x, patch->rect.width, page->page_width, grid) ||
        !is_on_grid(patch->rect.y, patch->rect.height, page->page_height, grid))
        return "a patch is not made of whole blocks";
    if ((patch->raws[1] != NULL) != page->has_alpha)
        return "only one of a patch and its page has alpha";
    return NULL;
}

size_t atlasd_layout_level_size(const struct layout *layout, int level)
{
    return atlasd_texture_size(layout->texture, layout->rect.width, layout->rect.height, level);
}

size_t atlasd_layout_plane_size(const struct layout *layout)
{
    size_t size = 0;
    for (int level = 0; level <= layout->mip_levels; level++)
        size += atlasd_layout_level_size(layout, level);
    return size;
}

size_t atlasd_layout_size(const struct layout *layout)
{
    return atlasd_layout_plane_size(layout) * (layout->has_alpha ? 2 : 1);
}

static int side_at(int side, int level)
{
    return side >> level ? side >> level : 1;
}

int atlasd_layout_level_count(const struct layout *layout)
{
    int level = 1;
    while (level <= layout->mip_levels && (layout->page_width | layout->page_height) >> level &&
           layout->rect.x >> level < side_at(layout->page_width, level) &&
           layout->rect.y >> level < side_at(layout->page_height, level))
        level++;
    return level;
}

struct atlasd_rect atlasd_layout_level_rect(const struct layout *layout, int level)
{
    struct atlasd_rect rect = layout->rect;
    return (struct atlasd_rect){ rect.x >> level, rect.y >> level, side_at(rect.width, level),
                                 side_at(rect.height, level) };
}

/* With those that only bring a PVRTC level up to its least size. */
static size_t blocks_stored(enum texture texture, int side, int level)
{
    size_t bytes = atlasd_texture_size(texture, side, 1, level);
    return bytes / atlasd_texture_blocks[texture].bytes / (texture == TEXTURE_PVRTC4 ? 2 : 1);
}

struct span {
    size_t first, count; /* In blocks. */
};

static struct span span_of(enum texture texture, int start, int length, int page_side, int level)
{
    int side = atlasd_texture_blocks[texture].side;
    size_t first = (size_t)((start >> level) / side);
    return (struct span){ first, start + length == page_side
                                     ? blocks_stored(texture, page_side, level) - first
                                     : (size_t)((length >> level) / side) };
}

static void paste_level(const struct layout *patch, int level, const char *from, char *to)
{
    enum texture texture = patch->texture;
    struct atlasd_rect rect = patch->rect;
    size_t bytes = (size_t)atlasd_texture_blocks[texture].bytes;
    struct span across = span_of(texture, rect.x, rect.width, patch->page_width, level);
    struct span down = span_of(texture, rect.y, rect.height, patch->page_height, level);
    size_t patch_stride = blocks_stored(texture, rect.width, level) * bytes;
    size_t page_stride = blocks_stored(texture, patch->page_width, level) * bytes;
    for (size_t y = down.first; y < down.first + down.count; y++, from += patch_stride) {
        if (texture != TEXTURE_PVRTC4) {
            memcpy(to + y * page_stride + across.first * bytes, from, across.count * bytes);
            continue;
        }
        for (size_t x = 0; x < across.count; x++)
            memcpy(to + atlasd_pvrtc_index((unsigned)(across.first + x), (unsigned)y) * bytes,
                   from + x * bytes, bytes);
    }
}

static void paste_plane(const struct layout *patch, const char *from, char *to)
{
    for (int level = 0; level < atlasd_layout_level_count(patch); level++) {
        paste_level(patch, level, from, to);
        from += atlasd_layout_level_size(patch, level);
        to += atlasd_texture_size(patch->texture, patch->page_width, patch->page_height, level);
    }
}

void atlasd_layout_paste(const struct layout *patch, struct planes from, struct planes page)
{
    paste_plane(patch, from.colour, page.colour);
    if (patch->has_alpha)
        paste_plane(patch, from.alpha, page.alpha);
}
