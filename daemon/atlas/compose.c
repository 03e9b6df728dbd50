#include "atlas/compose.h"

#include <string.h>

enum {
    TEXEL = 4,
    TURN_ROWS = 16, /* The texels in one cache line of a rotated sprite's row. */
};

static struct rect stored_rect(const struct drawing *drawing)
{
    return place_rect(drawing->place,
                      (struct size){ drawing->image->width, drawing->image->height });
}

static int clamp(int value, int count)
{
    return MIN(MAX(value, 0), count - 1);
}

/* Fills `out` with a rotated sprite as it is stored, from (x, y). */
static void copy_turned(const struct image *image, int x, int y, const struct image *out)
{
    size_t from_stride = image->stride;
    int width = out->width;
    for (int top = 0; top < out->height; top += TURN_ROWS) {
        int bottom = MIN(top + TURN_ROWS, out->height);
        for (int left = 0; left < width; left += TURN_ROWS) {
            int count = MIN(TURN_ROWS, width - left);
            for (int row = top; row < bottom; row++) {
                const uint8_t *from = image_at(image, y + row, image->height - 1 - x - left);
                uint8_t *to = image_at(out, left, row);
                for (int i = 0; i < count; i++)
                    memcpy(to + i * TEXEL, from - i * from_stride, TEXEL);
            }
        }
    }
}

/* The texel at (x, y) from a sprite's stored corner, or the nearest that it has. */
static const uint8_t *nearest_texel(const struct drawing *drawing, int x, int y)
{
    const struct image *image = drawing->image;
    if (drawing->place.rotated)
        return image_at(image, clamp(y, image->width), image->height - 1 - clamp(x, image->height));
    return image_at(image, clamp(x, image->width), clamp(y, image->height));
}

/* Fills `out` with a sprite and its padding, from (x, y) relative to its stored corner. */
static void draw(const struct drawing *drawing, int x, int y, const struct image *out)
{
    struct rect stored = stored_rect(drawing);
    int left = MIN(MAX(-x, 0), out->width);
    int right = MAX(MIN(stored.width - x, out->width), left);
    struct rect body = rect_intersect((struct rect){ -x, -y, stored.width, stored.height },
                                      (struct rect){ 0, 0, out->width, out->height });
    bool rotated = drawing->place.rotated;
    if (rotated && !rect_is_empty(body)) {
        struct image part = image_view(out, body);
        copy_turned(drawing->image, x + body.x, y + body.y, &part);
    }

    for (int row = 0; row < out->height; row++) {
        uint8_t *to = image_at(out, 0, row);
        const uint8_t *first = nearest_texel(drawing, x, y + row);
        for (int i = 0; i < left; i++)
            memcpy(to + i * TEXEL, first, TEXEL);
        if (!rotated)
            memcpy(to + left * TEXEL, first, (size_t)(right - left) * TEXEL);
        else if (y + row < 0 || y + row >= stored.height)
            for (int i = left; i < right; i++)
                memcpy(to + i * TEXEL, nearest_texel(drawing, x + i, y + row), TEXEL);
        for (int i = right; i < out->width; i++)
            memcpy(to + i * TEXEL, nearest_texel(drawing, x + i, y + row), TEXEL);
    }
}

static struct rect cover_of(struct rect stored, int margin, int align)
{
    struct rect cover = rect_grow(stored, margin);
    cover.width = round_up(cover.width, align);
    cover.height = round_up(cover.height, align);
    return cover;
}

/* `out` holds the part `area` of the page. */
static void draw_clipped(const struct drawing *drawing, int margin, int align, struct rect area,
                         const struct image *out)
{
    struct rect stored = stored_rect(drawing);
    struct rect part = rect_intersect(cover_of(stored, margin, align), area);
    if (rect_is_empty(stored) || rect_is_empty(part))
        return;
    struct image view =
        image_view(out, (struct rect){ part.x - area.x, part.y - area.y, part.width, part.height });
    draw(drawing, part.x - stored.x, part.y - stored.y, &view);
}

static void fill(const void *context, int y, const struct image *band)
{
    const struct composition *composition = context;
    struct rect area = { composition->area.x, composition->area.y + y, band->width, band->height };
    int margin = composition->padding / 2;
    int align = MAX(composition->align, 1);

    /* Clearing a band costs less than finding what no sprite covers. */
    for (int row = 0; row < band->height; row++) {
        uint8_t *texels = memset(image_at(band, 0, row), 0, (size_t)band->width * TEXEL);
        for (int x = 0; composition->background && x < band->width; x++)
            memcpy(texels + x * TEXEL, composition->background, TEXEL);
    }
    for (size_t i = 0; i < composition->count; i++) {
        const struct drawing *drawing = &composition->drawings[i];
        /* Nearly all miss the band, above or below: one comparison for both predicts well. */
        const struct image *image = drawing->image;
        int reach = area.height + 2 * margin + align + MAX(image->width, image->height);
        if ((unsigned)(area.y + area.height + margin - drawing->place.y) < (unsigned)reach)
            draw_clipped(drawing, margin, align, area, band);
    }
}

struct rows compose(const struct composition *composition)
{
    struct size size = { composition->area.width, composition->area.height };
    return (struct rows){ size, fill, composition };
}

struct rect compose_footprint(struct size page, int padding, int align, struct place place,
                              struct size size, struct rect changed)
{
    if (rect_is_empty(changed))
        return (struct rect){ 0 };
    if (place.rotated)
        changed = (struct rect){ size.height - changed.y - changed.height, changed.x,
                                 changed.height, changed.width };

    struct rect stored = place_rect(place, size);
    align = MAX(align, 1);
    struct rect cover = cover_of(stored, padding / 2, align);
    int left = MAX(changed.x > 0 ? place.x + changed.x : cover.x, 0) / align * align;
    int top = MAX(changed.y > 0 ? place.y + changed.y : cover.y, 0) / align * align;
    int right = changed.x + changed.width < stored.width ? place.x + changed.x + changed.width
                                                         : cover.x + cover.width;
    int bottom = changed.y + changed.height < stored.height ? place.y + changed.y + changed.height
                                                            : cover.y + cover.height;
    return (struct rect){ left, top, MIN(round_up(right, align), page.width) - left,
                          MIN(round_up(bottom, align), page.height) - top };
}
