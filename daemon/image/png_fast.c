/* Inflates into the end of the block that will hold the pixels, and works from there to its start,
 * so that a picture needs one allocation and is touched once. */
#include <libdeflate.h>
#include <stdlib.h>

#include "image/png_file.h"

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
    size_t most = (1U << png->depth) - 1;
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
    if (png->colour == PNG_RGB) {
        for (int x = 0; x < width; x++)
            pixel_store(out + 4 * x, pixel_load(in + 3 * x) | ALPHA_BITS);
    } else if (png->colour == PNG_GREY_ALPHA) {
        for (int x = 0; x < width; x++, in += 2)
            pixel_store(out + 4 * x, pixel_of(in[0], in[0], in[0], in[1]));
    } else if (depth == 8) {
        expand_indexed(out, in, width, colours);
    } else {
        for (int x = 0, bit = 0; x < width; x++, bit += depth)
            pixel_store(out + 4 * x,
                        colours[in[bit / 8] >> (8 - depth - bit % 8) & ((1 << depth) - 1)]);
    }
}

/* `above` is a row of zeros. */
static bool unfilter_rows(const struct kernels *kernels, const struct png_file *png, uint8_t *rows,
                          const uint8_t *above, const struct image *image)
{
    uint32_t colours[256] = { 0 };
    if (png->channels == 1)
        fill_colours(png, colours);
    size_t size = png_row_size(png);
    for (int y = 0; y < image->height; y++, rows += size + 1) {
        enum png_filter filter = rows[0];
        if (filter > PNG_PAETH)
            return false;
        uint8_t *pixels = image_at(image, 0, y);
        uint8_t *plain = png->colour == PNG_RGBA ? pixels : rows + 1;
        kernels->unfilter(filter, plain, rows + 1, above, size, png->channels);
        if (png->colour != PNG_RGBA)
            expand_row(png, colours, pixels, plain);
        above = plain;
    }
    return true;
}

bool png_decode_fast(const struct kernels *kernels, const struct png_file *png, struct image *image)
{
    if (png->irregular || png->interlaced || png->depth > 8 ||
        (png->colour == PNG_RGB && png->transparency.size))
        return false;

    /* The inflated rows start so far in that row y of the pixels ends before row y of them. */
    size_t height = png->size.height;
    size_t stride = (size_t)png->size.width * 4;
    size_t pitch = png_row_size(png) + 1;
    size_t start = stride + (stride > pitch ? (height - 1) * (stride - pitch) : 0);
    size_t end = start + height * pitch;
    uint8_t *block = malloc(end + pitch);
    if (!block)
        return false;
    memset(block + end, 0, pitch);

    *image = (struct image){ png->size.width, png->size.height, stride, block };
    if (inflate_rows(png, block + start, end - start) &&
        unfilter_rows(kernels, png, block + start, block + end, image))
        return true;
    image_free(image);
    return false;
}
