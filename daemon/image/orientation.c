#include "image/orientation.h"

#include <string.h>

#include "base/memory.h"

enum { TIFF_HEADER_SIZE = 8, TIFF_ENTRY_SIZE = 12, TIFF_SHORT = 3, TIFF_LONG = 4 };
enum { TAG_ORIENTATION = 0x112 };
enum { TILE = 32 }; /* Transposing tile by tile keeps the rows that are read in the cache. */

static const struct orientation by_tag[] = {
    [2] = { .flips_across = true },
    [3] = { .flips_across = true, .flips_down = true },
    [4] = { .flips_down = true },
    [5] = { .transposes = true },
    [6] = { .flips_down = true, .transposes = true },
    [7] = { .flips_across = true, .flips_down = true, .transposes = true },
    [8] = { .flips_across = true, .transposes = true },
};

/* 0 past the end. */
static size_t number_at(struct bytes tiff, size_t at, size_t count)
{
    if (at > tiff.size || count > tiff.size - at)
        return 0;
    uint64_t number = little_endian(tiff.data + at, count);
    return tiff.data[0] == 'I' ? number : __builtin_bswap64(number) >> (64 - 8 * count);
}

struct orientation orientation_in_exif(struct bytes exif)
{
    /* A JPEG has this in front, and some programs copy it into other formats. */
    static const char label[] = "Exif\0";
    if (exif.size >= sizeof label && memcmp(exif.data, label, sizeof label) == 0)
        exif = (struct bytes){ exif.data + sizeof label, exif.size - sizeof label };
    if (exif.size < TIFF_HEADER_SIZE ||
        (memcmp(exif.data, "II*\0", 4) != 0 && memcmp(exif.data, "MM\0*", 4) != 0))
        return (struct orientation){ 0 };

    size_t directory = number_at(exif, 4, 4);
    size_t tag = 0;
    for (size_t i = 0; i < number_at(exif, directory, 2); i++) {
        size_t entry = directory + 2 + i * TIFF_ENTRY_SIZE;
        size_t type = number_at(exif, entry + 2, 2);
        if (number_at(exif, entry, 2) == TAG_ORIENTATION &&
            (type == TIFF_SHORT || type == TIFF_LONG))
            tag = number_at(exif, entry + 8, type == TIFF_SHORT ? 2 : 4);
    }
    return by_tag[tag < ARRAY_LEN(by_tag) ? tag : 0];
}

struct size orientation_size(struct orientation orientation, struct size stored)
{
    return orientation.transposes ? (struct size){ stored.height, stored.width } : stored;
}

bool orientation_apply(struct orientation orientation, struct image *image, struct error *err)
{
    if (orientation_is_upright(orientation))
        return true;
    struct image upright;
    struct size stored = { image->width, image->height };
    if (!image_create(&upright, orientation_size(orientation, stored), err))
        return false;

    const uint8_t *first = image_at(image, orientation.flips_across ? stored.width - 1 : 0,
                                    orientation.flips_down ? stored.height - 1 : 0);
    ptrdiff_t across = orientation.flips_across ? -4 : 4;
    ptrdiff_t down = (ptrdiff_t)image->stride * (orientation.flips_down ? -1 : 1);
    ptrdiff_t x_step = orientation.transposes ? down : across;
    ptrdiff_t y_step = orientation.transposes ? across : down;
    for (int top = 0; top < upright.height; top += TILE)
        for (int left = 0; left < upright.width; left += TILE)
            for (int y = top; y < MIN(top + TILE, upright.height); y++)
                for (int x = left; x < MIN(left + TILE, upright.width); x++)
                    memcpy(image_at(&upright, x, y), first + x * x_step + y * y_step, 4);
    image_free(image);
    *image = upright;
    return true;
}
