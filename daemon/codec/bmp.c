/* BMP as a codec. stb_image takes no runs, misreads some headers and trusts the palette's size, so
 * each file is first restated in the one form that it reads well. */
#include <stdlib.h>
#include <string.h>

#include "codec/codec.h"
#include "codec/stb.h"

enum { FILE_HEADER = 14, CORE_HEADER = 12, INFO_HEADER = 40, V3_HEADER = 56, V4_HEADER = 108 };
enum { V5_HEADER = 124, PALETTE_SIZE = 256 };
enum { PLAIN, RUNS_OF_8, RUNS_OF_4, MASKS, MASKS_WITH_ALPHA = 6 }; /* Its compression. */
enum { END_OF_ROW, END_OF_PICTURE, JUMP };                         /* What follows a count of 0. */

struct bmp {
    struct size size;
    bool is_from_top;
    int bits;
    uint32_t compression;
    uint32_t masks[4]; /* Red, green, blue and alpha. */
    struct bytes palette, data, profile;
    size_t entry_size;
};

static bool recognises(struct bytes file)
{
    return file.size >= 2 && memcmp(file.data, "BM", 2) == 0;
}

static bool ends_early(struct error *err)
{
    return error_set(err, 0, "the BMP ends early");
}

static bool has_runs(const struct bmp *bmp)
{
    return bmp->compression == RUNS_OF_8 || bmp->compression == RUNS_OF_4;
}

static bool has_masks(const struct bmp *bmp)
{
    return bmp->compression == MASKS || bmp->compression == MASKS_WITH_ALPHA;
}

static size_t row_size(int width, int bits)
{
    return ((size_t)width * bits + 31) / 32 * 4;
}

static bool is_supported(const struct bmp *bmp)
{
    int bits = bmp->bits;
    if (has_runs(bmp))
        return bits == (bmp->compression == RUNS_OF_8 ? 8 : 4);
    if (bits == 16 || bits == 32)
        return has_masks(bmp) || bmp->compression == PLAIN;
    return bmp->compression == PLAIN && (bits == 1 || bits == 4 || bits == 8 || bits == 24);
}

/* They lie at the same place whether they are a part of the header or follow it. */
static bool read_masks(struct bytes file, size_t header_size, struct bmp *bmp, struct error *err)
{
    size_t count = header_size >= V3_HEADER || bmp->compression == MASKS_WITH_ALPHA ? 4 : 3;
    if (file.size < FILE_HEADER + INFO_HEADER + 4 * count)
        return ends_early(err);
    for (size_t i = 0; i < count; i++) {
        uint32_t mask = bmp->masks[i] =
            little_endian(file.data + FILE_HEADER + INFO_HEADER + 4 * i, 4);
        if (mask ? mask / (mask & -mask) > 255 : i < 3)
            return error_set(err, 0, "the BMP has a channel of no bits, or of more than 8");
    }
    return true;
}

static struct bytes profile_of(struct bytes header)
{
    size_t start = little_endian(header.data + 112, 4), size = little_endian(header.data + 116, 4);
    if (memcmp(header.data + 56, "DEBM", 4) != 0 || start > header.size ||
        size > header.size - start)
        return (struct bytes){ 0 };
    return (struct bytes){ header.data + start, size };
}

static bool read_size(const uint8_t *header, bool is_core, struct bmp *bmp, struct error *err)
{
    size_t field = is_core ? 2 : 4;
    int64_t width = (int32_t)little_endian(header + 4, field);
    int64_t height = (int32_t)little_endian(header + 4 + field, field);
    if (width <= 0 || height == 0)
        return error_set(err, 0, "the BMP's header is damaged");
    if (!image_check_size(width, llabs(height), err))
        return false;
    bmp->size = (struct size){ (int)width, (int)llabs(height) };
    bmp->is_from_top = height < 0;
    bmp->bits = (int)little_endian(header + 6 + 2 * field, 2);
    return true;
}

static bool parse(struct bytes file, struct bmp *bmp, struct error *err)
{
    if (file.size < FILE_HEADER + CORE_HEADER)
        return ends_early(err);
    struct bytes header = { file.data + FILE_HEADER, file.size - FILE_HEADER };
    size_t header_size = little_endian(header.data, 4), start = little_endian(file.data + 10, 4);
    bool is_core = header_size == CORE_HEADER;
    if ((!is_core && header_size < INFO_HEADER) || start < FILE_HEADER + header_size)
        return error_set(err, 0, "the BMP's header is damaged");
    if (start > file.size)
        return ends_early(err);

    *bmp = (struct bmp){
        .compression = is_core ? PLAIN : little_endian(header.data + 16, 4),
        .palette = { header.data + header_size, start - FILE_HEADER - header_size },
        .entry_size = is_core ? 3 : 4,
        .data = { file.data + start, file.size - start },
        .profile = header_size >= V5_HEADER ? profile_of(header) : (struct bytes){ 0 },
    };
    if (!read_size(header.data, is_core, bmp, err))
        return false;
    if (!is_supported(bmp))
        return error_set(err, 0, "the BMP has %d bits and compression %u, which is not supported",
                         bmp->bits, (unsigned)bmp->compression);
    if (bmp->bits <= 8 && bmp->palette.size < bmp->entry_size)
        return error_set(err, 0, "the BMP has no palette");
    if (has_masks(bmp) && !read_masks(file, header_size, bmp, err))
        return false;
    /* Some writers do not pad the last row. */
    size_t least = row_size(bmp->size.width, bmp->bits) * (bmp->size.height - 1) +
                   ((size_t)bmp->size.width * bmp->bits + 7) / 8;
    return has_runs(bmp) || least <= bmp->data.size || ends_early(err);
}

/* `step` is 0 for a run, which repeats one byte. */
static void put_indices(const struct bmp *bmp, uint8_t *to, int64_t count, const uint8_t *from,
                        int step)
{
    for (int64_t i = 0; i < count; i++)
        to[i] = bmp->bits == 8 ? from[i * step] : from[i / 2 * step] >> (i % 2 ? 0 : 4) & 15;
}

/* Writes a byte for each pixel that is not jumped over. With no `rows`, it only finds the end. */
static bool expand_runs(const struct bmp *bmp, uint8_t *rows, struct error *err)
{
    int64_t x = 0, y = 0, stride = (int64_t)row_size(bmp->size.width, 8);
    for (size_t at = 0; y < bmp->size.height;) {
        if (bmp->data.size - at < 2)
            return ends_early(err);
        const uint8_t *code = bmp->data.data + at;
        bool is_run = code[0], is_literal = !is_run && code[1] > JUMP;
        int count = is_run ? code[0] : code[1];
        at += is_literal ? 2 + (count * bmp->bits + 15) / 16 * 2 : !is_run && count == JUMP ? 4 : 2;
        if (at > bmp->data.size)
            return ends_early(err);

        if (is_run || is_literal) {
            if (rows && x < bmp->size.width)
                put_indices(bmp, rows + y * stride + x, MIN(count, bmp->size.width - x),
                            code + 1 + is_literal, is_literal);
            x += count;
        } else if (count == END_OF_PICTURE) {
            break;
        } else {
            x = count == JUMP ? x + code[2] : 0;
            y += count == JUMP ? code[3] : 1;
        }
    }
    return true;
}

static bool probe(struct bytes file, struct image_info *info, struct error *err)
{
    struct bmp bmp;
    if (!parse(file, &bmp, err) || (has_runs(&bmp) && !expand_runs(&bmp, NULL, err)))
        return false;
    *info = (struct image_info){
        .size = bmp.size,
        .colours = colour_judge(&(struct colour_space){ .profile = bmp.profile }),
    };
    return true;
}

static void put_number(uint8_t *at, uint32_t number)
{
    for (int i = 0; i < 4; i++)
        at[i] = number >> 8 * i & 0xff;
}

/* With a header of version 4, a full palette and no runs. */
static bool restate(const struct bmp *bmp, struct buffer *out, struct error *err)
{
    int bits = has_runs(bmp) ? 8 : bmp->bits;
    size_t entries = bits <= 8 ? PALETTE_SIZE : 0;
    size_t start = FILE_HEADER + V4_HEADER + 4 * entries;
    size_t data_size = row_size(bmp->size.width, bits) * bmp->size.height;
    if (!buffer_reserve(out, start + data_size, err))
        return false;
    out->size = start + data_size;
    uint8_t *file = memset(out->data, 0, out->size), *header = file + FILE_HEADER;
    file[0] = 'B';
    file[1] = 'M';
    put_number(file + 10, start);
    put_number(header, V4_HEADER);
    put_number(header + 4, bmp->size.width);
    put_number(header + 8, bmp->is_from_top ? -bmp->size.height : bmp->size.height);
    put_number(header + 12, 1 | bits << 16);
    put_number(header + 16, has_masks(bmp) ? MASKS : PLAIN);
    for (size_t i = 0; i < 4; i++)
        put_number(header + INFO_HEADER + 4 * i, bmp->masks[i]);
    for (size_t i = 0; i < MIN(entries, bmp->palette.size / bmp->entry_size); i++)
        memcpy(header + V4_HEADER + 4 * i, bmp->palette.data + i * bmp->entry_size, 3);

    if (has_runs(bmp))
        return expand_runs(bmp, file + start, err);
    memcpy(file + start, bmp->data.data, MIN(data_size, bmp->data.size));
    return true;
}

/* Where 32 bits have no masks, stb takes the fourth byte for alpha unless it is 0 throughout. */
static bool decode(struct bytes file, bool converts, struct image *image,
                   struct orientation *orientation, struct error *err)
{
    *orientation = (struct orientation){ 0 };
    struct bmp bmp;
    struct buffer plain = { 0 };
    bool ok = parse(file, &bmp, err) && restate(&bmp, &plain, err) &&
              stb_decode(buffer_bytes(&plain), "BMP", image, err);
    buffer_free(&plain);
    if (ok && converts)
        colour_apply_profile(bmp.profile, image);
    return ok;
}

const struct codec codec_bmp = {
    .title = "BMP",
    .recognises = recognises,
    .probe = probe,
    .decode = decode,
    .encode = stb_encode_bmp,
};
