/* Android's .9.png: a picture inside a frame of one pixel, whose black runs say what stretches
 * (top and left) and where content goes (bottom and right). */
#include <string.h>

#include "codec/decode.h"
#include "source/source.h"

enum mark { MARK_NONE, MARK_BLACK, MARK_INVALID };
enum { TOP, LEFT, BOTTOM, RIGHT, SIDES };
enum { FAINT = 16 }; /* A difference in a channel that an artist may not notice. */

/* The pixels of one side of the frame, without its corners. */
struct side {
    int x, y, length;
    bool runs_down;
};

/* What is on one side. */
struct run {
    bool has_black;
    int insets[2];          /* From the ends to the outermost black pixels; 0 if it has none. */
    const uint8_t *invalid; /* The first such pixel, or NULL. */
    int dark_count,
        art_count; /* Pixels that look like markers, and that look like anything else. */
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

static const uint8_t *pixel_of(const struct image *framed, struct side side, int i)
{
    return image_at(framed, side.x + (side.runs_down ? 0 : i), side.y + (side.runs_down ? i : 0));
}

static struct run read_side(const struct image *framed, struct side side)
{
    bool is_frame_white = is_opaque(framed->pixels, 255, 255, 255);
    struct run run = { 0 };
    for (int i = 0; i < side.length; i++) {
        const uint8_t *pixel = pixel_of(framed, side, i);
        enum mark mark = mark_of(pixel, is_frame_white);
        if (mark == MARK_BLACK) {
            run.insets[0] = run.has_black ? run.insets[0] : i;
            run.insets[1] = side.length - 1 - i;
            run.has_black = true;
        } else if (mark == MARK_INVALID && !run.invalid) {
            run.invalid = pixel;
        }
        if ((pixel[0] | pixel[1] | pixel[2]) < FAINT && pixel[3] > 255 - FAINT)
            run.dark_count++;
        else if (mark == MARK_INVALID && pixel[3] >= FAINT)
            run.art_count++;
    }
    return run;
}

static bool fills_its_corners(const struct image *framed)
{
    for (int i = 0; i < 4; i++) {
        const uint8_t *pixel =
            image_at(framed, i % 2 * (framed->width - 1), i / 2 * (framed->height - 1));
        if (pixel[3] < FAINT || is_opaque(pixel, 255, 255, 255))
            return false;
    }
    return true;
}

/* Whether a border with invalid pixels is one of markers all the same, and not the edge of art. */
static bool is_spoilt(const struct run runs[SIDES])
{
    int balance = 0;
    for (int i = 0; i < SIDES; i++)
        balance += runs[i].dark_count - runs[i].art_count;
    return runs[TOP].dark_count && runs[LEFT].dark_count && balance > 0;
}

static bool refuse_pixel(const struct image *framed, const uint8_t *pixel, struct error *err)
{
    size_t at = pixel - framed->pixels;
    return error_set(err, 0,
                     "the pixel at x=%zu, y=%zu is #%02x%02x%02x with alpha %d, but a "
                     "nine-patch's border must be transparent, opaque black or opaque red",
                     at % framed->stride / 4, at / framed->stride, pixel[0], pixel[1], pixel[2],
                     pixel[3]);
}

static json_t *insets_of(const struct run *across, const struct run *down)
{
    return json_pack("[iiii]", across->insets[0], down->insets[0], across->insets[1],
                     down->insets[1]);
}

static json_t *notes_of(const struct run runs[SIDES])
{
    json_t *notes = json_pack("{so}", "slice", insets_of(&runs[TOP], &runs[LEFT]));
    /* Where only one of the two is marked, content goes in what stretches, as on Android. */
    if (runs[BOTTOM].has_black || runs[RIGHT].has_black)
        json_object_set_new(notes, "content",
                            insets_of(&runs[runs[BOTTOM].has_black ? BOTTOM : TOP],
                                      &runs[runs[RIGHT].has_black ? RIGHT : LEFT]));
    return notes;
}

/* Leaves the facts of a picture without markers as they are: it may be a sequence's ninth. */
static bool read_frame(const struct image *framed, struct facts *facts, struct error *err)
{
    struct size size = { framed->width - 2, framed->height - 2 };
    if (size.width < 1 || size.height < 1 || fills_its_corners(framed))
        return true;

    const struct side sides[SIDES] = { [TOP] = { 1, 0, size.width, false },
                                       [LEFT] = { 0, 1, size.height, true },
                                       [BOTTOM] = { 1, size.height + 1, size.width, false },
                                       [RIGHT] = { size.width + 1, 1, size.height, true } };
    struct run runs[SIDES];
    const uint8_t *invalid = NULL;
    bool has_black = false;
    for (int i = 0; i < SIDES; i++) {
        runs[i] = read_side(framed, sides[i]);
        invalid = invalid ? invalid : runs[i].invalid;
        has_black |= runs[i].has_black;
    }
    if (invalid)
        return !is_spoilt(runs) || refuse_pixel(framed, invalid, err);
    if (has_black) {
        facts->kind = &source_ninepatch;
        facts->size = size;
        facts->details = facts->details ? facts->details : json_object();
        json_object_set_new(facts->details, "notes", notes_of(runs));
    }
    return true;
}

static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    if (!source_png.inspect(path, bytes, facts, err))
        return false;
    if (facts->kind != &source_png)
        return true;
    struct image framed;
    if (!image_decode_as_seen(bytes, true, &framed, err))
        return false;
    bool ok = read_frame(&framed, facts, err);
    image_free(&framed);
    return ok;
}

static bool render(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    struct image framed;
    if (!image_decode_as_seen(input->bytes, input->keeps_colours, &framed, err))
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
                                              .is_picture = true,
                                              .inspect = inspect,
                                              .render = render };
