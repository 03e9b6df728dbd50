#include "source/product.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/abandon.h"
#include "base/memory.h"
#include "codec/decode.h"
#include "os/heap.h"
#include "project/names.h"

enum { MAX_CELLS = 65536, FARTHEST_MOVE = 512, MAX_PIXELS_SPENT = 1 << 30 };

char *frame_key(const char *part_name)
{
    char *key =
        name_normalize(part_name ? part_name + (*part_name == '#' || *part_name == '/') : "");
    return key ? key : xstrdup(part_name);
}

bool order_slices(const struct order *order, const char *name, const json_t *notes)
{
    char *key = order->sliced ? frame_key(name) : NULL;
    bool is_sliced = (key && map_find(order->sliced, key)) || json_object_get(notes, "slice");
    free(key);
    return is_sliced;
}

struct digest order_digest(const struct order *order)
{
    const double settings[] = { PIPELINE_VERSION,
                                order->factor[0],
                                order->factor[1],
                                order->filter,
                                order->layers,
                                order->trim,
                                order->trim_threshold,
                                order->premultiply,
                                order->wrap,
                                order->data,
                                order->keeps_colours,
                                order->as_it_is,
                                order->grid.cell.width,
                                order->grid.cell.height,
                                order->grid.margin,
                                order->grid.spacing,
                                order->screen.width,
                                order->screen.height,
                                order->limit,
                                order->draw[0],
                                order->draw[1] };
    struct digest digest = digest_of(settings, sizeof settings);
    if (order->sliced)
        digest_mix(&digest, order->sliced_digest);
    if (order->mesh) {
        digest_mix_number(&digest, order->mesh);
        digest_mix_number(&digest, order->mesh_margin);
    }
    return digest;
}

struct size order_size(const struct order *order, struct size source_size)
{
    return (struct size){ scaled_side(source_size.width, order->factor[0]),
                          scaled_side(source_size.height, order->factor[1]) };
}

bool frames_check_total(int64_t pixels, struct error *err)
{
    return pixels <= IMAGE_MAX_PIXELS ||
           error_set(err, 0,
                     "its frames, as scaled, add up to more than the limit of %d megapixels",
                     IMAGE_MAX_PIXELS >> 20);
}

/* Each frame, cell and tile passes here, so no source's loop need look for itself. */
static bool is_wanted(struct error *err)
{
    return !work_is_abandoned() || error_set(err, ECANCELED, "is no longer needed");
}

bool product_spend(struct product *product, int64_t pixels, struct error *err)
{
    product->pixels_spent += pixels;
    return product->pixels_spent <= MAX_PIXELS_SPENT ||
           error_set(err, 0, "needs more than the limit of %d megapixels to be read and drawn",
                     MAX_PIXELS_SPENT >> 20);
}

struct sprite_spec order_spec(const struct order *order, struct size size)
{
    return (struct sprite_spec){ .size = size,
                                 .filter = order->filter,
                                 .trim = order->trim,
                                 .trim_threshold = order->trim_threshold,
                                 .premultiply = order->premultiply,
                                 .wrap = order->wrap,
                                 .data = order->data,
                                 .pixels_only = order->pixels_only };
}

void product_add_sprite(struct product *product, const struct sprite *sprite,
                        struct size source_size, struct size size, const char *name, json_t *notes)
{
    struct part part = {
        .role = PART_FRAME,
        .name = name ? xstrdup(name) : NULL,
        .digest = sprite->digest,
        .source_size = source_size,
        .size = size,
        .trimmed = { sprite->x, sprite->y, sprite->image.width, sprite->image.height },
        .image = sprite->image,
        .is_opaque = sprite->is_opaque,
        .notes = json_incref(notes),
    };
    ARRAY_PUSH(product->parts, product->count, part);
}

bool products_add_frame(struct product *products, const struct order *orders, size_t count,
                        const struct image *picture, const char *name, json_t *notes,
                        struct error *err)
{
    struct rect whole = { 0, 0, picture->width, picture->height };
    return products_add_sparse_frame(products, orders, count, picture, whole, name, notes, err);
}

/* Where a sheet's polygon lies in the frame as it is made. Empty if there is none. */
static struct rect polygon_bounds(const json_t *notes, struct size from, struct size to)
{
    struct rect rect;
    json_t *noted = json_object_get(json_object_get(notes, "polygon"), "rect");
    if (!noted || json_unpack(noted, "[iiii]", &rect.x, &rect.y, &rect.width, &rect.height) < 0)
        return (struct rect){ 0 };
    int left = (int)floor((double)rect.x * to.width / from.width);
    int top = (int)floor((double)rect.y * to.height / from.height);
    int right = (int)ceil((double)(rect.x + rect.width) * to.width / from.width);
    int bottom = (int)ceil((double)(rect.y + rect.height) * to.height / from.height);
    return (struct rect){ left, top, right - left, bottom - top };
}

static bool skip_frame(struct product *products, size_t count)
{
    bool is_skipped = true;
    for (size_t i = 0; i < count; i++)
        is_skipped &= products[i].wants_frame && !products[i].wants_frame(&products[i]);
    for (size_t i = 0; is_skipped && i < count; i++)
        ARRAY_PUSH(products[i].parts, products[i].count, (struct part){ .role = PART_FRAME });
    return is_skipped;
}

bool products_add_sparse_frame(struct product *products, const struct order *orders, size_t count,
                               const struct image *picture, struct rect drawn, const char *name,
                               json_t *notes, struct error *err)
{
    if (!is_wanted(err))
        return false;
    if (skip_frame(products, count))
        return true;
    struct size source_size = { picture->width, picture->height };
    struct sprite_spec *specs = xcalloc(count, sizeof *specs);
    struct sprite *sprites = xcalloc(count, sizeof *sprites);
    for (size_t i = 0; i < count; i++) {
        specs[i] = order_spec(&orders[i], order_size(&orders[i], source_size));
        specs[i].drawn = rect_is_empty(drawn) ? (struct rect){ 0, 0, 1, 1 } : drawn;
        specs[i].trim &= !order_slices(&orders[i], name, notes);
        if (orders[i].mesh)
            specs[i].kept = polygon_bounds(notes, source_size, specs[i].size);
    }

    bool ok = sprites_make(picture, specs, count, sprites, err);
    for (size_t i = 0; ok && i < count; i++)
        product_add_sprite(&products[i], &sprites[i], source_size, specs[i].size, name, notes);
    free(sprites);
    free(specs);
    return ok;
}

static struct digest origin_of(struct digest source, const struct order *order)
{
    digest_mix(&source, order_digest(order));
    return source;
}

static void repeat_part(struct product *product, size_t index)
{
    struct part part = product->earlier->parts[index];
    size_t size = part.image.stride * part.image.height;
    if (size) {
        uint8_t *pixels = heap_allocate_pixels(size);
        if (!pixels)
            out_of_memory();
        part.image.pixels = memcpy(pixels, part.image.pixels, size);
    }
    struct bytes bytes = buffer_bytes(&part.bytes);
    part.bytes = (struct buffer){ 0 };
    if (bytes.size && !buffer_append(&part.bytes, bytes.data, bytes.size, &(struct error){ 0 }))
        out_of_memory();
    part.name = part.name ? xstrdup(part.name) : NULL;
    json_incref(part.notes);
    retain(part.bands);
    ARRAY_PUSH(product->parts, product->count, part);
}

/* From the same place in the earlier products, or up to `reach` places away. */
static bool repeat_near(struct product *products, const struct order *orders, size_t count,
                        struct digest source, size_t reach)
{
    if (!products->earlier)
        return false;
    struct digest origin = origin_of(source, orders);
    size_t index = products->count - MIN(reach, products->count);
    size_t end = MIN(products->count + reach + 1, products->earlier->count);
    while (index < end && !digest_equal(products->earlier->parts[index].origin, origin))
        index++;
    for (size_t i = 0; i < count; i++) {
        const struct product *earlier = products[i].earlier;
        if (!earlier || index >= MIN(end, earlier->count) ||
            !digest_equal(earlier->parts[index].origin, origin_of(source, &orders[i])))
            return false;
    }
    for (size_t i = 0; i < count; i++)
        repeat_part(&products[i], index);
    return true;
}

bool products_repeat_frame(struct product *products, const struct order *orders, size_t count,
                           struct digest picture)
{
    return skip_frame(products, count) || repeat_near(products, orders, count, picture, 0);
}

bool products_repeat_moved_frame(struct product *products, const struct order *orders, size_t count,
                                 struct digest picture)
{
    return skip_frame(products, count) ||
           repeat_near(products, orders, count, picture, FARTHEST_MOVE);
}

bool products_repeat_file(struct product *products, const struct order *orders, size_t count,
                          struct digest source)
{
    return repeat_near(products, orders, count, source, FARTHEST_MOVE);
}

void products_mark_part(struct product *products, const struct order *orders, size_t count,
                        struct digest source)
{
    for (size_t i = 0; i < count; i++)
        products[i].parts[products[i].count - 1].origin = origin_of(source, &orders[i]);
}

static bool add_cells(struct product *product, const struct order *order,
                      const struct image *picture, struct error *err)
{
    struct grid grid = order->grid;
    struct size count = grid_count(grid, (struct size){ picture->width, picture->height });
    int columns = count.width, rows = count.height;
    if (columns < 1 || rows < 1)
        return error_set(err, 0, "is %dx%d, too small for a grid of %dx%d cells", picture->width,
                         picture->height, grid.cell.width, grid.cell.height);
    if (columns * rows > MAX_CELLS)
        return error_set(err, 0, "its grid has %d cells, and the limit is %d", columns * rows,
                         MAX_CELLS);

    if (!frames_check_total(size_area(order_size(order, grid.cell)) * columns * rows, err))
        return false;
    for (int i = 0; i < columns * rows; i++) {
        struct image cell = image_view(picture, grid_cell(grid, i % columns, i / columns));
        char name[16];
        snprintf(name, sizeof name, "#%d", i);
        if (!products_add_frame(product, order, 1, &cell, name, NULL, err))
            return false;
    }
    return true;
}

bool products_add_picture(struct product *products, const struct order *orders, size_t count,
                          const struct image *picture, json_t *notes, struct error *err)
{
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < count; first = end) {
        while (end < count && !orders[end].grid.cell.width)
            end++;
        if (end > first)
            ok = products_add_frame(products + first, orders + first, end - first, picture, NULL,
                                    notes, err);
        else
            ok = add_cells(&products[first], &orders[end++], picture, err);
    }
    return ok;
}

bool products_take_picture(struct product *products, const struct order *orders, size_t count,
                           struct image *picture, struct error *err)
{
    if (count != 1 || orders->grid.cell.width) {
        bool ok = products_add_picture(products, orders, count, picture, NULL, err);
        image_free(picture);
        return ok;
    }
    struct size size = { picture->width, picture->height };
    struct sprite_spec spec = order_spec(orders, order_size(orders, size));
    spec.trim &= !order_slices(orders, NULL, NULL);
    struct sprite sprite;
    if (!sprite_make_taking(picture, &spec, &sprite, err))
        return false;
    product_add_sprite(products, &sprite, size, spec.size, NULL, NULL);
    return true;
}

void products_add_animation(struct product *products, size_t count, const char *name, json_t *steps)
{
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(products[i].parts, products[i].count,
                   (struct part){ .role = PART_ANIMATION,
                                  .name = name ? xstrdup(name) : NULL,
                                  .notes = json_incref(steps) });
}

bool product_has_animations(const struct product *product)
{
    return product->count && product->parts[product->count - 1].role == PART_ANIMATION;
}

void product_add_file(struct product *product, const char *name, struct buffer *bytes)
{
    struct part part = { .role = PART_FILE,
                         .name = name ? xformat("/%s", name) : NULL,
                         .digest = digest_of(bytes->data, bytes->size),
                         .byte_count = (int64_t)bytes->size,
                         .bytes = *bytes };
    ARRAY_PUSH(product->parts, product->count, part);
    *bytes = (struct buffer){ 0 };
}

bool product_add_copy(struct product *product, const char *name, struct bytes bytes,
                      struct error *err)
{
    struct buffer copy = { 0 };
    if (!buffer_append(&copy, bytes.data, bytes.size, err))
        return false;
    product_add_file(product, name, &copy);
    return true;
}

bool product_add_image(struct product *product, const char *name, const struct image *image,
                       struct error *err)
{
    struct buffer bytes = { 0 };
    const struct codec *codec = name ? codec_that_writes(name) : NULL;
    bool ok = (codec ? codec : &codec_png)->encode(rows_of_image(image), &bytes, err);
    if (ok)
        product_add_file(product, name, &bytes);
    buffer_free(&bytes);
    return ok;
}

bool order_draw(const struct order *order, const struct image *picture, const struct image *target,
                struct error *err)
{
    if (!is_wanted(err))
        return false;
    struct sprite_spec spec = order_spec(order, (struct size){ target->width, target->height });
    spec.trim = false;
    spec.pixels_only = true;
    struct sprite sprite;
    if (!sprites_make(picture, &spec, 1, &sprite, err))
        return false;
    for (int y = 0; y < target->height; y++)
        memcpy(image_at(target, 0, y), image_at(&sprite.image, 0, y), (size_t)target->width * 4);
    image_free(&sprite.image);
    return true;
}

int64_t part_weight(const struct part *part)
{
    size_t weight =
        part->image.stride * part->image.height + part->bytes.capacity + part->bands_weight;
    for (int i = 0; part->maps && i < WIRE_MAX_MAPS; i++)
        weight += part->maps[i].stride * part->maps[i].height;
    return (int64_t)weight;
}

int64_t product_weight(const struct product *product)
{
    int64_t weight = 0;
    for (size_t i = 0; i < product->count; i++)
        weight += part_weight(&product->parts[i]);
    return weight;
}

void part_unload(struct part *part)
{
    image_free(&part->image);
    for (int i = 0; part->maps && i < WIRE_MAX_MAPS; i++)
        image_free(&part->maps[i]);
    free(part->maps);
    part->maps = NULL;
    buffer_free(&part->bytes);
    release(part->bands);
    part->bands = NULL;
    part->bands_weight = 0;
}

void part_take_pixels(struct part *part, struct part *from)
{
    part->image = from->image;
    part->maps = from->maps;
    part->bytes = from->bytes;
    part->bands = from->bands;
    part->bands_order = from->bands_order;
    part->bands_weight = from->bands_weight;
    from->image = (struct image){ 0 };
    from->maps = NULL;
    from->bytes = (struct buffer){ 0 };
    from->bands = NULL;
    from->bands_weight = 0;
}

void product_free(struct product *product)
{
    for (size_t i = 0; i < product->count; i++) {
        part_unload(&product->parts[i]);
        free(product->parts[i].name);
        json_decref(product->parts[i].notes);
    }
    free(product->parts);
    *product = (struct product){ 0 };
}
