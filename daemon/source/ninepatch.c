/* Android's .9.png: a picture inside a frame of one pixel, whose black runs say what stretches. */
#include <string.h>

#include "base/memory.h"
#include "image/decode.h"
#include "source/source.h"

enum mark { MARK_NONE, MARK_BLACK, MARK_INVALID };

/* The pixels of one side of the frame, without its corners. */
struct side {
    int x, y, length;
    bool runs_down;
};

static bool is_opaque(const uint8_t *pixel, uint8_t red, uint8_t green, uint8_t blue)
{
    return memcmp(pixel, (const uint8_t[]){ red, green, blue, 255 }, 4) == 0;
}

static enum mark mark_of(const uint8_t *pixel, bool is_frame_white)
{
    if (is_opaque(pixel, 0, 0, 0))
        return MARK_BLACK;
    bool is_layout_bound = is_opaque(pixel, 255, 0, 0);
    bool is_blank = pixel[3] == 0 || (is_frame_white && is_opaque(pixel, 255, 255, 255));
    return is_layout_bound || is_blank ? MARK_NONE : MARK_INVALID;
}

/* How far the outermost black pixels are from the ends. A side with none stretches as a whole. */
static bool read_side(const struct image *framed, struct side side, int insets[2],
                      struct error *err)
{
    bool is_frame_white = is_opaque(framed->pixels, 255, 255, 255);
    bool has_black = false;
    insets[0] = insets[1] = 0;
    for (int i = 0; i < side.length; i++) {
        int x = side.x + (side.runs_down ? 0 : i);
        int y = side.y + (side.runs_down ? i : 0);
        const uint8_t *pixel = image_at(framed, x, y);
        enum mark mark = mark_of(pixel, is_frame_white);
        if (mark == MARK_INVALID)
            return error_set(err, 0,
                             "the pixel at x=%d, y=%d is #%02x%02x%02x with alpha %d, but a "
                             "nine-patch's border must be transparent, opaque black or opaque red",
                             x, y, pixel[0], pixel[1], pixel[2], pixel[3]);
        if (mark == MARK_BLACK) {
            insets[0] = has_black ? insets[0] : i;
            insets[1] = side.length - 1 - i;
            has_black = true;
        }
    }
    return true;
}

static bool read_frame(const struct image *framed, struct facts *facts, struct error *err)
{
    struct size size = { framed->width - 2, framed->height - 2 };
    if (size.width < 1 || size.height < 1)
        return error_set(err, 0, "is %dx%d, but a nine-patch with its border is at least 3x3",
                         framed->width, framed->height);

    /* The last two mark where content goes, which is no part of a slice: they are only checked. */
    const struct side sides[] = { { 1, 0, size.width, false },
                                  { 0, 1, size.height, true },
                                  { 1, size.height + 1, size.width, false },
                                  { size.width + 1, 1, size.height, true } };
    int insets[ARRAY_LEN(sides)][2];
    for (size_t i = 0; i < ARRAY_LEN(sides); i++)
        if (!read_side(framed, sides[i], insets[i], err))
            return false;
    facts->size = size;
    facts->details = json_pack("{s{s[iiii]}}", "notes", "slice", insets[0][0], insets[1][0],
                               insets[0][1], insets[1][1]);
    return true;
}

static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    (void)path;
    struct image framed;
    if (!image_decode(bytes, &framed, err))
        return false;
    bool ok = read_frame(&framed, facts, err);
    image_free(&framed);
    return ok;
}

static bool render(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    struct image framed;
    if (!image_decode(input->bytes, &framed, err))
        return false;
    struct image picture =
        image_view(&framed, rect_grow((struct rect){ 0, 0, framed.width, framed.height }, -1));
    json_t *notes = json_object_get(input->facts->details, "notes");
    bool ok = products_add_picture(products, orders, count, &picture, notes, err);
    image_free(&framed);
    return ok;
}

const struct source_kind source_ninepatch = { .name = "nine-patch",
                                              .extensions = ".9.png",
                                              .yield = YIELDS_PICTURE,
                                              .inspect = inspect,
                                              .render = render };
