/* The fewest bytes a pixel that lose nothing, the filter that does best in a trial, and libdeflate.
 * Never grey, which some engines load as an alpha mask. */
#include "codec/optimize.h"

#include <errno.h>
#include <libdeflate.h>
#include <stdlib.h>

#include "base/memory.h"
#include "codec/decode.h"
#include "codec/encode.h"
#include "codec/png_chunks.h"

enum { LEVEL = 8, TRIAL_LEVEL = 4 };
enum { BAND_ROWS = 128, TRIAL_ROWS = 16 };
enum { MAX_COLOURS = 256, SLOT_BITS = 11, SLOT_COUNT = 1 << SLOT_BITS };

struct palette {
    size_t count;
    uint8_t colours[MAX_COLOURS][3], alphas[MAX_COLOURS];
    struct {
        uint32_t pixel;
        uint16_t number; /* From 1; 0 in a free slot. */
    } slots[SLOT_COUNT];
};

/* The rows as the file has them before filtering, one straight after another. */
struct samples {
    struct size size;
    enum png_colour colour;
    size_t pixel_size, row_size;
    const uint8_t *rows;
};

/* Adds the colour if it is new. Negative if there is no room for it. */
static int palette_index(struct palette *palette, const uint8_t *rgba)
{
    uint32_t pixel = pixel_load(rgba);
    size_t slot = pixel * 0x9e3779b1U >> (32 - SLOT_BITS);
    while (palette->slots[slot].number && palette->slots[slot].pixel != pixel)
        slot = (slot + 1) % SLOT_COUNT;
    if (!palette->slots[slot].number && palette->count < MAX_COLOURS) {
        memcpy(palette->colours[palette->count], rgba, 3);
        palette->alphas[palette->count] = rgba[3];
        palette->slots[slot].pixel = pixel;
        palette->slots[slot].number = ++palette->count;
    }
    return palette->slots[slot].number - 1;
}

static enum png_colour choose_colour(const struct image *image, struct palette *palette)
{
    bool fits = true;
    bool is_opaque = true;
    for (int y = 0; y < image->height && (fits || is_opaque); y++) {
        for (int x = 0; x < image->width; x++) {
            fits = fits && palette_index(palette, image_at(image, x, y)) >= 0;
            is_opaque = is_opaque && image_at(image, x, y)[3] == 255;
        }
    }
    return fits ? PNG_INDEXED : is_opaque ? PNG_RGB : PNG_RGBA;
}

/* In place, so the image is no picture afterwards. */
static struct samples narrow(const struct image *image, struct palette *palette)
{
    enum png_colour colour = choose_colour(image, palette);
    size_t pixel_size = colour == PNG_INDEXED ? 1 : colour == PNG_RGB ? 3 : 4;
    size_t row_size = pixel_size * image->width;
    for (int y = 0; y < image->height; y++) {
        uint8_t *out = image->pixels + y * row_size;
        if (colour == PNG_RGBA)
            memmove(out, image_at(image, 0, y), row_size);
        for (int x = 0; colour == PNG_RGB && x < image->width; x++)
            memmove(out + x * pixel_size, image_at(image, x, y), 3);
        for (int x = 0; colour == PNG_INDEXED && x < image->width; x++)
            out[x] = palette_index(palette, image_at(image, x, y));
    }
    return (struct samples){
        { image->width, image->height }, colour, pixel_size, row_size, image->pixels
    };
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
    for (; i + 16 <= size; i += 16)
        *(byte16 *)(out + i) = *(const byte16 *)(row + i) - *(const byte16 *)(guess + i);
    for (; i < size; i++)
        out[i] = row[i] - guess[i];
}

static void filter_row(uint8_t *out, const struct samples *samples, int y, int filter)
{
    size_t size = samples->row_size;
    size_t step = samples->pixel_size;
    const uint8_t *row = samples->rows + y * size;
    if (y == 0) /* With zeros above, these are the same. */
        filter = filter == PNG_UP ? PNG_NONE : filter == PNG_PAETH ? PNG_SUB : filter;
    *out++ = filter;
    if (filter == PNG_NONE) {
        memcpy(out, row, size);
    } else if (filter == PNG_SUB) {
        memcpy(out, row, step);
        subtract(out + step, row + step, row, size - step);
    } else {
        const uint8_t *above = row - size;
        subtract(out, row, above, filter == PNG_UP ? size : step);
        for (size_t i = step; filter == PNG_PAETH && i < size; i++)
            out[i] = row[i] - paeth(row[i - step], above[i], above[i - step]);
    }
}

/* Gives the size of the result. */
static size_t filter_rows(uint8_t *out, const struct samples *samples, int top, int count,
                          int filter)
{
    for (int i = 0; i < count; i++)
        filter_row(out + i * (samples->row_size + 1), samples, top + i, filter);
    return count * (samples->row_size + 1);
}

/* A band of an atlas holds sprites of one kind, so each gets a trial of its own, on its middle. */
static void filter_band(uint8_t *out, const struct samples *samples, int top,
                        struct libdeflate_compressor *packer, const struct buffer *scratch)
{
    static const int filters[] = { PNG_NONE, PNG_SUB, PNG_UP, PNG_PAETH };
    int count = MIN(BAND_ROWS, samples->size.height - top);
    int tried = MIN(TRIAL_ROWS, count);
    int best = PNG_NONE;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < ARRAY_LEN(filters); i++) {
        size_t size = filter_rows(out, samples, top + (count - tried) / 2, tried, filters[i]);
        size = libdeflate_deflate_compress(packer, out, size, scratch->data, scratch->capacity);
        /* Unfiltered rows gain the most from the longer search of the real run. */
        if (filters[i] != PNG_NONE)
            size += size / 10;
        if (size < least) {
            least = size;
            best = filters[i];
        }
    }
    filter_rows(out, samples, top, count, best);
}

static bool put_samples(struct buffer *out, const struct samples *samples, int level,
                        struct error *err)
{
    size_t stride = samples->row_size + 1;
    size_t size = stride * samples->size.height;
    size_t room = libdeflate_zlib_compress_bound(NULL, size);
    size_t start = out->size;
    uint8_t *filtered = malloc(size);
    struct libdeflate_compressor *trial = libdeflate_alloc_compressor(TRIAL_LEVEL);
    struct libdeflate_compressor *packer = libdeflate_alloc_compressor(level);
    bool ok = filtered && trial && packer;
    if (!ok)
        error_set(err, ENOMEM, "cannot compress the PNG");
    ok = ok && png_begin_chunk(out, "IDAT", err) && buffer_reserve(out, room, err);
    if (ok) {
        struct buffer unused = { out->data + out->size, 0, room };
        for (int top = 0; top < samples->size.height; top += BAND_ROWS)
            filter_band(filtered + top * stride, samples, top, trial, &unused);
        out->size += libdeflate_zlib_compress(packer, filtered, size, unused.data, room);
    }
    libdeflate_free_compressor(packer);
    libdeflate_free_compressor(trial);
    free(filtered);
    return ok && png_end_chunk(out, start, err);
}

static bool put_palette(struct buffer *out, const struct palette *palette, struct error *err)
{
    struct bytes colours = { (const uint8_t *)palette->colours, 3 * palette->count };
    struct bytes alphas = { palette->alphas, palette->count };
    while (alphas.size && alphas.data[alphas.size - 1] == 255)
        alphas.size--;
    return png_put_chunk(out, "PLTE", colours, err) &&
           (!alphas.size || png_put_chunk(out, "tRNS", alphas, err));
}

bool png_optimize(struct buffer *file, struct error *err)
{
    struct image image;
    if (!image_decode(buffer_bytes(file), &image, err))
        return false;
    struct palette palette = { 0 };
    struct samples samples = narrow(&image, &palette);
    struct buffer out = { 0 };
    bool ok = png_put_header(&out, samples.size, samples.colour, err) &&
              (samples.colour != PNG_INDEXED || put_palette(&out, &palette, err)) &&
              put_samples(&out, &samples, LEVEL, err) &&
              png_put_chunk(&out, "IEND", (struct bytes){ 0 }, err);
    image_free(&image);
    if (ok && out.size < file->size) {
        buffer_free(file);
        *file = out;
    } else {
        buffer_free(&out);
    }
    return ok;
}

bool encode_png_indexed(const struct indexed_image *image, int level, struct buffer *out,
                        struct error *err)
{
    struct palette palette = { .count = image->colour_count };
    for (size_t i = 0; i < palette.count; i++) {
        memcpy(palette.colours[i], image->colours + 4 * i, 3);
        palette.alphas[i] = image->colours[4 * i + 3];
    }
    struct samples samples = { image->size, PNG_INDEXED, 1, image->size.width, image->indices };
    return png_put_header(out, image->size, PNG_INDEXED, err) && put_palette(out, &palette, err) &&
           put_samples(out, &samples, level, err) &&
           png_put_chunk(out, "IEND", (struct bytes){ 0 }, err);
}
