#include "codec/canvas.h"

#include <string.h>

/* Browsers show a frame of 10 ms or less for 100 ms, and files are made to look right in them. */
enum { LONGEST_UNSTATED = 10, USUAL_MILLISECONDS = 100 };

enum { MAX_FRAMES = 8192 };

bool animation_check_length(uint32_t frame_count, struct error *err)
{
    return frame_count <= MAX_FRAMES || error_set(err, 0, "has %u frames, and the limit is %d",
                                                  (unsigned)frame_count, MAX_FRAMES);
}

bool canvas_begin(struct canvas *canvas, struct size size, struct error *err)
{
    return image_create_blank(&canvas->image, size, err);
}

static void copy(const struct image *to, const struct image *from)
{
    for (int y = 0; y < to->height; y++)
        memcpy(image_at(to, 0, y), image_at(from, 0, y), (size_t)to->width * 4);
}

static void blend_pixel(uint8_t *under, const uint8_t *over)
{
    int over_weight = over[3] * 255, under_weight = under[3] * (255 - over[3]);
    int total = over_weight + under_weight;
    for (int i = 0; i < 3; i++)
        under[i] = (uint8_t)((over[i] * over_weight + under[i] * under_weight + total / 2) / total);
    under[3] = (uint8_t)((total + 127) / 255);
}

static void blend(const struct image *to, const struct image *from)
{
    for (int y = 0; y < to->height; y++) {
        for (int x = 0; x < to->width; x++) {
            const uint8_t *over = image_at(from, x, y);
            if (over[3] == 255)
                memcpy(image_at(to, x, y), over, 4);
            else if (over[3])
                blend_pixel(image_at(to, x, y), over);
        }
    }
}

/* As in browsers, clearing pays no heed to a file's background colour. */
static void dispose(struct canvas *canvas)
{
    if (rect_is_empty(canvas->last.place))
        return;
    struct image area = image_view(&canvas->image, canvas->last.place);
    switch (canvas->last.disposal) {
    case DISPOSAL_KEEP:
        break;
    case DISPOSAL_CLEAR:
        for (int y = 0; y < area.height; y++)
            memset(image_at(&area, 0, y), 0, (size_t)area.width * 4);
        break;
    case DISPOSAL_RESTORE:
        copy(&area, &canvas->covered);
        image_free(&canvas->covered);
        break;
    }
}

bool canvas_draw(struct canvas *canvas, struct canvas_patch patch, const struct image *pixels,
                 struct error *err)
{
    dispose(canvas);
    struct rect whole = { 0, 0, canvas->image.width, canvas->image.height };
    patch.place = rect_intersect(patch.place, whole);
    canvas->last = patch;
    if (rect_is_empty(patch.place))
        return true;

    struct image area = image_view(&canvas->image, patch.place);
    if (patch.disposal == DISPOSAL_RESTORE) {
        if (!image_create(&canvas->covered, (struct size){ area.width, area.height }, err))
            return false;
        copy(&canvas->covered, &area);
    }
    (patch.blends ? blend : copy)(&area, pixels);
    return true;
}

bool canvas_show(struct canvas *canvas, int milliseconds, struct error *err)
{
    const struct viewer *viewer = canvas->viewer;
    canvas->is_finished = !viewer;
    if (!viewer)
        return true;
    if (milliseconds <= LONGEST_UNSTATED)
        milliseconds = USUAL_MILLISECONDS;
    if (orientation_is_upright(canvas->orientation))
        return viewer->show(viewer->context, &canvas->image, milliseconds, err);

    struct image turned;
    if (!image_create(&turned, (struct size){ canvas->image.width, canvas->image.height }, err))
        return false;
    copy(&turned, &canvas->image);
    bool ok = orientation_apply(canvas->orientation, &turned, err) &&
              viewer->show(viewer->context, &turned, milliseconds, err);
    image_free(&turned);
    return ok;
}

void canvas_free(struct canvas *canvas)
{
    image_free(&canvas->image);
    image_free(&canvas->covered);
}

bool canvas_first_frame(const struct codec *codec, struct bytes file, bool converts,
                        struct image *image, struct error *err)
{
    struct canvas canvas = { .converts = converts };
    bool ok = codec->play(file, &canvas, err);
    *image = canvas.image;
    image_free(&canvas.covered);
    return ok;
}
