#include "source/tiled/tile_image.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "codec/encode.h"

enum { MAX_TILES = 512 * 512 };

static void sheet_clear(void *block)
{
    free(((struct sheet *)block)->cuts);
}

struct sheet *sheet_new(const struct source_input *input, int32_t colour_key)
{
    struct sheet *sheet = shared_new(sizeof *sheet, sheet_clear);
    sheet->input = input;
    sheet->colour_key = colour_key;
    return sheet;
}

bool sheet_equal(const struct sheet *a, const struct sheet *b)
{
    return a->colour_key == b->colour_key && size_equal(a->size, b->size) && a->rim == b->rim &&
           a->count == b->count && memcmp(a->cuts, b->cuts, a->count * sizeof *a->cuts) == 0;
}

void sheet_lay_whole(struct sheet *sheet, struct size size)
{
    struct size source = sheet->input->facts->size;
    struct cut cut = { { 0, 0, source.width, source.height }, { 0, 0, size.width, size.height } };
    ARRAY_PUSH(sheet->cuts, sheet->count, cut);
    sheet->size = size;
}

bool sheet_lay_grid(struct sheet *sheet, struct grid grid, const struct order *order,
                    struct error *err)
{
    /* As in Tiled, the image counts as it is now, whatever size the tileset states. */
    struct size source = sheet->input->facts->size;
    struct size count = grid_count(grid, source);
    int columns = count.width, rows = count.height;
    if (columns < 1 || rows < 1)
        return error_set(err, 0, "%s is %dx%d, too small for a tile of %dx%d", sheet->input->name,
                         source.width, source.height, grid.cell.width, grid.cell.height);
    if (columns * rows > MAX_TILES)
        return error_set(err, 0, "%s has %d tiles, and the limit is %d", sheet->input->name,
                         columns * rows, MAX_TILES);

    int rim = sheet->rim = grid.spacing > 0;
    struct size tile = order_size(order, grid.cell);
    struct size step = { tile.width + 2 * rim, tile.height + 2 * rim };
    for (int i = 0; i < columns * rows; i++) {
        int column = i % columns, row = i / columns;
        struct cut cut = {
            grid_cell(grid, column, row),
            { rim + column * step.width, rim + row * step.height, tile.width, tile.height },
        };
        ARRAY_PUSH(sheet->cuts, sheet->count, cut);
    }
    sheet->size = (struct size){ columns * step.width, rows * step.height };
    return true;
}

void sheet_lay_cuts(struct sheet *sheet, const struct order *order)
{
    const int rim = sheet->rim = 1;
    double area = 0;
    for (struct cut *cut = sheet->cuts; cut != sheet->cuts + sheet->count; cut++) {
        struct size size = order_size(order, (struct size){ cut->from.width, cut->from.height });
        cut->to = (struct rect){ 0, 0, size.width, size.height };
        area += (double)(size.width + 2 * rim) * (size.height + 2 * rim);
    }

    int x = 0, y = 0;
    for (struct cut *cut = sheet->cuts; cut != sheet->cuts + sheet->count; cut++) {
        if (x >= sqrt(area)) {
            x = 0;
            y = sheet->size.height;
        }
        cut->to.x = x + rim;
        cut->to.y = y + rim;
        x += cut->to.width + 2 * rim;
        sheet->size.width = MAX(sheet->size.width, x);
        sheet->size.height = MAX(sheet->size.height, y + cut->to.height + 2 * rim);
    }
}

void sheet_apply_key(const struct sheet *sheet, const struct image *picture)
{
    for (int y = 0; sheet->colour_key != NO_COLOUR_KEY && y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            uint8_t *pixel = image_at(picture, x, y);
            if ((pixel[0] << 16 | pixel[1] << 8 | pixel[2]) == sheet->colour_key)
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

static bool add_image(const struct sheet *sheet, const struct image *image, struct product *product,
                      struct error *err)
{
    if (sheet->colour_key == NO_COLOUR_KEY)
        return product_add_image(product, sheet->input->name, image, err);

    /* A PNG whatever its name, since a JPEG has no alpha to take the key's place. */
    struct buffer bytes = { 0 };
    bool ok = encode_png(rows_of_image(image), &bytes, err);
    if (ok)
        product_add_file(product, sheet->input->name, &bytes);
    buffer_free(&bytes);
    return ok;
}

bool sheet_draw(const struct sheet *sheet, const struct image *picture, const struct order *order,
                struct product *product, struct error *err)
{
    /* A map may have any number of images, so reading and drawing each once is free. */
    int64_t pixels = size_area(sheet->size);
    for (size_t i = 0; i < sheet->count; i++)
        pixels += (int64_t)sheet->cuts[i].from.width * sheet->cuts[i].from.height;
    if (!product_spend(product, MAX(pixels - 2 * size_area(sheet->input->facts->size), 0), err))
        return false;
    struct image image;
    if (!image_create_blank(&image, sheet->size, err))
        return error_set(err, 0, "%s, once laid out again: %s", sheet->input->name, err->message);

    bool ok = true;
    for (size_t i = 0; ok && i < sheet->count; i++) {
        struct image from = image_view(picture, sheet->cuts[i].from);
        struct image to = image_view(&image, sheet->cuts[i].to);
        ok = order_draw(order, &from, &to, err);
        if (sheet->rim)
            repeat_edges(&image, sheet->cuts[i].to);
    }
    ok = ok && add_image(sheet, &image, product, err);
    image_free(&image);
    return ok;
}
