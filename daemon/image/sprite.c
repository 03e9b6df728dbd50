#include "image/sprite.h"

#include <stdlib.h>

#include "base/memory.h"
#include "image/bleed.h"
#include "image/resample.h"

/* Of the stored values, as a GPU that blends without decoding sRGB expects. */
static void premultiply_row(uint8_t *out, const uint8_t *in, int count)
{
    for (int x = 0; x < count; x++, in += 4, out += 4) {
        /* Two channels to a multiplication, each divided by 255 and rounded. */
        uint32_t pixel = pixel_load(in) | ALPHA_BITS;
        uint32_t even = (pixel & 0xff00ff) * in[3] + 0x800080;
        uint32_t odd = (pixel >> 8 & 0xff00ff) * in[3] + 0x800080;
        even = (even + (even >> 8 & 0xff00ff)) >> 8 & 0xff00ff;
        odd = (odd + (odd >> 8 & 0xff00ff)) & 0xff00ff00;
        pixel_store(out, even | odd);
    }
}

/* Puts `from` in the part `place` of a sprite whose other pixels are zero. */
static bool draw(const struct kernels *kernels, const struct sprite_spec *spec,
                 const struct image *from, const struct image *image, struct rect place,
                 struct error *err)
{
    bool bleeds = !spec->data && !spec->premultiply;
    bool fills = place.width == image->width && place.height == image->height;
    if (!fills)
        memset(image->pixels, 0, image->stride * image->height);
    for (int y = 0; y < place.height && !(bleeds && fills); y++) {
        uint8_t *out = image_at(image, place.x, place.y + y);
        if (bleeds || spec->data)
            memcpy(out, image_at(from, 0, y), (size_t)place.width * 4);
        else
            premultiply_row(out, image_at(from, 0, y), place.width);
    }
    return !bleeds || bleed_copy(kernels, fills ? from : image, image,
                                 spec->wrap && image->width == spec->size.width,
                                 spec->wrap && image->height == spec->size.height, err);
}

void sprite_describe(struct sprite *sprite, const struct sprite_spec *spec)
{
    if (spec->pixels_only)
        return;
    const struct image *image = &sprite->image;
    sprite->digest = digest_of(image->pixels, image->stride * image->height);
    digest_mix_number(&sprite->digest, image->width);
    sprite->is_opaque = image_is_opaque(image);
}

/* Makes a sprite of pixels at their final scale, whose corner is at (x, y) of the untrimmed size.
 */
static bool finish(const struct kernels *kernels, const struct sprite_spec *spec,
                   const struct visible *pixels, int x, int y, struct sprite *sprite,
                   struct error *err)
{
    struct rect place = pixels->box;
    struct rect stored = { x + place.x, y + place.y, place.width, place.height };
    if (!rect_is_empty(stored))
        stored = rect_around(stored, spec->kept);
    struct size size = spec->trim ? (struct size){ stored.width, stored.height } : spec->size;
    if (!image_create(&sprite->image, size, err))
        return false;
    const struct image *image = &sprite->image;

    if (!rect_is_empty(place)) {
        struct image from = image_view(pixels->image, place);
        sprite->x = spec->trim ? stored.x : 0;
        sprite->y = spec->trim ? stored.y : 0;
        place.x += x - sprite->x;
        place.y += y - sprite->y;
        if (!draw(kernels, spec, &from, image, place, err))
            return false;
    } else if (image->pixels) {
        memset(image->pixels, 0, image->stride * image->height);
    }
    sprite_describe(sprite, spec);
    return true;
}

static bool finish_scaled(const struct kernels *kernels, const struct scaled *scaled,
                          struct sprite *sprite, struct error *err)
{
    struct visible visible;
    visible_find(kernels, &scaled->image, scaled->spec->data, &visible);
    bool ok = finish(kernels, scaled->spec, &visible, scaled->x, scaled->y, sprite, err);
    visible_free(&visible);
    return ok;
}

static int threshold_of(const struct sprite_spec *spec)
{
    return spec->trim ? spec->trim_threshold : 0;
}

static bool copy_without_faint_margins(const struct image *source, struct rect drawn, int threshold,
                                       struct image *copy, struct error *err)
{
    int left = source->width, right = 0, top = source->height, bottom = 0;
    for (int y = drawn.y; y < drawn.y + drawn.height; y++) {
        const uint8_t *row = image_at(source, 0, y);
        for (int x = drawn.x; x < drawn.x + drawn.width; x++) {
            if (row[4 * x + 3] < threshold)
                continue;
            left = MIN(left, x);
            right = MAX(right, x + 1);
            top = MIN(top, y);
            bottom = y + 1;
        }
    }
    if (!image_create_blank(copy, (struct size){ source->width, source->height }, err))
        return false;
    for (int y = top; y < bottom; y++)
        memcpy(image_at(copy, left, y), image_at(source, left, y), (size_t)(right - left) * 4);
    return true;
}

static bool share_work(const struct sprite_spec *a, const struct sprite_spec *b)
{
    return a->wrap == b->wrap && a->data == b->data && threshold_of(a) == threshold_of(b);
}

/* Makes the sprites of all the specs that share work with the first. */
static bool make_group(const struct kernels *kernels, const struct image *source,
                       const struct sprite_spec *specs, size_t count, struct sprite *sprites,
                       struct error *err)
{
    struct rect whole = { 0, 0, source->width, source->height };
    struct rect drawn = rect_is_empty(specs->drawn) ? whole : specs->drawn;
    struct image cleared = { 0 };
    if (threshold_of(specs)) {
        if (!copy_without_faint_margins(source, drawn, threshold_of(specs), &cleared, err))
            return false;
        source = &cleared;
    }
    struct visible visible;
    visible_find_in(kernels, source, drawn, specs->data, &visible);
    struct scaled *scaled = xcalloc(count, sizeof *scaled);
    size_t scaled_count = 0;

    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        if (!share_work(specs, &specs[i]))
            continue;
        if (size_equal(specs[i].size, (struct size){ source->width, source->height }))
            ok = finish(kernels, &specs[i], &visible, 0, 0, &sprites[i], err);
        else
            scaled[scaled_count++].spec = &specs[i];
    }
    ok = ok && resample(kernels, &visible, scaled, scaled_count, err);
    for (size_t i = 0; i < scaled_count; i++) {
        ok = ok && finish_scaled(kernels, &scaled[i], &sprites[scaled[i].spec - specs], err);
        image_free(&scaled[i].image);
    }
    free(scaled);
    visible_free(&visible);
    image_free(&cleared);
    return ok;
}

static bool check_spec(const struct sprite_spec *spec, struct error *err)
{
    if (spec->size.width < 1 || spec->size.height < 1)
        return error_set(err, 0, "cannot scale to %dx%d pixels", spec->size.width,
                         spec->size.height);
    return image_check_size(spec->size.width, spec->size.height, err);
}

bool sprites_make_with(const struct kernels *kernels, const struct image *source,
                       const struct sprite_spec *specs, size_t count, struct sprite *sprites,
                       struct error *err)
{
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        sprites[i] = (struct sprite){ 0 };
        ok = ok && check_spec(&specs[i], err);
    }
    for (size_t i = 0; ok && i < count; i++) {
        size_t leader = 0;
        while (!share_work(&specs[leader], &specs[i]))
            leader++;
        if (leader == i)
            ok = make_group(kernels, source, specs + i, count - i, sprites + i, err);
    }
    for (size_t i = 0; !ok && i < count; i++)
        image_free(&sprites[i].image);
    return ok;
}

bool sprites_make(const struct image *source, const struct sprite_spec *specs, size_t count,
                  struct sprite *sprites, struct error *err)
{
    return sprites_make_with(kernels_for_this_cpu(), source, specs, count, sprites, err);
}

bool sprite_make_taking(struct image *source, const struct sprite_spec *spec, struct sprite *sprite,
                        struct error *err)
{
    bool ok;
    if (spec->trim || spec->premultiply ||
        !size_equal(spec->size, (struct size){ source->width, source->height })) {
        ok = sprites_make(source, spec, 1, sprite, err);
    } else if ((ok = spec->data || image_is_opaque(source) ||
                     bleed_copy(kernels_for_this_cpu(), source, source, spec->wrap, spec->wrap,
                                err))) {
        *sprite = (struct sprite){ .image = *source };
        sprite_describe(sprite, spec);
        *source = (struct image){ 0 };
    }
    image_free(source);
    return ok;
}
