#include "source/spine/page.h"

#include <stdlib.h>
#include <string.h>

#include "atlas/pack.h"
#include "source/spine/overlaps.h"
#include "source/spine/region.h"

/* How far a region's edge is repeated round it, for a GPU's filter to read. */
static int margin_of(const struct region_page *page)
{
    return page->is_mipmapped ? 2 : 1;
}

/* For the caller to free: for each region, the first that has all the same numbers. */
static size_t *find_originals(const struct region_page *page)
{
    size_t *originals = xcalloc(page->count, sizeof *originals);
    struct map *seen = NULL;
    for (size_t i = 0; i < page->count; i++) {
        const struct region *region = &page->regions[i];
        struct digest_hex key = digest_hex(digest_of(region->numbers, sizeof region->numbers));
        const size_t *known = map_get(seen, key.text);
        originals[i] = known ? *known : i;
        if (!known)
            map_give(&seen, key.text, shared_copy(&i, sizeof i));
    }
    release(seen);
    return originals;
}

static bool has_texels(const struct region *region)
{
    return !rect_is_empty(region_rect(region));
}

static bool pack_on_one_page(const struct page_rules *rules, struct pack_item *items, size_t count,
                             struct size *size)
{
    int side = page_limit(rules);
    int64_t area = 0;
    for (size_t i = 0; i < count; i++) {
        if (MAX(items[i].size.width, items[i].size.height) > side)
            return false;
        area += size_area(items[i].size);
    }
    if (area > (int64_t)side * side)
        return false;
    struct size *sizes = NULL;
    size_t page_count = count ? pack_atlas(rules, PACK_DENSE, items, count, &sizes) : 0;
    *size = page_count ? sizes[0] : (struct size){ 1, 1 };
    free(sizes);
    return page_count <= 1;
}

static bool is_power_of_two(int side)
{
    return (side & (side - 1)) == 0;
}

/* A device that takes the source's page takes any whose sides are no longer. */
static bool pack(const struct region_page *from, double growth, int limit, struct pack_item *items,
                 size_t count, struct size *size)
{
    struct page_rules rules = {
        .max = MIN(scaled_side(MAX(from->size.width, from->size.height), MAX(growth, 1)), limit),
        .padding = 2 * margin_of(from),
        /* OpenGL ES 2 and WebGL 1 have mipmaps only for those. */
        .pot = from->is_mipmapped && is_power_of_two(from->size.width) &&
               is_power_of_two(from->size.height),
    };
    while (!pack_on_one_page(&rules, items, count, size)) {
        if (rules.max == limit)
            return false;
        rules.max = MIN(2 * rules.max, limit);
    }
    return true;
}

bool region_page_arrange(const struct region_page *from, const double factor[2], int limit,
                         struct region_page *to)
{
    size_t *originals = find_originals(from);
    struct pack_item *items = xcalloc(from->count, sizeof *items);
    size_t count = 0;
    for (size_t i = 0; i < from->count; i++) {
        to->regions[i] = region_scaled(&from->regions[i], factor);
        struct rect rect = region_rect(&to->regions[i]);
        if (originals[i] == i && has_texels(&from->regions[i]))
            items[count++].size = (struct size){ rect.width, rect.height };
    }
    bool ok = pack(from, MAX(factor[0], factor[1]), limit, items, count, &to->size);

    const struct pack_item *next = items;
    for (size_t i = 0; ok && i < from->count; i++) {
        bool is_packed = originals[i] == i && has_texels(&from->regions[i]);
        struct place place = is_packed ? next++->place : (struct place){ 0 };
        int *numbers = to->regions[i].numbers;
        const int *original = to->regions[originals[i]].numbers;
        numbers[REGION_X] = originals[i] == i ? place.x : original[REGION_X];
        numbers[REGION_Y] = originals[i] == i ? place.y : original[REGION_Y];
    }
    to->scale = from->scale * factor[0];
    free(items);
    free(originals);
    return ok;
}

/* Straight alpha soon shows itself by a channel above its alpha. Black shadows and hard edges are
 * the same either way, and are taken as straight. */
static bool looks_premultiplied(const struct image *picture)
{
    bool has_translucent_colour = false;
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            const uint8_t *pixel = image_at(picture, x, y);
            int brightest = MAX(MAX(pixel[0], pixel[1]), pixel[2]);
            if (brightest > pixel[3])
                return false;
            has_translucent_colour |= brightest && pixel[3] < 255;
        }
    }
    return has_translucent_colour;
}

static void extrude(const struct image *page, struct rect rect, int margin)
{
    struct rect outer =
        rect_intersect(rect_grow(rect, margin), (struct rect){ 0, 0, page->width, page->height });
    for (int y = outer.y; y < outer.y + outer.height; y++) {
        int row = MIN(MAX(y, rect.y), rect.y + rect.height - 1);
        for (int x = outer.x; x < outer.x + outer.width; x++) {
            int column = MIN(MAX(x, rect.x), rect.x + rect.width - 1);
            if (column != x || row != y)
                memcpy(image_at(page, x, y), image_at(page, column, row), 4);
        }
    }
}

struct drawing {
    struct product *product;
    struct order order;
    struct image source, target;
    struct overlaps *overlaps;
};

static bool draw_one(struct drawing *drawing, const struct region *from, const struct region *to,
                     struct error *err)
{
    struct order order = drawing->order;
    struct rect rect = region_rect(from);
    struct image source = image_view(&drawing->source, rect), cut = { 0 };
    struct image target = image_view(&drawing->target, region_rect(to));
    bool ok = true;
    if (!order.data && overlaps_touch(drawing->overlaps, rect)) {
        ok = overlaps_cut(drawing->overlaps, rect, &cut, drawing->product, err);
        source = cut;
        /* A neighbour that lies wholly inside is still there, and this filter reaches least. */
        order.filter = order.filter == FILTER_MITCHELL ? FILTER_BOX : order.filter;
    }
    ok = ok && region_draw(&order, from, &source, to, &target, err);
    image_free(&cut);
    return ok;
}

static bool draw_all(struct drawing *drawing, const struct region_page *from,
                     const struct region_page *to, struct error *err)
{
    size_t *originals = find_originals(from);
    int64_t cost = size_area(from->size) + size_area(to->size);
    for (size_t i = 0; i < from->count; i++)
        cost += originals[i] == i ? region_cost(&from->regions[i]) : 0;
    bool ok = product_spend(drawing->product, cost, err) &&
              image_create_blank(&drawing->target, to->size, err) &&
              (drawing->overlaps = overlaps_find(from, &drawing->source, drawing->product, err));
    for (size_t i = 0; ok && i < from->count; i++) {
        if (originals[i] != i || !has_texels(&from->regions[i]))
            continue;
        ok = draw_one(drawing, &from->regions[i], &to->regions[i], err);
        if (ok)
            extrude(&drawing->target, region_rect(&to->regions[i]), margin_of(from));
        else
            err->line = from->regions[i].line;
    }
    free(originals);
    return ok;
}

bool region_page_add(struct product *product, const struct order *order,
                     const struct source_input *input, const struct region_page *from,
                     const struct region_page *to, bool may_be_premultiplied, struct error *err)
{
    struct drawing drawing = { .product = product, .order = *order };
    if (!source_decode(input, &drawing.source, err))
        return false;
    drawing.order.premultiply =
        !order->data &&
        (from->is_premultiplied || (may_be_premultiplied && looks_premultiplied(&drawing.source)));
    if (drawing.order.premultiply)
        image_unpremultiply(&drawing.source);
    bool ok = draw_all(&drawing, from, to, err) &&
              product_add_image(product, input->name, &drawing.target, err);
    overlaps_free(drawing.overlaps);
    image_free(&drawing.source);
    image_free(&drawing.target);
    return ok;
}
