/* Plain pictures, and the numbers of a manifest as text that is easy to compare. */
#ifndef SYSTEM_MEASURES_H
#define SYSTEM_MEASURES_H
#include "tests/support/expect.h"

/* "1.5 2" for [1.5, 2], to four figures; "" if there is no such member. */
static inline const char *measures_of(json_t *object, const char *key)
{
    const char *text = "";
    size_t index;
    json_t *number;
    json_array_foreach (json_at(object, key), index, number)
        text = text_of("%s%s%.4g", text, index ? " " : "", json_number_value(number));
    return text;
}

#define assert_measures(object, key, expected) ck_assert_str_eq(measures_of(object, key), expected)

/* Opaque and all of one grey, which survives any resizing and so tells which file was used. */
static inline struct picture picture_grey(int grey, int width, int height)
{
    struct picture picture = picture_blank(width, height);
    for (int i = 0; i < 4 * width * height; i++)
        picture.pixels[i] = i % 4 == 3 ? 255 : grey;
    return picture;
}

static inline void save_grey(const char *path, int grey, int width, int height)
{
    write_file(path, png_of(picture_grey(grey, width, height)));
}

#endif
