/* Inflates into the end of the block that will hold the pixels, and works from there to its start,
 * so that a picture needs one allocation and is touched once. */
#include <libdeflate.h>
#include <stdlib.h>

#include "base/memory.h"
#include "codec/png_file.h"
#include "codec/png_rows.h"
#include "os/heap.h"

enum { SLACK = 16 }; /* Past a row, for vectors. */

static bool inflate_rows(const struct png_file *png, uint8_t *out, size_t size)
{
    struct bytes data = png->first_data;
    uint8_t *joined = NULL;
    if (data.size < png->data_size) {
        joined = malloc(png->data_size);
        if (!joined)
            return false;
        const uint8_t *body = data.data;
        for (size_t done = 0; done < png->data_size;) {
            size_t part = png_number(body - 8);
            memcpy(joined + done, body, part);
            done += part;
            body += part + PNG_CHUNK_OVERHEAD;
        }
        data = (struct bytes){ joined, png->data_size };
    }
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool ok = inflater && libdeflate_zlib_decompress(inflater, data.data, data.size, out, size,
                                                     NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    free(joined);
    return ok;
}

static uint32_t pixel_of(uint8_t red, uint8_t green, uint8_t blue, uint8_t alpha)
{
    return pixel_load((const uint8_t[]){ red, green, blue, alpha });
}

/* The pixel for each value of a picture with one channel. */
static void fill_colours(const struct png_file *png, uint32_t *colours)
{
    size_t most = (1U << MIN(png->depth, 8)) - 1;
    struct bytes alphas = png->transparency;
    for (size_t i = 0; i <= most; i++) {
        if (png->colour == PNG_GREY) {
            uint8_t grey = i * (255 / most);
            bool hidden = alphas.size && (alphas.data[1] & most) == i;
            colours[i] = pixel_of(grey, grey, grey, hidden ? 0 : 255);
        } else if (3 * i < png->palette.size) {
            const uint8_t *rgb = png->palette.data + 3 * i;
            colours[i] = pixel_of(rgb[0], rgb[1], rgb[2], i < alphas.size ? alphas.data[i] : 255);
        } else {
            colours[i] = ALPHA_BITS;
        }
    }
}

static void expand_indexed(uint8_t *out, const uint8_t *in, int count, const uint32_t *colours)
{
    int x = 0;
    for (; x + 8 <= count; x += 8) {
        uint64_t eight;
        memcpy(&eight, in + x, sizeof eight);
        if (eight == (eight << 8 | eight >> 56)) {
            uint32_t flat = colours[in[x]];
            for (int i = 0; i < 8; i++)
                pixel_store(out + 4 * x + 4 * (size_t)i, flat);
        } else {
#pragma GCC unroll 8
            for (int i = x; i < x + 8; i++)
                pixel_store(out + 4 * i, colours[in[i]]);
        }
    }
    for (; x < count; x++)
        pixel_store(out + 4 * x, colours[in[x]]);
}

static void expand_row(const struct png_file *png, const uint32_t *colours, uint8_t *out,
                       const uint8_t *in)
{
    int width = png->size.width;
    int depth = png->depth;
    if (png->colour == PNG_RGBA) {
        memcpy(out, in, (size_t)width * 4);
    } else if (png->colour == PNG_RGB) {
        for (int x = 0; x < width; x++)
            pixel_store(out + 4 * x, pixel_load(in + 3 * x) | ALPHA_BITS);
    } else if (png->colour == PNG_GREY_ALPHA) {
        for (int x = 0; x < width; x++, in += 2)
            pixel_store(out + 4 * x, pixel_of(in[0], in[0], in[0], in[1]));
    } else if (depth >= 8) {
        expand_indexed(out, in, width, colours);
    } else {
        for (int x = 0, bit = 0; x < width; x++, bit += depth)
            pixel_store(out + 4 * x,
                        colours[in[bit / 8] >> (8 - depth - bit % 8) & ((1 << depth) - 1)]);
    }
}

/* Rounds 16-bit samples, high byte first, to the nearest of 8 bits. May overrun both by SLACK. */
static void narrow_samples(uint8_t *out, const uint8_t *in, size_t count)
{
    typedef int16_t samples __attribute__((vector_size(16)));
    typedef uint8_t narrowed __attribute__((vector_size(8)));
    for (size_t i = 0; i < count; i += sizeof(narrowed)) {
        samples pairs;
        memcpy(&pairs, in + 2 * i, sizeof pairs);
        samples first = pairs & 255, second = pairs >> 8 & 255;
        samples high = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? first : second;
        /* A sample is 257 * high + excess, and a true comparison is -1. */
        samples excess = (high ^ first ^ second) - high;
        narrowed bytes = __builtin_convertvector(high - (excess > 128) + (excess < -128), narrowed);
        memcpy(out + i, &bytes, sizeof bytes);
    }
}

/* The pixels that one run of rows holds: from (x, y) on, every so many across and down. */
struct pass {
    int x, y, across, down;
};

static const struct pass whole[] = { { 0, 0, 1, 1 } };
static const struct pass adam7[] = { { 0, 0, 8, 8 }, { 4, 0, 8, 8 }, { 0, 4, 4, 8 }, { 2, 0, 4, 4 },
                                     { 0, 2, 2, 4 }, { 1, 0, 2, 2 }, { 0, 1, 1, 2 } };

/* The pass as a picture of its own. One with no columns has no rows either. */
static struct png_file picture_of(struct png_file png, struct pass pass)
{
    png.size.width = howmany(png.size.width - pass.x, pass.across);
    png.size.height = png.size.width ? howmany(png.size.height - pass.y, pass.down) : 0;
    return png;
}

static size_t inflated_size(struct png_file png)
{
    return (png_row_size(&png) + 1) * png.size.height;
}

struct decoder {
    const struct kernels *kernels;
    struct image image;
    uint8_t *inflated;
    const uint8_t *zeros;
    uint8_t *narrowed, *gathered; /* A row each. */
    uint32_t colours[256];
};

static size_t filter_step(const struct png_file *png)
{
    return (size_t)png->channels * howmany(png->depth, 8);
}

static bool unfilter_pass(const struct decoder *decoder, const struct png_file *png,
                          struct pass pass, uint8_t *rows)
{
    size_t size = png_row_size(png), step = filter_step(png);
    bool is_direct = png->colour == PNG_RGBA && png->depth == 8 && pass.across == 1;
    const uint8_t *above = decoder->zeros;
    for (int y = 0; y < png->size.height; y++, rows += size + 1) {
        enum png_filter filter = rows[0];
        if (filter > PNG_PAETH)
            return false;
        uint8_t *pixels = image_at(&decoder->image, pass.x, pass.y + y * pass.down);
        uint8_t *plain = is_direct ? pixels : rows + 1;
        decoder->kernels->unfilter(filter, plain, rows + 1, above, size, step);
        above = plain;
        if (is_direct)
            continue;
        if (png->depth == 16) {
            narrow_samples(decoder->narrowed, plain, size / 2);
            plain = decoder->narrowed;
        }
        expand_row(png, decoder->colours, pass.across == 1 ? pixels : decoder->gathered, plain);
        for (ptrdiff_t x = 0; pass.across > 1 && x < png->size.width; x++)
            pixel_store(pixels + 4 * x * pass.across, pixel_load(decoder->gathered + 4 * x));
    }
    return true;
}

static const struct pass *passes_of(const struct png_file *png, size_t *count)
{
    *count = png->interlaced ? ARRAY_LEN(adam7) : ARRAY_LEN(whole);
    return png->interlaced ? adam7 : whole;
}

/* Inflates the rows. After a failure there is nothing to free. */
static bool start_decoding(const struct kernels *kernels, const struct png_file *png,
                           struct decoder *decoder)
{
    if (png->irregular || ((png->colour == PNG_RGB || png->depth > 8) && png->transparency.size))
        return false;
    size_t pass_count;
    const struct pass *passes = passes_of(png, &pass_count);

    /* The inflated rows start so far in that row y of the pixels ends before row y of them. The
     * first pass of an interlaced picture already reaches its end, so there they lie past it. */
    size_t height = png->size.height;
    size_t stride = (size_t)png->size.width * 4;
    size_t pitch = png_row_size(png) + 1;
    size_t gained = png->interlaced ? 0 : MIN(pitch, stride);
    size_t start = stride + (height - 1) * (stride - gained), end = start;
    for (size_t i = 0; i < pass_count; i++)
        end += inflated_size(picture_of(*png, passes[i]));
    size_t spare = MAX(pitch, stride) + SLACK;
    uint8_t *block = heap_allocate_pixels(end + 3 * spare);
    if (!block)
        return false;
    memset(block + end, 0, 3 * spare);

    *decoder = (struct decoder){ .kernels = kernels,
                                 .image = { png->size.width, png->size.height, stride, block },
                                 .inflated = block + start,
                                 .zeros = block + end,
                                 .narrowed = block + end + spare,
                                 .gathered = block + end + 2 * spare };
    if (png->channels == 1)
        fill_colours(png, decoder->colours);
    bool ok = inflate_rows(png, block + start, end - start);
    if (!ok)
        image_free(&decoder->image);
    return ok;
}

bool png_decode_fast(const struct kernels *kernels, const struct png_file *png, struct image *image)
{
    struct decoder decoder;
    if (!start_decoding(kernels, png, &decoder))
        return false;
    *image = decoder.image;
    size_t pass_count;
    const struct pass *passes = passes_of(png, &pass_count);
    uint8_t *rows = decoder.inflated;
    bool ok = true;
    for (size_t i = 0; ok && i < pass_count; i++) {
        struct png_file part = picture_of(*png, passes[i]);
        ok = unfilter_pass(&decoder, &part, passes[i], rows);
        rows += inflated_size(part);
    }
    /* The picture may be kept, and these kinds leave as much again behind it. */
    uint8_t *shrunk = ok && (png->interlaced || png_row_size(png) > image->stride)
                          ? realloc(image->pixels, image->stride * image->height)
                          : NULL;
    if (shrunk)
        image->pixels = shrunk;
    if (!ok)
        image_free(image);
    return ok;
}

struct png_rows {
    struct png_file png;
    struct decoder decoder;
    bool converts;
};

/* At its filter byte. */
static uint8_t *stored_row(const struct png_rows *rows, int y)
{
    return rows->decoder.inflated + (png_row_size(&rows->png) + 1) * y;
}

struct png_rows *png_rows_open(struct bytes file, bool keeps_colours, struct image *canvas)
{
    struct png_rows *rows = xcalloc(1, sizeof *rows);
    const struct png_file *png = &rows->png;
    struct error err;
    bool ok = png_file_parse(file, &rows->png, &err) && !png->interlaced && png->depth <= 8 &&
              orientation_is_upright(png->orientation) &&
              start_decoding(kernels_for_this_cpu(), png, &rows->decoder);
    for (int y = 0; ok && y < png->size.height; y++)
        ok = *stored_row(rows, y) <= PNG_PAETH;
    if (!ok) {
        image_free(&rows->decoder.image);
        free(rows);
        return NULL;
    }
    rows->converts = !keeps_colours && colour_judge(&png->space) == COLOUR_OTHER;
    *canvas = rows->decoder.image;
    return rows;
}

void png_rows_close(struct png_rows *rows)
{
    free(rows);
}

struct digest png_rows_format(const struct png_rows *rows)
{
    const struct png_file *png = &rows->png;
    struct digest digest = digest_of(rows->decoder.colours, sizeof rows->decoder.colours);
    digest_mix(&digest, (struct digest){ png->colour, png->depth });
    digest_mix(&digest, digest_of(png->space.profile.data, png->space.profile.size));
    digest_mix(&digest, digest_of(png->space.cicp, sizeof png->space.cicp));
    return digest;
}

size_t png_rows_sample_bytes(const struct png_rows *rows)
{
    return png_row_size(&rows->png);
}

struct bytes png_rows_stored(const struct png_rows *rows, int y, int count)
{
    return (struct bytes){ stored_row(rows, y), (png_row_size(&rows->png) + 1) * count };
}

const uint8_t *png_rows_unfilter(const struct png_rows *rows, int y, int count,
                                 const uint8_t *above)
{
    for (int i = y; i < y + count; i++) {
        uint8_t *row = stored_row(rows, i);
        if (row[0] != PNG_NONE)
            rows->decoder.kernels->unfilter(row[0], row + 1, row + 1, above,
                                            png_row_size(&rows->png), filter_step(&rows->png));
        row[0] = PNG_NONE;
        above = row + 1;
    }
    return above;
}

void png_rows_draw(const struct png_rows *rows, int y, int count)
{
    const struct decoder *decoder = &rows->decoder;
    for (int i = y; i < y + count; i++)
        expand_row(&rows->png, decoder->colours, image_at(&decoder->image, 0, i),
                   stored_row(rows, i) + 1);
    struct image drawn =
        image_view(&decoder->image, (struct rect){ 0, y, decoder->image.width, count });
    if (rows->converts)
        colour_convert(&rows->png.space, NULL, &drawn);
}
