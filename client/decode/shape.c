#include "client/decode/shape.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PAGE_PIXELS = 16384 * 16384 };

void atlasd_planes_free(struct planes *planes)
{
    for (int plane = 0; plane < WIRE_MAX_PLANES; plane++)
        free(planes->at[plane].bytes);
    *planes = (struct planes){ 0 };
}

const char *atlasd_shape_of_page(const struct wire_page *page, struct shape *shape)
{
    enum texture texture = atlasd_texture_named(page->texture, strlen(page->texture));
    if (texture == TEXTURE_COUNT)
        return "a page's texture format is unknown to this libatlasd";
    if (page->width * page->height > MAX_PAGE_PIXELS)
        return "a page has more pixels than 16384 x 16384";
    if (atlasd_textures[texture].blends_blocks &&
        (page->width != page->height || page->width & (page->width - 1)))
        return "a pvrtc4 page is not a square whose side is a power of two";
    unsigned further_planes = 0;
    for (int plane = PLANE_ALPHA; plane < WIRE_MAX_PLANES; plane++)
        further_planes |= page->planes[plane].url ? 1U << plane : 0;
    if (page->planes[PLANE_ALPHA].url && atlasd_textures[texture].planes == 1)
        return "a page has more planes than its texture format";
    *shape = (struct shape){ .texture = texture,
                             .mip_levels = page->mip_levels,
                             .page_width = page->width,
                             .page_height = page->height,
                             .rect = { 0, 0, page->width, page->height },
                             .further_planes = further_planes,
                             .is_premultiplied = page->premultiplied };
    return NULL;
}

struct shape atlasd_shape_of_plane(const struct shape *shape, int plane)
{
    struct shape alone = *shape;
    alone.further_planes = 0;
    if (plane >= PLANE_FIRST_MAP) {
        alone.texture = TEXTURE_RGBA8;
        alone.is_premultiplied = false;
    }
    return alone;
}

static bool is_on_grid(int start, int length, int page_side, int grid)
{
    return start % grid == 0 && (length % grid == 0 || start + length == page_side);
}

const char *atlasd_shape_check_patch(const struct shape *page, const struct wire_patch *patch)
{
    int grid = atlasd_textures[page->texture].block.side << page->mip_levels;
    if (!is_on_grid(patch->rect.x, patch->rect.width, page->page_width, grid) ||
        !is_on_grid(patch->rect.y, patch->rect.height, page->page_height, grid))
        return "a patch is not made of whole blocks";
    for (int plane = 0; plane < WIRE_MAX_PLANES; plane++)
        if ((patch->raws[plane] != NULL) != shape_has_plane(page, plane))
            return "a patch does not have the planes of its page";
    return NULL;
}

size_t atlasd_shape_level_size(const struct shape *shape, int level)
{
    return atlasd_texture_size(shape->texture, shape->rect.width, shape->rect.height, level);
}

size_t atlasd_shape_plane_size(const struct shape *shape)
{
    size_t size = 0;
    for (int level = 0; level <= shape->mip_levels; level++)
        size += atlasd_shape_level_size(shape, level);
    return size;
}

size_t atlasd_shape_size(const struct shape *shape)
{
    size_t size = 0;
    for (int plane = 0; plane < WIRE_MAX_PLANES; plane++) {
        struct shape alone = atlasd_shape_of_plane(shape, plane);
        size += shape_has_plane(shape, plane) ? atlasd_shape_plane_size(&alone) : 0;
    }
    return size;
}

static int side_at(int side, int level)
{
    return side >> level ? side >> level : 1;
}

int atlasd_shape_level_count(const struct shape *shape)
{
    int level = 1;
    while (level <= shape->mip_levels && (shape->page_width | shape->page_height) >> level &&
           shape->rect.x >> level < side_at(shape->page_width, level) &&
           shape->rect.y >> level < side_at(shape->page_height, level))
        level++;
    return level;
}

struct atlasd_rect atlasd_shape_level_rect(const struct shape *shape, int level)
{
    struct atlasd_rect rect = shape->rect;
    return (struct atlasd_rect){ rect.x >> level, rect.y >> level, side_at(rect.width, level),
                                 side_at(rect.height, level) };
}

/* With those that only bring a PVRTC level up to its least size. */
static size_t blocks_stored(enum texture texture, int side, int level)
{
    size_t bytes = atlasd_texture_size(texture, side, 1, level);
    return bytes / atlasd_textures[texture].block.bytes /
           (atlasd_textures[texture].blends_blocks ? 2 : 1);
}

struct span {
    size_t first, count; /* In blocks. */
};

static struct span span_of(enum texture texture, int start, int length, int page_side, int level)
{
    int side = atlasd_textures[texture].block.side;
    size_t first = (size_t)((start >> level) / side);
    return (struct span){ first, start + length == page_side
                                     ? blocks_stored(texture, page_side, level) - first
                                     : (size_t)((length >> level) / side) };
}

static void paste_level(const struct shape *patch, int level, const char *from, char *to)
{
    enum texture texture = patch->texture;
    struct atlasd_rect rect = patch->rect;
    size_t bytes = (size_t)atlasd_textures[texture].block.bytes;
    struct span across = span_of(texture, rect.x, rect.width, patch->page_width, level);
    struct span down = span_of(texture, rect.y, rect.height, patch->page_height, level);
    size_t patch_stride = blocks_stored(texture, rect.width, level) * bytes;
    size_t page_stride = blocks_stored(texture, patch->page_width, level) * bytes;
    for (size_t y = down.first; y < down.first + down.count; y++, from += patch_stride) {
        if (!atlasd_textures[texture].blends_blocks) {
            memcpy(to + y * page_stride + across.first * bytes, from, across.count * bytes);
            continue;
        }
        for (size_t x = 0; x < across.count; x++)
            memcpy(to + atlasd_pvrtc_index((unsigned)(across.first + x), (unsigned)y) * bytes,
                   from + x * bytes, bytes);
    }
}

static void paste_plane(const struct shape *patch, const char *from, char *to)
{
    for (int level = 0; level < atlasd_shape_level_count(patch); level++) {
        paste_level(patch, level, from, to);
        from += atlasd_shape_level_size(patch, level);
        to += atlasd_texture_size(patch->texture, patch->page_width, patch->page_height, level);
    }
}

void atlasd_shape_paste(const struct shape *patch, struct planes from, struct planes page)
{
    for (int plane = 0; plane < WIRE_MAX_PLANES; plane++) {
        if (!shape_has_plane(patch, plane))
            continue;
        assert(from.at[plane].bytes && page.at[plane].bytes);
        struct shape alone = atlasd_shape_of_plane(patch, plane);
        paste_plane(&alone, from.at[plane].bytes, page.at[plane].bytes);
    }
}
