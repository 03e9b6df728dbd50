#include "source/sheet/pvr.h"

#include <libdeflate.h>
#include <string.h>

#include "protocol/texture.h"
#include "source/source.h"

enum {
    HEADER_BYTES = 52,
    CCZ_HEADER_BYTES = 16,
    MAX_INFLATED_BYTES = 1 << 29,
};

/* A pixel is a little-endian number. Each of R, G, B and A is some of its bits, or absent. */
static const struct pixel_format {
    uint8_t v2_code;
    char v3_code[9];
    uint8_t bytes, shift[4], bits[4];
} pixel_formats[] = {
    { 0x10, "rgba\4\4\4\4", 2, { 12, 8, 4, 0 }, { 4, 4, 4, 4 } },
    { 0x11, "rgba\5\5\5\1", 2, { 11, 6, 1, 0 }, { 5, 5, 5, 1 } },
    { 0x12, "rgba\10\10\10\10", 4, { 0, 8, 16, 24 }, { 8, 8, 8, 8 } },
    { 0x13, "rgb\0\5\6\5", 2, { 11, 5, 0 }, { 5, 6, 5 } },
    { 0x15, "rgb\0\10\10\10", 3, { 0, 8, 16 }, { 8, 8, 8 } },
    { 0x16, "l\0\0\0\10", 1, { 0 }, { 8, 8, 8 } },
    { 0x17, "la\0\0\10\10", 2, { 0, 0, 0, 8 }, { 8, 8, 8, 8 } },
    { 0x1a, "bgra\10\10\10\10", 4, { 16, 8, 0, 24 }, { 8, 8, 8, 8 } },
    { 0x1b, "a\0\0\0\10", 1, { 0 }, { 0, 0, 0, 8 } },
};

struct pvr {
    struct buffer inflated;
    struct bytes bytes;
    const struct pixel_format *format; /* NULL for one that we do not decode. */
    uint32_t width, height;
    uint64_t pixels_at;
    bool is_premultiplied;
};

static bool opens_with(struct bytes bytes, const char *magic)
{
    return bytes.size >= strlen(magic) && memcmp(bytes.data, magic, strlen(magic)) == 0;
}

static bool unwrap(struct bytes file, struct pvr *pvr, struct error *err)
{
    bool is_ccz = opens_with(file, "CCZ!");
    pvr->bytes = file;
    if (file.size < CCZ_HEADER_BYTES || !(is_ccz || opens_with(file, "\x1f\x8b")))
        return true;
    size_t size = is_ccz ? __builtin_bswap32(little_endian(file.data + 12, 4))
                         : little_endian(file.data + file.size - 4, 4);
    if (size < HEADER_BYTES || size / DEFLATE_BEST_RATIO > file.size)
        return error_set(err, 0, "the compressed PVR is damaged or ends early");
    if (size > MAX_INFLATED_BYTES)
        return error_set(err, 0, "the PVR inflates to more than the limit of %d MiB",
                         MAX_INFLATED_BYTES >> 20);
    if (!buffer_reserve(&pvr->inflated, size, err))
        return false;

    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        out_of_memory();
    size_t start = is_ccz ? CCZ_HEADER_BYTES : 0;
    enum libdeflate_result result =
        (is_ccz ? libdeflate_zlib_decompress : libdeflate_gzip_decompress)(
            inflater, file.data + start, file.size - start, pvr->inflated.data, size, NULL);
    libdeflate_free_decompressor(inflater);
    pvr->bytes = (struct bytes){ pvr->inflated.data, size };
    return result == LIBDEFLATE_SUCCESS ||
           error_set(err, 0, "the compressed PVR is damaged or ends early");
}

/* The caller frees pvr->inflated, after a failure too. */
static bool read_header(struct bytes file, struct pvr *pvr, struct error *err)
{
    if (opens_with(file, "CCZp")) /* Encrypted. */
        return true;
    if (!unwrap(file, pvr, err))
        return false;
    const uint8_t *header = pvr->bytes.data;
    bool is_v3 = opens_with(pvr->bytes, "PVR\3");
    if (pvr->bytes.size < HEADER_BYTES || !(is_v3 || memcmp(header + 44, "PVR!", 4) == 0))
        return error_set(err, 0, "the file is no PVR of version 2 or 3");

    uint32_t flags = little_endian(header + (is_v3 ? 4 : 16), 4);
    pvr->height = little_endian(header + (is_v3 ? 24 : 4), 4);
    pvr->width = little_endian(header + (is_v3 ? 28 : 8), 4);
    pvr->pixels_at = HEADER_BYTES + (uint64_t)(is_v3 ? little_endian(header + 48, 4) : 0);
    pvr->is_premultiplied = is_v3 && flags & PVR3_PREMULTIPLIED;
    for (size_t i = 0; i < ARRAY_LEN(pixel_formats); i++)
        if (is_v3 ? memcmp(header + 8, pixel_formats[i].v3_code, 8) == 0
                  : (flags & (PVR2_TWIDDLED | 0xff)) == pixel_formats[i].v2_code)
            pvr->format = &pixel_formats[i];
    return true;
}

static bool read_pixels(const struct pvr *pvr, struct image *image, struct error *err)
{
    const struct pixel_format *format = pvr->format;
    if (!format)
        return error_set(err, 0, "the PVR is encrypted, or compressed for a GPU");
    if (!image_check_size(pvr->width, pvr->height, err))
        return false;
    if (pvr->pixels_at + (uint64_t)pvr->width * pvr->height * format->bytes > pvr->bytes.size)
        return error_set(err, 0, "the PVR ends early");
    if (!image_create(image, (struct size){ (int)pvr->width, (int)pvr->height }, err))
        return false;

    uint8_t widened[4][256] = { [3] = { 255 } };
    unsigned masks[4];
    for (int c = 0; c < 4; c++) {
        masks[c] = (1U << format->bits[c]) - 1;
        for (unsigned value = 0; masks[c] && value <= masks[c]; value++)
            widened[c][value] = (value * 255 + masks[c] / 2) / masks[c];
    }
    const uint8_t *from = pvr->bytes.data + pvr->pixels_at;
    for (int y = 0; y < image->height; y++) {
        uint8_t *to = image_at(image, 0, y);
        for (int x = 0; x < image->width; x++, from += format->bytes) {
            uint32_t pixel = little_endian(from, format->bytes);
            for (int c = 0; c < 4; c++)
                *to++ = widened[c][pixel >> format->shift[c] & masks[c]];
        }
    }
    return true;
}

bool pvr_decode(struct bytes file, struct image *image, bool *is_premultiplied, struct error *err)
{
    struct pvr pvr = { 0 };
    bool ok = read_header(file, &pvr, err) && read_pixels(&pvr, image, err);
    *is_premultiplied = pvr.is_premultiplied;
    buffer_free(&pvr.inflated);
    return ok;
}

int64_t pvr_texel_bytes(struct bytes file)
{
    struct pvr pvr = { 0 };
    bool ok = read_header(file, &pvr, &(struct error){ 0 }) && pvr.pixels_at < pvr.bytes.size;
    buffer_free(&pvr.inflated);
    return ok ? (int64_t)(pvr.bytes.size - pvr.pixels_at) : 0;
}

/* Damage matters only to a sheet, which then reports it and keeps its last good frames. */
static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    (void)path;
    struct pvr pvr = { 0 };
    if (read_header(bytes, &pvr, err) && !pvr.format)
        facts->kind = &source_plain;
    buffer_free(&pvr.inflated);
    return true;
}

static bool decode(const struct source_input *input, struct image *picture, bool *is_premultiplied,
                   struct error *err)
{
    return pvr_decode(input->bytes, picture, is_premultiplied, err);
}

const struct source_kind source_pvr = {
    .name = "pvr",
    .extensions = ".pvr .pvr.ccz .pvr.gz",
    .yield = YIELDS_ITSELF,
    .inspect = inspect,
    .decode = decode,
};
