#include "source/krita/spaces.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"

static const struct krita_space spaces[] = {
    { "RGBA", KRITA_RGB, 1, false },     { "RGBA16", KRITA_RGB, 2, false },
    { "RGBAF16", KRITA_RGB, 2, true },   { "RGBAF32", KRITA_RGB, 4, true },
    { "GRAYA", KRITA_GREY, 1, false },   { "GRAYAU16", KRITA_GREY, 2, false },
    { "GRAYAF16", KRITA_GREY, 2, true }, { "GRAYAF32", KRITA_GREY, 4, true },
    { "CMYK", KRITA_INKS, 1, false },    { "CMYKAU16", KRITA_INKS, 2, false },
};

const struct krita_space *krita_space_named(const char *name)
{
    for (size_t i = 0; i < ARRAY_LEN(spaces); i++)
        if (strcmp(name, spaces[i].name) == 0)
            return &spaces[i];
    return NULL;
}

/* Alpha follows them. */
static int colour_count(const struct krita_space *space)
{
    static const int counts[] = { [KRITA_RGB] = 3, [KRITA_GREY] = 1, [KRITA_INKS] = 4 };
    return counts[space->model];
}

size_t krita_pixel_size(const struct krita_space *space)
{
    return (size_t)(colour_count(space) + 1) * space->sample_size;
}

static float float_of(uint32_t bits, int size)
{
    /* A half's exponent and fraction, put in a float's places, are off by a constant factor. */
    if (size == 2)
        bits = (bits & 0x8000) << 16 | (bits & 0x7fff) << 13;
    float number;
    memcpy(&number, &bits, sizeof number);
    return size == 2 ? number * 0x1p112F : number;
}

/* From 0 to 65535. */
static unsigned sample_at(const struct krita_space *space, const uint8_t *pixel, int index)
{
    int size = space->sample_size;
    uint32_t bits = (uint32_t)little_endian(pixel + index * size, size);
    if (!space->is_float)
        return size == 1 ? bits * 257 : bits;
    float number = float_of(bits, size);
    return number >= 1 ? UINT16_MAX : number > 0 ? (unsigned)(number * UINT16_MAX + 0.5F) : 0;
}

static uint8_t narrowed(unsigned sample)
{
    return (uint8_t)((sample + 128) / 257);
}

bool krita_is_transparent(const struct krita_space *space, const uint8_t *pixel)
{
    return sample_at(space, pixel, colour_count(space)) == 0;
}

static bool is_deep(const struct krita_space *space)
{
    return space->sample_size > 1 && space->model != KRITA_INKS;
}

struct colour_space krita_colours(const struct krita_space *space, struct bytes profile)
{
    static const enum colour_samples samples[][2] = {
        [KRITA_RGB] = { SAMPLES_RGBA, SAMPLES_RGBA_16 },
        [KRITA_GREY] = { SAMPLES_GREY, SAMPLES_GREY_16 },
        [KRITA_INKS] = { SAMPLES_INKS, SAMPLES_INKS },
    };
    return (struct colour_space){ .profile = profile,
                                  .samples = samples[space->model][is_deep(space)] };
}

/* Which stored sample each of the four of image/colour.h is. Whole numbers have blue first. */
static const int *order_of(const struct krita_space *space)
{
    static const int as_stored[] = { 0, 1, 2, 3 }, blue_first[] = { 2, 1, 0, 3 };
    static const int grey[] = { 0, 0, 0, 1 };
    if (space->model == KRITA_GREY)
        return grey;
    return space->model == KRITA_RGB && !space->is_float ? blue_first : as_stored;
}

static void gather(const struct krita_space *space, const uint8_t *in, int count, uint8_t *out)
{
    const int *order = order_of(space);
    size_t step = krita_pixel_size(space);
    for (int x = 0; x < count; x++, in += step)
        for (int c = 0; c < 4; c++)
            *out++ =
                space->sample_size == 1 ? in[order[c]] : narrowed(sample_at(space, in, order[c]));
}

static void gather_deep(const struct krita_space *space, const uint8_t *in, int count, uint8_t *out)
{
    const int *order = order_of(space);
    size_t step = krita_pixel_size(space);
    for (int i = 0; i < 4 * count; i++) {
        unsigned sample = sample_at(space, in + i / 4 * step, order[i % 4]);
        *out++ = (uint8_t)(sample >> 8);
        *out++ = (uint8_t)sample;
    }
}

void krita_convert(const struct krita_space *space, const struct colour_space *colours,
                   const uint8_t *pixels, size_t stride, const struct image *into)
{
    assert(into->width * into->height <= KRITA_TILE_AREA);
    uint8_t deep[KRITA_TILE_AREA * 8];
    bool stays_deep = colours && is_deep(space);
    for (int y = 0; y < into->height; y++) {
        if (stays_deep)
            gather_deep(space, pixels + y * stride, into->width, deep + y * into->width * 8);
        else
            gather(space, pixels + y * stride, into->width, image_at(into, 0, y));
    }
    if (colours)
        colour_convert(colours, stays_deep ? deep : NULL, into);
    /* Black had the place of alpha. */
    size_t step = krita_pixel_size(space);
    for (int y = 0; space->model == KRITA_INKS && y < into->height; y++)
        for (int x = 0; x < into->width; x++)
            image_at(into, x, y)[3] = narrowed(sample_at(space, pixels + y * stride + x * step, 4));
}
