#include "source/spine/region.h"

#include <math.h>
#include <string.h>

/* Its stored pixels within its whole picture, upright and y down. */
static struct rect box_of(const struct region *region)
{
    const int *numbers = region->numbers;
    return (struct rect){ numbers[REGION_LEFT],
                          numbers[REGION_WHOLE_HEIGHT] - numbers[REGION_BOTTOM] -
                              numbers[REGION_HEIGHT],
                          numbers[REGION_WIDTH], numbers[REGION_HEIGHT] };
}

static struct rect whole_of(const struct region *region)
{
    return (struct rect){ 0, 0, region->numbers[REGION_WHOLE_WIDTH],
                          region->numbers[REGION_WHOLE_HEIGHT] };
}

static bool is_nine_patch(const struct region *region)
{
    const int *split = &region->numbers[REGION_SPLIT];
    bool has_split = false;
    for (int side = 0; side < 4; side += 2) {
        if (MIN(split[side], split[side + 1]) < 0 ||
            split[side] + split[side + 1] > region->numbers[REGION_WIDTH + side / 2])
            return false;
        has_split |= split[side] || split[side + 1];
    }
    return has_split;
}

/* Runtimes place such a region by its share of the whole picture, so it is scaled as part of that.
 * Offsets that someone has set by hand may lead outside. */
static bool is_stripped(const struct region *region)
{
    struct rect box = box_of(region), whole = whole_of(region);
    return !rect_is_empty(box) && rect_contains(whole, box) && !rect_contains(box, whole) &&
           !is_nine_patch(region);
}

/* What there is does not vanish. A negative `pad` stands for none. */
static int scaled_length(int length, double factor)
{
    return length > 0 ? scaled_side(length, factor) : length;
}

struct region region_scaled(const struct region *region, const double factor[2])
{
    struct region scaled = *region;
    for (int axis = 0; axis < 2; axis++) {
        const int *from = region->numbers + axis;
        int *to = scaled.numbers + axis;
        to[REGION_WIDTH] = scaled_length(from[REGION_WIDTH], factor[axis]);
        to[REGION_WHOLE_WIDTH] = scaled_length(from[REGION_WHOLE_WIDTH], factor[axis]);
        to[REGION_LEFT] = (int)lround(from[REGION_LEFT] * factor[axis]);
        if (is_stripped(region)) {
            int64_t was = from[REGION_WHOLE_WIDTH], is = to[REGION_WHOLE_WIDTH];
            int64_t end = ((from[REGION_LEFT] + from[REGION_WIDTH]) * is + was - 1) / was;
            to[REGION_LEFT] = (int)(from[REGION_LEFT] * is / was);
            to[REGION_WIDTH] = (int)end - to[REGION_LEFT];
        }

        const int *old_split = &region->numbers[REGION_SPLIT + 2 * axis];
        int *split = &scaled.numbers[REGION_SPLIT + 2 * axis];
        int *pad = &scaled.numbers[REGION_PAD + 2 * axis];
        for (int side = 0; side < 2; side++) {
            split[side] = scaled_length(split[side], factor[axis]);
            pad[side] = scaled_length(pad[side], factor[axis]);
        }
        if (is_nine_patch(region)) {
            int ends = split[0] + split[1];
            bool has_middle = old_split[0] + old_split[1] < from[REGION_WIDTH];
            int side = has_middle ? MAX(to[REGION_WIDTH], ends + 1) : ends;
            to[REGION_WHOLE_WIDTH] += side - to[REGION_WIDTH];
            to[REGION_WIDTH] = side;
        }
    }
    return scaled;
}

int64_t region_cost(const struct region *region)
{
    struct rect read = is_stripped(region) ? whole_of(region) : box_of(region);
    return (int64_t)read.width * read.height;
}

/* The texel that holds an upright pixel. */
static uint8_t *texel_at(const struct image *stored, int degrees, int x, int y)
{
    int right = stored->width - 1, bottom = stored->height - 1;
    return degrees == 90    ? image_at(stored, y, bottom - x)
           : degrees == 180 ? image_at(stored, right - x, bottom - y)
           : degrees == 270 ? image_at(stored, right - y, x)
                            : image_at(stored, x, y);
}

enum direction { TO_UPRIGHT, TO_STORED };

static void turn(const struct image *stored, int degrees, struct image upright,
                 enum direction direction)
{
    for (int y = 0; y < upright.height; y++) {
        for (int x = 0; x < upright.width; x++) {
            uint8_t *texel = texel_at(stored, degrees, x, y), *pixel = image_at(&upright, x, y);
            memcpy(direction == TO_STORED ? texel : pixel, direction == TO_STORED ? pixel : texel,
                   4);
        }
    }
}

static struct rect patch_of(const struct region *region, int column, int row)
{
    const int *split = &region->numbers[REGION_SPLIT];
    struct size size = region_size(region);
    const int across[] = { 0, split[0], size.width - split[1], size.width };
    const int down[] = { 0, split[2], size.height - split[3], size.height };
    return (struct rect){ across[column], down[row], across[column + 1] - across[column],
                          down[row + 1] - down[row] };
}

/* Each is scaled alone, or a border's colour would be stretched across the middle. */
static bool draw_patches(const struct order *order, const struct region *from,
                         const struct image *source, const struct region *to,
                         const struct image *target, struct error *err)
{
    for (int i = 0; i < 9; i++) {
        struct rect patch = patch_of(from, i % 3, i / 3);
        if (rect_is_empty(patch))
            continue;
        struct image picture = image_view(source, patch);
        struct image scaled = image_view(target, patch_of(to, i % 3, i / 3));
        if (!order_draw(order, &picture, &scaled, err))
            return false;
    }
    return true;
}

/* Makes a clear picture for the region, and gives the part of that which is stored. */
static bool make_canvas(const struct region *region, bool has_whitespace, struct image *canvas,
                        struct image *stored, struct error *err)
{
    struct rect whole = whole_of(region);
    struct size size =
        has_whitespace ? (struct size){ whole.width, whole.height } : region_size(region);
    if (!image_create_blank(canvas, size, err))
        return false;
    *stored = has_whitespace ? image_view(canvas, box_of(region)) : *canvas;
    return true;
}

bool region_draw(const struct order *order, const struct region *from, const struct image *source,
                 const struct region *to, const struct image *target, struct error *err)
{
    int degrees = from->numbers[REGION_DEGREES];
    struct image picture = { 0 }, scaled = { 0 }, picture_box, scaled_box;
    bool ok = make_canvas(from, is_stripped(from), &picture, &picture_box, err) &&
              make_canvas(to, is_stripped(from), &scaled, &scaled_box, err);
    if (ok) {
        turn(source, degrees, picture_box, TO_UPRIGHT);
        ok = is_nine_patch(from) ? draw_patches(order, from, &picture, to, &scaled, err)
                                 : order_draw(order, &picture, &scaled, err);
    }
    if (ok)
        turn(target, degrees, scaled_box, TO_STORED);
    image_free(&picture);
    image_free(&scaled);
    return ok;
}
