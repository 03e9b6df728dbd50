#include "codec/png_file.h"

#include <libdeflate.h>
#include <stdlib.h>

#include "base/memory.h"

bool png_file_recognise(struct bytes file)
{
    if (file.size < PNG_SIGNATURE_SIZE)
        return file.size > 0 && memcmp(file.data, PNG_SIGNATURE, file.size) == 0;
    return memcmp(file.data + 1, "PNG", 3) == 0 ||
           (file.size >= 16 && memcmp(file.data + 12, "IHDR", 4) == 0);
}

static bool is_critical(const struct png_chunk *chunk)
{
    return chunk->type[0] <= 'Z';
}

bool png_chunk_check(const struct png_chunk *chunk, struct error *err)
{
    struct bytes body = chunk->body;
    return libdeflate_crc32(0, body.data - 4, body.size + 4) == png_number(body.data + body.size) ||
           error_set(err, 0, "the PNG's %s chunk has a wrong checksum", chunk->type);
}

bool png_next_chunk(struct bytes *rest, struct png_chunk *chunk, struct error *err)
{
    if (rest->size < PNG_CHUNK_OVERHEAD)
        return error_set(err, 0, "the PNG ends early");
    const uint8_t *type = rest->data + 4;
    for (int i = 0; i < 4; i++)
        if ((type[i] | 32) < 'a' || (type[i] | 32) > 'z')
            return error_set(err, 0, "the PNG is damaged: a chunk has no valid name");
    size_t size = png_number(rest->data);
    if (size > rest->size - PNG_CHUNK_OVERHEAD)
        return error_set(err, 0, "the PNG ends early");

    *chunk = (struct png_chunk){ .body = { type + 4, size } };
    memcpy(chunk->type, type, 4);
    if ((is_critical(chunk) || png_chunk_is(chunk, "tRNS")) && !png_chunk_check(chunk, err))
        return false;
    rest->data += size + PNG_CHUNK_OVERHEAD;
    rest->size -= size + PNG_CHUNK_OVERHEAD;
    return true;
}

static bool read_header(const struct png_chunk *chunk, struct png_file *png, struct error *err)
{
    static const struct {
        int channels, least_depth, most_depth;
    } kinds[] = {
        [PNG_GREY] = { 1, 1, 16 },       [PNG_RGB] = { 3, 8, 16 },  [PNG_INDEXED] = { 1, 1, 8 },
        [PNG_GREY_ALPHA] = { 2, 8, 16 }, [PNG_RGBA] = { 4, 8, 16 },
    };
    if (png_chunk_is(chunk, "CgBI"))
        return error_set(err, 0, "the PNG is in Xcode's own variant (CgBI); use the original");
    if (!png_chunk_is(chunk, "IHDR") || chunk->body.size != PNG_HEADER_SIZE)
        return error_set(err, 0, "the PNG does not start with a header");

    const uint8_t *header = chunk->body.data;
    uint32_t width = png_number(header);
    uint32_t height = png_number(header + 4);
    int depth = header[8];
    int colour = header[9];
    if (width == 0 || height == 0)
        return error_set(err, 0, "the PNG has a width or height of 0");
    if (!image_check_size(width, height, err))
        return false;
    if (colour > PNG_RGBA || !kinds[colour].channels)
        return error_set(err, 0, "the PNG has the unknown colour type %d", colour);
    if (depth < kinds[colour].least_depth || depth > kinds[colour].most_depth || !powerof2(depth))
        return error_set(err, 0, "the PNG has a bit depth of %d, which colour type %d cannot have",
                         depth, colour);
    if (header[10] != 0 || header[11] != 0 || header[12] > 1)
        return error_set(err, 0, "the PNG has an unknown compression, filter or interlace method");

    png->size = (struct size){ (int)width, (int)height };
    png->colour = colour;
    png->depth = depth;
    png->channels = kinds[colour].channels;
    png->interlaced = header[12];
    if (colour == PNG_GREY || colour == PNG_GREY_ALPHA)
        png->space.samples = depth == 16 ? SAMPLES_GREY_16 : SAMPLES_GREY;
    else
        png->space.samples = depth == 16 ? SAMPLES_RGBA_16 : SAMPLES_RGBA;
    return true;
}

static bool transparency_fits(const struct png_file *png, size_t size)
{
    if (png->colour == PNG_INDEXED)
        return size > 0 && size <= png->palette.size / 3;
    return (png->colour == PNG_GREY || png->colour == PNG_RGB) && size == 2U * png->channels;
}

static bool holds_numbers(struct bytes body, const uint32_t *numbers, size_t count)
{
    bool is_same = body.size == 4 * count;
    for (size_t i = 0; is_same && i < count; i++)
        is_same = llabs((int64_t)png_number(body.data + 4 * i) - numbers[i]) <= 1;
    return is_same;
}

static void read_metadata(const struct png_chunk *chunk, struct png_file *png)
{
    /* What the specification has an sRGB picture say in gAMA and cHRM. */
    static const uint32_t gamma = 45455;
    static const uint32_t gamut[] = { 31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000 };
    struct bytes body = chunk->body;
    if (png_chunk_is(chunk, "iCCP")) {
        /* The profile follows a name and the number of a compression method. */
        size_t start = strnlen((const char *)body.data, body.size) + 2;
        if (start < body.size)
            png->space.profile = (struct bytes){ body.data + start, body.size - start };
        png->space.is_deflated = png->has_metadata = true;
    } else if (png_chunk_is(chunk, "cICP") && body.size == CICP_SIZE) {
        memcpy(png->space.cicp, body.data, CICP_SIZE);
        png->has_metadata = true;
    } else if (png_chunk_is(chunk, "eXIf")) {
        png->orientation = orientation_in_exif(body);
        png->has_metadata = true;
    } else if (png_chunk_is(chunk, "gAMA")) {
        png->has_metadata |= !holds_numbers(body, &gamma, 1);
    } else if (png_chunk_is(chunk, "cHRM")) {
        png->has_metadata |= !holds_numbers(body, gamut, ARRAY_LEN(gamut));
    } else if (png_chunk_is(chunk, "acTL") && body.size >= 4 && !png->first_data.data) {
        png->frame_count = png_number(body.data);
    } else if (png_chunk_is(chunk, "fcTL") && !png->first_data.data) {
        png->starts_animation = true;
    }
}

static bool read_chunk(const struct png_chunk *chunk, bool follows_data, struct png_file *png,
                       struct error *err)
{
    size_t size = chunk->body.size;
    bool late = png->first_data.data;
    if (png_chunk_is(chunk, "IDAT")) {
        png->irregular |= late && !follows_data;
        png->data_size += size;
        if (!late)
            png->first_data = chunk->body;
        if (png->colour == PNG_INDEXED && !png->palette.size)
            return error_set(err, 0, "the PNG has no palette");
    } else if (png_chunk_is(chunk, "PLTE")) {
        png->irregular |= late || png->palette.data || png->transparency.data || size == 0 ||
                          size % 3 || size / 3 > 1U << MIN(png->depth, 8);
        png->palette = chunk->body;
    } else if (png_chunk_is(chunk, "tRNS")) {
        png->irregular |= late || png->transparency.data || !transparency_fits(png, size);
        png->transparency = chunk->body;
    } else if (!is_critical(chunk)) {
        read_metadata(chunk, png);
    } else if (!png_chunk_is(chunk, "IEND")) {
        return error_set(err, 0, "the PNG has an unexpected %s chunk", chunk->type);
    }
    return true;
}

bool png_file_parse(struct bytes file, struct png_file *png, struct error *err)
{
    *png = (struct png_file){ .file = file };
    if (file.size < PNG_SIGNATURE_SIZE)
        return error_set(err, 0, "the PNG ends early");
    if (memcmp(file.data, PNG_SIGNATURE, PNG_SIGNATURE_SIZE) != 0)
        return error_set(err, 0,
                         "the PNG's signature is damaged, as when a file is copied as text");

    struct bytes rest = { file.data + PNG_SIGNATURE_SIZE, file.size - PNG_SIGNATURE_SIZE };
    struct png_chunk chunk;
    if (!png_next_chunk(&rest, &chunk, err) || !read_header(&chunk, png, err))
        return false;
    while (!png_chunk_is(&chunk, "IEND")) {
        bool follows_data = png_chunk_is(&chunk, "IDAT");
        if (!png_next_chunk(&rest, &chunk, err) || !read_chunk(&chunk, follows_data, png, err))
            return false;
    }
    if (png->data_size == 0)
        return error_set(err, 0, "the PNG has no image data");
    if (png_row_size(png) * png->size.height / DEFLATE_BEST_RATIO > png->data_size)
        return error_set(err, 0, "the PNG has too little data for %dx%d pixels", png->size.width,
                         png->size.height);
    return true;
}
