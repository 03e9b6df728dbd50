/* One frame's pixels, out of a sheet's texture. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "source/sheet/sheet.h"

/* Along one axis, in whole pixels. */
struct extent {
    int start, margin, full;
};

static struct extent extent_of(const struct sheet_frame *frame, int axis)
{
    int stored = (int)(axis ? frame->height : frame->width);
    int full = MAX((int)frame->full[axis], 1);
    int start = (int)floor(frame->corner[axis] + 0.5);
    int margin = MAX(MAX(-start, start + stored - full), 0);
    return (struct extent){ start + margin, margin, full + 2 * margin };
}

struct size sheet_frame_size(const struct sheet_frame *frame)
{
    return (struct size){ extent_of(frame, 0).full, extent_of(frame, 1).full };
}

static void copy_upright(const struct image *slot, bool is_rotated, const struct image *to)
{
    for (int y = 0; y < to->height; y++) {
        if (!is_rotated)
            memcpy(image_at(to, 0, y), image_at(slot, 0, y), (size_t)to->width * 4);
        for (int x = 0; is_rotated && x < to->width; x++)
            memcpy(image_at(to, x, y), image_at(slot, to->height - 1 - y, x), 4);
    }
}

struct point {
    double x, y;
};

static int clamped(double number, int most)
{
    return (int)fmin(fmax(number, 0), most);
}

/* In each row, adds 1 at the first pixel whose centre is covered and -1 after the last. */
static void mark_triangle(const struct point p[3], struct size size, int *steps)
{
    int top = clamped(ceil(fmin(fmin(p[0].y, p[1].y), p[2].y) - 0.5), size.height);
    int bottom = clamped(floor(fmax(fmax(p[0].y, p[1].y), p[2].y) + 0.5), size.height);
    for (int y = top; y < bottom; y++) {
        double centre = y + 0.5, left = INFINITY, right = -INFINITY;
        for (int i = 0; i < 3; i++) {
            struct point a = p[i], b = p[(i + 1) % 3];
            if ((a.y <= centre) == (b.y <= centre))
                continue;
            double x = a.x + (centre - a.y) * (b.x - a.x) / (b.y - a.y);
            left = fmin(left, x);
            right = fmax(right, x);
        }
        int first = clamped(ceil(left - 0.5), size.width);
        int end = clamped(floor(right + 0.5), size.width);
        if (first < end) {
            steps[(size_t)y * (size.width + 1) + first]++;
            steps[(size_t)y * (size.width + 1) + end]--;
        }
    }
}

/* Polygons nest, so a frame's rectangle may hold parts of its neighbours. */
static bool mask(const struct sheet_frame *frame, const struct image *picture, struct error *err)
{
    struct size size = { picture->width, picture->height };
    int *steps = calloc((size_t)(size.width + 1) * size.height, sizeof *steps);
    if (!steps)
        return error_set(err, ENOMEM, "cannot mask the frame \"%s\"", frame->name);
    struct point corners[3];
    for (size_t i = 0; i < json_array_size(frame->triangles); i++) {
        size_t at = 2 * (size_t)json_number_value(json_array_get(frame->triangles, i));
        corners[i % 3] = (struct point){
            json_number_value(json_array_get(frame->vertices, at)) + extent_of(frame, 0).margin,
            json_number_value(json_array_get(frame->vertices, at + 1)) + extent_of(frame, 1).margin
        };
        if (i % 3 == 2)
            mark_triangle(corners, size, steps);
    }
    for (int y = 0; y < size.height; y++) {
        for (int x = 0, cover = 0; x < size.width; x++) {
            cover += steps[(size_t)y * (size.width + 1) + x];
            if (!cover)
                memset(image_at(picture, x, y), 0, 4);
        }
    }
    free(steps);
    return true;
}

static struct rect stored_rect(const struct sheet_frame *frame)
{
    return (struct rect){ extent_of(frame, 0).start, extent_of(frame, 1).start, (int)frame->width,
                          (int)frame->height };
}

json_t *sheet_frame_polygon(const struct sheet_frame *frame)
{
    json_t *vertices = json_array();
    for (size_t i = 0; i < json_array_size(frame->vertices); i++)
        json_array_append_new(vertices,
                              json_real(json_number_value(json_array_get(frame->vertices, i)) +
                                        extent_of(frame, (int)(i % 2)).margin));
    struct rect rect = stored_rect(frame);
    return json_pack("{so sO s[iiii]}", "vertices", vertices, "triangles", frame->triangles, "rect",
                     rect.x, rect.y, rect.width, rect.height);
}

bool sheet_frame_cut(const struct sheet_frame *frame, const struct image *texture,
                     bool is_premultiplied, struct image *picture, struct error *err)
{
    struct rect kept = stored_rect(frame);
    struct rect slot = { (int)frame->x, (int)frame->y, frame->is_rotated ? kept.height : kept.width,
                         frame->is_rotated ? kept.width : kept.height };
    if (!rect_contains((struct rect){ 0, 0, texture->width, texture->height }, slot))
        return error_set(err, 0, "the frame \"%s\" reaches outside its texture, which is %dx%d",
                         frame->name, texture->width, texture->height);
    if (!image_create_blank(picture, sheet_frame_size(frame), err))
        return false;
    if (rect_is_empty(kept))
        return true;

    struct image from = image_view(texture, slot), to = image_view(picture, kept);
    copy_upright(&from, frame->is_rotated, &to);
    if (is_premultiplied)
        image_unpremultiply(&to);
    if (json_array_size(frame->triangles) == 0 || mask(frame, picture, err))
        return true;
    image_free(picture);
    return false;
}
