#include "source/spine/overlaps.h"

#include <stdlib.h>
#include <string.h>

#include "base/map.h"

enum { EXTRUSION = 2 }; /* A packer may repeat a region's edge so far past its rectangle. */

struct island {
    struct rect box;
    enum choice is_in_a_region;
};

struct overlaps {
    const struct region_page *page;
    const struct image *picture;
    uint8_t *depths;     /* For each texel, the rectangles that have it: 0, 1, or 2 for more. */
    uint32_t *island_of; /* For each texel: 0 if it is clear, else its island's place from 1. */
    struct island *islands;
    size_t count;
};

static size_t index_of(const struct overlaps *overlaps, int x, int y)
{
    return (size_t)y * overlaps->picture->width + x;
}

static void *allocate_for_texels(const struct image *picture, size_t size, struct error *err)
{
    void *block = calloc((size_t)picture->width * picture->height, size);
    if (!block)
        error_fill(err, ENOMEM, 0, "cannot hold its page");
    return block;
}

struct overlaps *overlaps_find(const struct region_page *page, const struct image *picture,
                               struct product *product, struct error *err)
{
    struct overlaps *overlaps = xcalloc(1, sizeof *overlaps);
    *overlaps = (struct overlaps){ .page = page,
                                   .picture = picture,
                                   .depths = allocate_for_texels(picture, 1, err) };
    bool ok = overlaps->depths;
    struct map *seen = NULL;
    for (size_t i = 0; ok && i < page->count; i++) {
        struct rect rect = region_rect(&page->regions[i]);
        bool is_alias = map_tally(&seen, digest_hex(digest_of(&rect, sizeof rect)).text, +1) > 1;
        if (is_alias || rect_is_empty(rect))
            continue;
        ok = product_spend(product, (int64_t)rect.width * rect.height, err);
        for (int y = rect.y; ok && y < rect.y + rect.height; y++) {
            uint8_t *row = overlaps->depths + index_of(overlaps, rect.x, y);
            for (int x = 0; x < rect.width; x++)
                row[x] += row[x] < 2;
        }
    }
    release(seen);
    if (ok)
        return overlaps;
    overlaps_free(overlaps);
    return NULL;
}

void overlaps_free(struct overlaps *overlaps)
{
    if (!overlaps)
        return;
    free(overlaps->depths);
    free(overlaps->island_of);
    free(overlaps->islands);
    free(overlaps);
}

bool overlaps_touch(const struct overlaps *overlaps, struct rect rect)
{
    for (int y = rect.y; y < rect.y + rect.height; y++)
        if (memchr(overlaps->depths + index_of(overlaps, rect.x, y), 2, rect.width))
            return true;
    return false;
}

static bool is_uncharted(const struct overlaps *overlaps, int x, int y)
{
    const struct image *picture = overlaps->picture;
    return x >= 0 && x < picture->width && y >= 0 && y < picture->height &&
           image_at(picture, x, y)[3] && !overlaps->island_of[index_of(overlaps, x, y)];
}

/* Adds the island that has this texel. The stack has room for every texel. */
static void chart(struct overlaps *overlaps, int x, int y, uint32_t *stack)
{
    uint32_t number = (uint32_t)overlaps->count + 1;
    int left = x, right = x, top = y, bottom = y;
    size_t used = 0;
    stack[used++] = (uint32_t)index_of(overlaps, x, y);
    overlaps->island_of[stack[0]] = number;
    while (used) {
        used--;
        x = (int)(stack[used] % overlaps->picture->width);
        y = (int)(stack[used] / overlaps->picture->width);
        left = MIN(left, x);
        right = MAX(right, x);
        top = MIN(top, y);
        bottom = MAX(bottom, y);
        for (int i = 0; i < 9; i++) {
            if (!is_uncharted(overlaps, x + i % 3 - 1, y + i / 3 - 1))
                continue;
            stack[used] = (uint32_t)index_of(overlaps, x + i % 3 - 1, y + i / 3 - 1);
            overlaps->island_of[stack[used++]] = number;
        }
    }
    ARRAY_PUSH(overlaps->islands, overlaps->count,
               (struct island){ .box = { left, top, right - left + 1, bottom - top + 1 } });
}

static bool chart_all(struct overlaps *overlaps, struct error *err)
{
    const struct image *picture = overlaps->picture;
    overlaps->island_of = allocate_for_texels(picture, sizeof *overlaps->island_of, err);
    uint32_t *stack = allocate_for_texels(picture, sizeof *stack, err);
    bool ok = overlaps->island_of && stack;
    for (int y = 0; ok && y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            if (is_uncharted(overlaps, x, y))
                chart(overlaps, x, y, stack);
    free(stack);
    return ok;
}

static struct island *island_at(const struct overlaps *overlaps, int x, int y)
{
    uint32_t number = overlaps->island_of[index_of(overlaps, x, y)];
    return number ? &overlaps->islands[number - 1] : NULL;
}

static bool holds(struct rect rect, const struct island *island)
{
    return rect_contains(rect_grow(rect, EXTRUSION), island->box);
}

/* A rectangle without one is a part of a larger picture, and so needs all of its texels. */
static bool has_own_island(const struct overlaps *overlaps, struct rect rect)
{
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        for (int x = rect.x; x < rect.x + rect.width; x++) {
            const struct island *island = island_at(overlaps, x, y);
            if (island && holds(rect, island))
                return true;
        }
    }
    return false;
}

static bool look_for_region(const struct region_page *page, struct island *island,
                            struct product *product, struct error *err)
{
    island->is_in_a_region = CHOICE_NO;
    for (size_t i = 0; i < page->count; i++)
        if (holds(region_rect(&page->regions[i]), island))
            island->is_in_a_region = CHOICE_YES;
    return product_spend(product, (int64_t)page->count, err);
}

bool overlaps_cut(struct overlaps *overlaps, struct rect rect, struct image *cut,
                  struct product *product, struct error *err)
{
    if ((!overlaps->island_of && !chart_all(overlaps, err)) ||
        !image_create_blank(cut, (struct size){ rect.width, rect.height }, err))
        return false;
    bool is_mesh = has_own_island(overlaps, rect);
    for (int y = 0; y < rect.height; y++) {
        for (int x = 0; x < rect.width; x++) {
            struct island *island = island_at(overlaps, rect.x + x, rect.y + y);
            bool is_outside = is_mesh && island && !holds(rect, island);
            if (is_outside && !island->is_in_a_region &&
                !look_for_region(overlaps->page, island, product, err))
                return false;
            if (!is_outside || island->is_in_a_region == CHOICE_NO)
                memcpy(image_at(cut, x, y), image_at(overlaps->picture, rect.x + x, rect.y + y), 4);
        }
    }
    return true;
}
