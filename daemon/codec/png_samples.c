#include "codec/png_samples.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "codec/bands.h"

enum { RUN = 8 }; /* So many pixels are compared with the one before them at once. */

bool png_samples_open(struct png_samples *samples, struct rows rows, struct error *err)
{
    *samples = (struct png_samples){ .size = rows.size, .colour = PNG_RGBA, .rows = rows };
    if (!bands_check_size(rows.size, err))
        return false;
    /* With the row above it, for the filters. */
    int height = MIN(bands_height(rows.size) + 1, rows.size.height);
    return image_create(&samples->band, (struct size){ rows.size.width, height }, err);
}

static void add_colour(struct png_palette *palette, const uint8_t *rgba)
{
    assert(palette->count < PALETTE_MAX_COLOURS);
    memcpy(palette->colours[palette->count], rgba, 3);
    palette->alphas[palette->count++] = rgba[3];
}

void png_samples_of_indexed(struct png_samples *samples, const struct indexed_image *image)
{
    *samples = (struct png_samples){ image->size, PNG_INDEXED, .indices = image->indices };
    for (int i = 0; i < image->colour_count; i++)
        add_colour(&samples->palette, image->colours + 4 * i);
}

void png_samples_close(struct png_samples *samples)
{
    image_free(&samples->band);
}

/* Adds the colour if it is new. Negative if there is no room for it. */
static inline int index_of(struct png_palette *palette, const uint8_t *rgba)
{
    uint32_t pixel = pixel_load(rgba);
    size_t slot = pixel * 0x9e3779b1U >> (32 - PALETTE_SLOT_BITS);
    while (palette->slots[slot].number && palette->slots[slot].pixel != pixel)
        slot = (slot + 1) % ARRAY_LEN(palette->slots);
    if (!palette->slots[slot].number && palette->count < PALETTE_MAX_COLOURS) {
        add_colour(palette, rgba);
        palette->slots[slot].pixel = pixel;
        palette->slots[slot].number = palette->count;
    }
    return palette->slots[slot].number - 1;
}

/* In place. False if the palette overflows. */
static bool index_row(struct png_palette *palette, uint8_t *row, int width)
{
    int index = 0;
    for (int x = 0; x < width; x += RUN) {
        if (x > 0 && x + RUN <= width && memcmp(row + 4 * x, row + 4 * (x - 1), 4 * RUN) == 0) {
            memset(row + x, index, RUN);
            continue;
        }
        for (int i = x; i < MIN(x + RUN, width); i++) {
            index = index_of(palette, row + 4 * i);
            if (index < 0)
                return false;
            row[i] = index;
        }
    }
    return true;
}

/* In place. */
static void drop_alpha(uint8_t *row, int width)
{
    for (int x = 0; x < width; x++)
        pixel_store(row + 3 * x, pixel_load(row + 4 * x));
}

/* As much as fits of the rows from `top` up to `end`. */
static struct image fill_band(const struct png_samples *samples, int top, int end)
{
    struct image band = samples->band;
    band.height = MIN(band.height, end - top);
    samples->rows.fill(samples->rows.context, top, &band);
    return band;
}

void png_samples_narrow(struct png_samples *samples)
{
    bool fits = true, is_opaque = true;
    for (int top = 0; top < samples->size.height && (fits || is_opaque);) {
        struct image band = fill_band(samples, top, samples->size.height);
        is_opaque = is_opaque && image_is_opaque(&band);
        for (int y = 0; fits && y < band.height; y++)
            fits = index_row(&samples->palette, image_at(&band, 0, y), band.width);
        top += band.height;
    }
    samples->colour = fits ? PNG_INDEXED : is_opaque ? PNG_RGB : PNG_RGBA;
}

static size_t pixel_size(const struct png_samples *samples)
{
    return samples->colour == PNG_INDEXED ? 1 : samples->colour == PNG_RGB ? 3 : 4;
}

size_t png_samples_pitch(const struct png_samples *samples)
{
    return 1 + pixel_size(samples) * samples->size.width;
}

static uint8_t paeth(int left, int above, int corner)
{
    int to_left = abs(above - corner);
    int to_above = abs(left - corner);
    int to_corner = abs(left + above - 2 * corner);
    int other = to_above <= to_corner ? above : corner;
    return to_left <= MIN(to_above, to_corner) ? left : other;
}

static void subtract(uint8_t *out, const uint8_t *row, const uint8_t *guess, size_t size)
{
    size_t i = 0;
#pragma GCC unroll 4
    for (; i + 16 <= size; i += 16)
        *(byte16 *)(out + i) = *(const byte16 *)(row + i) - *(const byte16 *)(guess + i);
    for (; i < size; i++)
        out[i] = row[i] - guess[i];
}

/* `above` is NULL for the first row. */
static void filter_row(const struct png_samples *samples, enum png_filter filter, uint8_t *out,
                       const uint8_t *row, const uint8_t *above)
{
    size_t size = png_samples_pitch(samples) - 1, step = pixel_size(samples);
    if (!above) /* With zeros above, these are the same. */
        filter = filter == PNG_UP ? PNG_NONE : filter == PNG_PAETH ? PNG_SUB : filter;
    *out++ = filter;
    if (filter == PNG_NONE) {
        memcpy(out, row, size);
    } else if (filter == PNG_SUB) {
        memcpy(out, row, step);
        subtract(out + step, row + step, row, size - step);
    } else {
        assert(above && filter != PNG_AVERAGE);
        subtract(out, row, above, filter == PNG_UP ? size : step);
        for (size_t i = step; filter == PNG_PAETH && i < size; i++)
            out[i] = row[i] - paeth(row[i - step], above[i], above[i - step]);
    }
}

/* Unfiltered rows. */
struct strip {
    const uint8_t *first;
    size_t stride;
    int count;
};

/* At least two of the rows from `top` up to `end`, if there are two. */
static struct strip read_strip(struct png_samples *samples, int top, int end)
{
    size_t width = samples->size.width;
    if (samples->indices)
        return (struct strip){ samples->indices + top * width, width, end - top };
    struct image band = fill_band(samples, top, end);
    for (int y = 0; y < band.height; y++) {
        if (samples->colour == PNG_INDEXED)
            index_row(&samples->palette, image_at(&band, 0, y), band.width);
        else if (samples->colour == PNG_RGB)
            drop_alpha(image_at(&band, 0, y), band.width);
    }
    return (struct strip){ band.pixels, band.stride, band.height };
}

void png_samples_filter(struct png_samples *samples, int top, int count, enum png_filter filter,
                        uint8_t *out)
{
    size_t pitch = png_samples_pitch(samples);
    if (samples->colour == PNG_RGBA && filter == PNG_NONE) { /* Drawn straight into place. */
        samples->rows.fill(samples->rows.context, top,
                           &(struct image){ samples->size.width, count, pitch, out + 1 });
        for (int y = 0; y < count; y++)
            out[y * pitch] = PNG_NONE;
        return;
    }
    for (int y = top; y < top + count;) {
        struct strip strip = read_strip(samples, MAX(y - 1, 0), top + count);
        for (int i = y > 0; i < strip.count; i++, y++, out += pitch) {
            const uint8_t *row = strip.first + i * strip.stride;
            filter_row(samples, filter, out, row, y > 0 ? row - strip.stride : NULL);
        }
    }
}
