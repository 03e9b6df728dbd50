/* TGA as a codec. stb_image unpacks the pixels; what they mean is decided here, since it ignores a
 * palette's first index, the alpha of 16 bits, and rows that run from the right. */
#include <string.h>

#include "codec/codec.h"
#include "codec/stb.h"

enum { HEADER_SIZE = 18, FOOTER_SIZE = 26, EXTENSION_SIZE = 495 };
enum { INDEXED = 1, TRUE_COLOUR = 2, GREY = 3, RUN_LENGTH = 8 };  /* The image's type. */
enum { ALPHA_BITS = 15, FROM_RIGHT = 16, FROM_TOP = 32 };         /* Its descriptor. */
enum { LAST_WITHOUT_ALPHA = 2, PREMULTIPLIED = 4, UNSTATED = 5 }; /* Its attributes. */

struct tga {
    struct size size;
    int type, bits, descriptor, attributes;
    bool has_runs;
    int first_index, palette_count, palette_bits;
    const uint8_t *palette;
    struct bytes data;
};

/* A TGA has no signature, so this is asked last. */
static bool recognises(struct bytes file)
{
    int type = file.size >= 3 ? file.data[2] & ~RUN_LENGTH : 0;
    return type >= INDEXED && type <= GREY && file.data[1] <= 1;
}

static size_t size_of(int bits)
{
    return (bits + 7) / 8;
}

static bool is_colour_depth(int bits)
{
    return bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

static bool has_valid_depth(const struct tga *tga)
{
    if (tga->type == TRUE_COLOUR)
        return is_colour_depth(tga->bits);
    return (tga->bits == 8 || tga->bits == 16) &&
           (tga->type == GREY || (tga->palette_count && is_colour_depth(tga->palette_bits)));
}

/* Cuts `data` to the pixels' own bytes, if they are all there. */
static bool measure_data(struct tga *tga)
{
    size_t pixel_size = size_of(tga->bits), left = size_area(tga->size);
    size_t end = tga->has_runs ? 0 : left * pixel_size;
    while (tga->has_runs && left) {
        if (end >= tga->data.size)
            return false;
        int packet = tga->data.data[end];
        size_t count = MIN((size_t)(packet & 127) + 1, left);
        end += 1 + (packet & 128 ? 1 : count) * pixel_size;
        left -= count;
    }
    bool is_whole = end <= tga->data.size;
    tga->data.size = end;
    return is_whole;
}

static int attributes_of(struct bytes file)
{
    static const char signature[] = "TRUEVISION-XFILE.";
    if (file.size < HEADER_SIZE + EXTENSION_SIZE + FOOTER_SIZE ||
        memcmp(file.data + file.size - sizeof signature, signature, sizeof signature) != 0)
        return UNSTATED;
    size_t start = little_endian(file.data + file.size - FOOTER_SIZE, 4);
    if (!start || start > file.size - EXTENSION_SIZE ||
        little_endian(file.data + start, 2) != EXTENSION_SIZE)
        return UNSTATED;
    return MIN(file.data[start + EXTENSION_SIZE - 1], UNSTATED);
}

static bool parse(struct bytes file, struct tga *tga, struct error *err)
{
    if (file.size < HEADER_SIZE)
        return error_set(err, 0, "the TGA ends early");
    const uint8_t *header = file.data;
    *tga = (struct tga){
        .size = { (int)little_endian(header + 12, 2), (int)little_endian(header + 14, 2) },
        .type = header[2] & ~RUN_LENGTH,
        .has_runs = header[2] & RUN_LENGTH,
        .first_index = (int)little_endian(header + 3, 2),
        .palette_count = header[1] ? (int)little_endian(header + 5, 2) : 0,
        .palette_bits = header[7],
        .bits = header[16],
        .descriptor = header[17],
        .attributes = attributes_of(file),
    };
    if (!has_valid_depth(tga) || !size_area(tga->size))
        return error_set(err, 0, "the TGA's header is damaged");
    if (!image_check_size(tga->size.width, tga->size.height, err))
        return false;

    size_t palette_start = HEADER_SIZE + header[0];
    size_t start = palette_start + tga->palette_count * size_of(tga->palette_bits);
    if (start > file.size)
        return error_set(err, 0, "the TGA ends early");
    tga->palette = file.data + palette_start;
    tga->data = (struct bytes){ file.data + start, file.size - start };
    return measure_data(tga) || error_set(err, 0, "the TGA ends early");
}

static struct orientation orientation_of(const struct tga *tga)
{
    return (struct orientation){ .flips_across = tga->descriptor & FROM_RIGHT };
}

static bool probe(struct bytes file, struct image_info *info, struct error *err)
{
    struct tga tga;
    if (!parse(file, &tga, err))
        return false;
    *info = (struct image_info){ .size = tga.size, .orientation = orientation_of(&tga) };
    return true;
}

static bool is_coded(const struct tga *tga)
{
    return tga->type == INDEXED || (tga->type == TRUE_COLOUR && tga->bits <= 16);
}

/* Indices and colours of 16 bits are passed off as grey, whose two bytes end up in red and alpha.
 */
static bool unpack(const struct tga *tga, struct image *image, struct error *err)
{
    const uint8_t header[HEADER_SIZE] = {
        [2] = (is_coded(tga) ? GREY : tga->type) | (tga->has_runs ? RUN_LENGTH : 0),
        [12] = tga->size.width & 0xff,
        [13] = tga->size.width >> 8,
        [14] = tga->size.height & 0xff,
        [15] = tga->size.height >> 8,
        [16] = size_of(tga->bits) * 8,
        [17] = tga->descriptor & FROM_TOP,
    };
    struct buffer plain = { 0 };
    bool ok = buffer_append(&plain, header, sizeof header, err) &&
              buffer_append(&plain, tga->data.data, tga->data.size, err) &&
              stb_decode(buffer_bytes(&plain), "TGA", image, err);
    buffer_free(&plain);
    return ok;
}

static void set_colour(uint8_t *pixel, uint32_t colour, int bits)
{
    for (int i = 0; i < 3; i++)
        pixel[2 - i] =
            bits > 16 ? colour >> 8 * i & 0xff : ((colour >> 5 * i & 31) * 255 + 15) / 31;
    pixel[3] = bits == 32 ? colour >> 24 : bits == 16 && !(colour >> 15) ? 0 : 255;
}

static bool expand_codes(const struct tga *tga, const struct image *image, struct error *err)
{
    size_t entry_size = size_of(tga->palette_bits);
    uint8_t *end = image_at(image, 0, image->height);
    for (uint8_t *pixel = image->pixels; pixel < end; pixel += 4) {
        int code = pixel[0] | (tga->bits > 8 ? pixel[3] << 8 : 0);
        int index = code - tga->first_index;
        if (tga->type != INDEXED)
            set_colour(pixel, code, tga->bits);
        else if (index >= 0 && index < tga->palette_count)
            set_colour(pixel, little_endian(tga->palette + index * entry_size, entry_size),
                       tga->palette_bits);
        else
            return error_set(err, 0, "the TGA is damaged: a pixel is not in its palette");
    }
    return true;
}

static bool is_blank(const struct image *image)
{
    uint8_t *end = image_at(image, 0, image->height);
    for (const uint8_t *pixel = image->pixels; pixel < end; pixel += 4)
        if (pixel[3])
            return false;
    return true;
}

/* Writers state no alpha for pictures that have some, and state the spare bit of 16 and leave it
 * clear. So only the extension area is taken at its word. */
static bool uses_alpha(const struct tga *tga, const struct image *image)
{
    if (tga->attributes != UNSTATED)
        return tga->attributes > LAST_WITHOUT_ALPHA;
    int stated_bits = tga->descriptor & ALPHA_BITS;
    if (tga->type == TRUE_COLOUR && tga->bits == 16 && !stated_bits)
        return false;
    return stated_bits == 8 || !is_blank(image);
}

static bool decode(struct bytes file, bool converts, struct image *image,
                   struct orientation *orientation, struct error *err)
{
    (void)converts;
    struct tga tga;
    if (!parse(file, &tga, err) || !unpack(&tga, image, err) ||
        (is_coded(&tga) && !expand_codes(&tga, image, err)))
        return false;
    *orientation = orientation_of(&tga);
    if (tga.attributes == PREMULTIPLIED)
        image_unpremultiply(image);
    if (!uses_alpha(&tga, image))
        for (int64_t i = 0; i < size_area(tga.size); i++)
            image->pixels[4 * i + 3] = 255;
    return true;
}

const struct codec codec_tga = {
    .title = "TGA",
    .recognises = recognises,
    .probe = probe,
    .decode = decode,
    .encode = stb_encode_tga,
};
