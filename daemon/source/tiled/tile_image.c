#include "source/tiled/tile_image.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/path.h"
#include "codec/decode.h"
#include "source/bitmap.h"

enum { MAX_TILES = 512 * 512, MAX_TILES_IN_ALL = 1 << 22 };

static bool becomes_png(const char *path)
{
    return source_kind_for(path)->has_layers;
}

enum link_role tile_image_role(const char *path)
{
    return codec_that_writes(path) || becomes_png(path) ? LINK_OWNS : LINK_AS_IS;
}

char *tile_image_name(const char *path)
{
    return xformat("%s%s", path, becomes_png(path) ? ".png" : "");
}

static void tile_image_clear(void *block)
{
    free(((struct tile_image *)block)->cuts);
}

struct tile_image *tile_image_new(const struct source_input *input, int32_t colour_key)
{
    struct tile_image *tiles = shared_new(sizeof *tiles, tile_image_clear);
    tiles->input = input;
    tiles->colour_key = colour_key;
    return tiles;
}

bool tile_image_equal(const struct tile_image *a, const struct tile_image *b)
{
    return a->colour_key == b->colour_key && size_equal(a->size, b->size) && a->rim == b->rim &&
           a->count == b->count && memcmp(a->cuts, b->cuts, a->count * sizeof *a->cuts) == 0;
}

void tile_image_lay_whole(struct tile_image *tiles, struct size size)
{
    struct size source = tiles->input->facts->size;
    struct cut cut = { { 0, 0, source.width, source.height }, { 0, 0, size.width, size.height } };
    ARRAY_PUSH(tiles->cuts, tiles->count, cut);
    tiles->size = size;
}

bool tile_image_lay_grid(struct tile_image *tiles, struct grid grid, struct size count,
                         const struct order *order, struct error *err)
{
    struct size source = tiles->input->facts->size;
    int columns = count.width, rows = count.height;
    if (columns < 1 || rows < 1)
        return error_set(err, 0, "%s is %dx%d, too small for a tile of %dx%d", tiles->input->name,
                         source.width, source.height, grid.cell.width, grid.cell.height);
    if (columns * rows > MAX_TILES)
        return error_set(err, 0, "%s has %d tiles, and the limit is %d", tiles->input->name,
                         columns * rows, MAX_TILES);

    tiles->grid = grid;
    int rim = tiles->rim = grid.spacing > 0;
    struct size tile = order_size(order, grid.cell);
    struct size step = { tile.width + 2 * rim, tile.height + 2 * rim };
    for (int i = 0; i < columns * rows; i++) {
        int column = i % columns, row = i / columns;
        struct rect from = rect_intersect(grid_cell(grid, column, row),
                                          (struct rect){ 0, 0, source.width, source.height });
        struct size size = order_size(order, (struct size){ from.width, from.height });
        struct rect to = { rim + column * step.width, rim + row * step.height, size.width,
                           size.height };
        ARRAY_PUSH(tiles->cuts, tiles->count, (struct cut){ from, to });
        tiles->size = (struct size){ to.x + to.width + rim, to.y + to.height + rim };
    }
    return true;
}

void tile_image_lay_cuts(struct tile_image *tiles, const struct order *order)
{
    const int rim = tiles->rim = 1;
    double area = 0;
    for (struct cut *cut = tiles->cuts; cut != tiles->cuts + tiles->count; cut++) {
        struct size size = order_size(order, (struct size){ cut->from.width, cut->from.height });
        cut->to = (struct rect){ 0, 0, size.width, size.height };
        area += (double)(size.width + 2 * rim) * (size.height + 2 * rim);
    }

    int x = 0, y = 0;
    for (struct cut *cut = tiles->cuts; cut != tiles->cuts + tiles->count; cut++) {
        if (x >= sqrt(area)) {
            x = 0;
            y = tiles->size.height;
        }
        cut->to.x = x + rim;
        cut->to.y = y + rim;
        x += cut->to.width + 2 * rim;
        tiles->size.width = MAX(tiles->size.width, x);
        tiles->size.height = MAX(tiles->size.height, y + cut->to.height + 2 * rim);
    }
}

bool tile_image_tally(const struct tile_image *tiles, size_t *total, struct error *err)
{
    *total += tiles->count;
    return *total <= MAX_TILES_IN_ALL ||
           error_set(err, 0, "its tilesets have more tiles than the limit of %d", MAX_TILES_IN_ALL);
}

/* Turns the colour key into alpha, which scaling then keeps from smearing. */
static void apply_key(const struct tile_image *tiles, const struct image *picture)
{
    for (int y = 0; tiles->colour_key != NO_COLOUR_KEY && y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            uint8_t *pixel = image_at(picture, x, y);
            if ((pixel[0] << 16 | pixel[1] << 8 | pixel[2]) == tiles->colour_key)
                memset(pixel, 0, 4);
        }
    }
}

static void repeat_edges(const struct image *image, struct rect tile)
{
    int right = tile.x + tile.width, bottom = tile.y + tile.height;
    for (int y = tile.y; y < bottom; y++) {
        memcpy(image_at(image, tile.x - 1, y), image_at(image, tile.x, y), 4);
        memcpy(image_at(image, right, y), image_at(image, right - 1, y), 4);
    }
    size_t size = (size_t)(tile.width + 2) * 4;
    memcpy(image_at(image, tile.x - 1, tile.y - 1), image_at(image, tile.x - 1, tile.y), size);
    memcpy(image_at(image, tile.x - 1, bottom), image_at(image, tile.x - 1, bottom - 1), size);
}

static bool add_image(const struct tile_image *tiles, const char *name, const struct image *image,
                      struct product *product, struct error *err)
{
    const struct codec *codec = codec_that_writes(name);
    if (tiles->colour_key == NO_COLOUR_KEY || !codec || !codec->is_photo)
        return product_add_image(product, name, image, err);

    /* A PNG whatever its name, since a JPEG has no alpha to take the key's place. */
    struct buffer bytes = { 0 };
    bool ok = encode_png_portably(rows_of_image(image), &bytes, err);
    if (ok)
        product_add_file(product, name, &bytes);
    buffer_free(&bytes);
    return ok;
}

/* So that a game can go on cutting the image by the numbers that its artist chose. */
static json_t *notes_of(const struct tile_image *tiles)
{
    struct size source = tiles->input->facts->size;
    struct grid grid = tiles->grid;
    if (!grid.cell.width)
        return tiles->rim ? NULL : json_pack("{s[ii]}", "source_size", source.width, source.height);
    return json_pack("{s[ii] s[iiii] s[iiii]}", "source_size", source.width, source.height,
                     "source_grid", grid.cell.width, grid.cell.height, grid.margin, grid.spacing,
                     "grid", tiles->cuts->to.width, tiles->cuts->to.height, tiles->rim,
                     2 * tiles->rim);
}

/* A map may have any number of images, so reading and drawing each once is free. */
static int64_t cost_of(const struct tile_image *tiles)
{
    int64_t pixels = size_area(tiles->size);
    for (size_t i = 0; i < tiles->count; i++)
        pixels += (int64_t)tiles->cuts[i].from.width * tiles->cuts[i].from.height;
    return MAX(pixels - 2 * size_area(tiles->input->facts->size), 0);
}

static bool draw(const struct tile_image *tiles, const char *name, const struct image *picture,
                 const struct order *order, struct product *product, struct error *err)
{
    struct image image;
    if (!image_create_blank(&image, tiles->size, err))
        return error_set(err, 0, "%s, once laid out again: %s", tiles->input->name, err->message);

    bool ok = true;
    for (size_t i = 0; ok && i < tiles->count; i++) {
        struct image from = image_view(picture, tiles->cuts[i].from);
        struct image to = image_view(&image, tiles->cuts[i].to);
        ok = order_draw(order, &from, &to, err);
        if (tiles->rim)
            repeat_edges(&image, tiles->cuts[i].to);
    }
    ok = ok && add_image(tiles, name, &image, product, err);
    if (ok)
        product->parts[product->count - 1].notes = notes_of(tiles);
    image_free(&image);
    return ok;
}

/* Decodes into *picture if that is needed and it is empty. With no tiles, it keeps its size. */
static bool make(const struct source_input *image, const struct tile_image *tiles,
                 struct image *picture, const struct order *order, struct product *product,
                 struct error *err)
{
    char *name = tile_image_name(image->name);
    bool ok;
    if (!tiles && !(becomes_png(image->name) && image->facts->kind->decode)) {
        ok = bitmap_pass_on(product, name, image, err);
    } else if (!picture->pixels && !source_decode(image, picture, err)) {
        ok = false;
    } else if (!tiles) {
        ok = product_add_image(product, name, picture, err);
    } else {
        apply_key(tiles, picture);
        ok = draw(tiles, name, picture, order, product, err);
        /* An order that keeps the image's size keeps its key too. */
        if (tiles->colour_key != NO_COLOUR_KEY && becomes_png(image->name))
            image_free(picture);
    }
    free(name);
    return ok;
}

static struct digest with_layout(struct digest digest, const struct tile_image *tiles)
{
    const int numbers[] = { tiles->colour_key, tiles->size.width, tiles->size.height, tiles->rim };
    digest_mix(&digest, digest_of(numbers, sizeof numbers));
    digest_mix(&digest, digest_of(&tiles->grid, sizeof tiles->grid));
    digest_mix(&digest, digest_of(tiles->cuts, tiles->count * sizeof *tiles->cuts));
    return digest;
}

bool tile_image_add(const struct source_input *image, struct map *const *layouts,
                    const struct order *orders, size_t count, struct product *products,
                    struct error *err)
{
    struct digest content = source_input_digest(image);
    struct image picture = { 0 };
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const struct tile_image *tiles = map_get(layouts[i], image->name);
        struct digest source = tiles ? with_layout(content, tiles) : content;
        ok = (!tiles || product_spend(&products[i], cost_of(tiles), err)) &&
             (products_repeat_file(&products[i], &orders[i], 1, source) ||
              make(image, tiles, &picture, &orders[i], &products[i], err));
        if (ok)
            products_mark_part(&products[i], &orders[i], 1, source);
    }
    image_free(&picture);
    return ok;
}
