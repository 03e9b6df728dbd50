#include "image/redraw.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "image/axis.h"
#include "image/bleed.h"
#include "image/resample.h"

/* Rows of the untrimmed result, and of the source. */
struct reach {
    struct span replaced; /* May differ from before. */
    struct span scaled;   /* Those, and the ones that bleed into them. */
    struct span read;
};

/* Pixels whose corner is at (x, y) of the untrimmed result. */
struct placed {
    const struct image *image;
    int x, y;
};

bool redraw_is_possible(const struct sprite_spec *spec)
{
    return !spec->wrap && !(spec->trim && spec->trim_threshold);
}

static struct span widened(struct span span, int margin, int end)
{
    return (struct span){ MAX(span.start - margin, 0), MIN(span.end + margin, end) };
}

static struct reach reach_of(struct size source, const struct sprite_spec *spec,
                             struct strip changed)
{
    int height = spec->size.height;
    struct span rows = { changed.y, changed.y + changed.height };
    struct axis down;
    axis_create(&down, spec->filter, source.height, height);
    struct reach reach;
    reach.replaced = widened(axis_outputs(&down, rows), BLEED_RADIUS, height);
    reach.scaled = widened(reach.replaced, BLEED_RADIUS, height);
    reach.read = span_union(rows, widened(axis_inputs(&down, reach.scaled), 0, source.height));
    axis_free(&down);
    return reach;
}

struct strip redraw_inputs(struct size source, const struct sprite_spec *spec, struct strip changed)
{
    struct span read = reach_of(source, spec, changed).read;
    return (struct strip){ read.start, read.end - read.start };
}

static struct rect rect_of_rows(struct span rows, int width)
{
    return (struct rect){ 0, rows.start, width, rows.end - rows.start };
}

static struct rect bounds_of(struct placed pixels)
{
    return (struct rect){ pixels.x, pixels.y, pixels.image->width, pixels.image->height };
}

static struct image view_of(struct placed pixels, struct rect part)
{
    part.x -= pixels.x;
    part.y -= pixels.y;
    return image_view(pixels.image, part);
}

/* Scales the source as if it were blank outside `rows`. The caller frees the result's image. */
static bool scale_rows(const struct image *source, struct span rows, struct scaled *result,
                       struct error *err)
{
    const struct kernels *kernels = kernels_for_this_cpu();
    struct image view = image_view(source, rect_of_rows(rows, source->width));
    struct visible part;
    visible_find(kernels, &view, result->spec->data, &part);
    struct visible whole = { source, part.box, xcalloc(source->height + 1, sizeof *whole.rows) };
    whole.box.y += rows.start;
    memcpy(whole.rows + rows.start, part.rows, view.height * sizeof *part.rows);
    bool ok = resample(kernels, &whole, result, 1, err);
    visible_free(&whole);
    visible_free(&part);
    return ok;
}

/* Grows the box to hold all that shows of the pixels within `part`. */
static void include_visible(struct rect *box, struct placed pixels, struct rect part, bool data)
{
    part = rect_intersect(part, bounds_of(pixels));
    if (rect_is_empty(part))
        return;
    struct image view = view_of(pixels, part);
    struct visible visible;
    visible_find(kernels_for_this_cpu(), &view, data, &visible);
    struct rect found = { part.x + visible.box.x, part.y + visible.box.y, visible.box.width,
                          visible.box.height };
    visible_free(&visible);
    if (!rect_is_empty(found))
        *box = rect_around(*box, found);
}

/* Sets all of `to` that lies within `part`, to zero where `from` has nothing. */
static void copy_part(struct placed from, struct placed to, struct rect part)
{
    part = rect_intersect(part, bounds_of(to));
    if (rect_is_empty(part))
        return;
    struct rect common = rect_intersect(part, bounds_of(from));
    struct image out = view_of(to, part);
    for (int y = 0; !rect_contains(common, part) && y < part.height; y++)
        memset(image_at(&out, 0, y), 0, (size_t)part.width * 4);
    if (rect_is_empty(common))
        return;
    struct image in = view_of(from, common);
    out = view_of(to, common);
    for (int y = 0; y < common.height; y++)
        memcpy(image_at(&out, 0, y), image_at(&in, 0, y), (size_t)common.width * 4);
}

/* Bleeds or premultiplies the fresh pixels within `part`, and puts them in `to`. */
static bool finish_part(const struct sprite_spec *spec, struct placed fresh, struct placed to,
                        struct rect part, struct error *err)
{
    part = rect_intersect(part, bounds_of(to));
    if (rect_is_empty(part))
        return true;
    struct sprite_spec unscaled = { .size = { part.width, part.height },
                                    .premultiply = spec->premultiply,
                                    .data = spec->data,
                                    .pixels_only = true };
    struct image image;
    if (!image_create(&image, unscaled.size, err))
        return false;
    copy_part(fresh, (struct placed){ &image, part.x, part.y }, part);
    struct sprite finished;
    if (!sprite_make_taking(&image, &unscaled, &finished, err))
        return false;
    copy_part((struct placed){ &finished.image, part.x, part.y }, to, part);
    image_free(&finished.image);
    return true;
}

/* A sprite that already has an image of the right size is made in that. */
static bool splice(const struct sprite_spec *spec, struct reach reach, struct placed fresh,
                   struct placed old, struct sprite *sprite, struct error *err)
{
    int width = spec->size.width;
    struct rect above = rect_of_rows((struct span){ 0, reach.replaced.start }, width);
    struct rect below = rect_of_rows((struct span){ reach.replaced.end, spec->size.height }, width);
    struct rect box = { 0, 0, width, spec->size.height };
    if (spec->trim) {
        box = (struct rect){ 0 };
        include_visible(&box, old, above, spec->data);
        include_visible(&box, fresh, rect_of_rows(reach.replaced, width), spec->data);
        include_visible(&box, old, below, spec->data);
    }
    sprite->x = box.x;
    sprite->y = box.y;
    struct placed new = { &sprite->image, box.x, box.y };
    if ((!sprite->image.pixels &&
         !image_create(&sprite->image, (struct size){ box.width, box.height }, err)) ||
        !finish_part(spec, fresh, new, rect_of_rows(reach.scaled, width), err))
        return false;
    copy_part(old, new, above);
    copy_part(old, new, below);

    /* Bleeding ends at the box, so in another box it differs all along the edges. */
    bool is_same_box = rect_contains(box, bounds_of(old)) && rect_contains(bounds_of(old), box);
    return is_same_box || rect_is_empty(box) || spec->data || spec->premultiply ||
           bleed_copy(kernels_for_this_cpu(), new.image, new.image, false, false, err);
}

bool sprite_redraw(struct image *source, bool may_take, const struct sprite_spec *spec,
                   struct strip changed, const struct sprite *earlier, struct sprite *sprite,
                   struct error *err)
{
    assert(redraw_is_possible(spec));
    struct size size = { source->width, source->height };
    struct reach reach = reach_of(size, spec, changed);
    struct scaled scaled = { .spec = spec };
    *sprite = (struct sprite){ 0 };
    bool is_scaled = !size_equal(size, spec->size);
    bool ok = !is_scaled || scale_rows(source, reach.read, &scaled, err);
    struct image unscaled = *source;
    struct placed fresh = { is_scaled ? &scaled.image : &unscaled, scaled.x, scaled.y };
    if (may_take && !is_scaled && !spec->trim) {
        sprite->image = *source;
        *source = (struct image){ 0 };
    }
    ok = ok && splice(spec, reach, fresh,
                      (struct placed){ &earlier->image, earlier->x, earlier->y }, sprite, err);
    image_free(&scaled.image);
    if (ok)
        sprite_describe(sprite, spec);
    else
        image_free(&sprite->image);
    return ok;
}
