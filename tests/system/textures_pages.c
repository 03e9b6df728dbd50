#include "tests/system/textures_pages.h"

#include <stdlib.h>
#include <zstd.h>

const struct format formats[FORMAT_COUNT] = {
    { "rgba8", 1, 4, 1 },    { "rgba4444", 1, 2, 4 }, { "rgb565", 1, 2, 4 },
    { "etc1", 4, 8, 4 },     { "etc2", 4, 16, 4 },    { "pvrtc4", 4, 8, 4 },
    { "astc4x4", 4, 16, 4 }, { "astc6x6", 6, 16, 6 }, { "astc8x8", 8, 16, 8 },
    { "bc1", 4, 8, 4 },      { "bc3", 4, 16, 4 },
};

const struct format *format_of(json_t *page)
{
    const char *name = json_string_value(json_at(page, "texture"));
    const struct format *format = formats;
    while (format + 1 < formats + FORMAT_COUNT && strcmp(format->name, name) != 0)
        format++;
    ck_assert_str_eq(format->name, name);
    return format;
}

int int_at(json_t *object, const char *key)
{
    return (int)json_integer_value(json_at(object, key));
}

int alignment_of(json_t *page)
{
    return format_of(page)->align << int_at(page, "mipmaps");
}

static bool is_pvrtc(const struct format *format)
{
    return strcmp(format->name, "pvrtc4") == 0;
}

static size_t blocks_along(const struct format *format, int side, int level)
{
    size_t count = ((side >> level) + format->side - 1) / format->side;
    size_t least = is_pvrtc(format) ? 2 : 1;
    return count > least ? count : least;
}

static size_t level_size(const struct format *format, int width, int height, int level)
{
    return blocks_along(format, width, level) * blocks_along(format, height, level) * format->bytes;
}

/* `holder` is the page or one of its patches. */
static struct texels fetch(struct daemon *atlasd, json_t *page, json_t *holder, int width,
                           int height)
{
    size_t size = 0;
    for (int level = 0; level <= int_at(page, "mipmaps"); level++)
        size += level_size(format_of(page), width, height, level);
    ck_assert(!json_at(page, "alpha") == !json_at(holder, "alpha"));

    json_t *urls[] = { json_at(holder, "raw"),
                       holder == page ? json_at(page, "alpha", "raw") : json_at(holder, "alpha") };
    struct texels texels = { 0 };
    for (int plane = 0; plane < 2 && urls[plane]; plane++) {
        struct blob frame = http_body(atlasd, json_string_value(urls[plane]));
        struct blob *bytes = &texels.planes[plane];
        *bytes = (struct blob){ keep(calloc(size + 1, 1)), size };
        ck_assert_uint_eq(ZSTD_decompress(bytes->data, size, frame.data, frame.size), size);
    }
    return texels;
}

struct texels texels_fetch(struct daemon *atlasd, json_t *page)
{
    return fetch(atlasd, page, page, int_at(page, "width"), int_at(page, "height"));
}

static size_t morton_index(size_t x, size_t y)
{
    size_t index = 0;
    for (int bit = 0; bit < 16; bit++)
        index |= (y >> bit & 1) << 2 * bit | (x >> bit & 1) << (2 * bit + 1);
    return index;
}

static void patch_plane(char *to, const char *from, json_t *page, const int rect[4])
{
    const struct format *format = format_of(page);
    for (int level = 0; level <= int_at(page, "mipmaps"); level++) {
        size_t page_across = blocks_along(format, int_at(page, "width"), level);
        size_t page_down = blocks_along(format, int_at(page, "height"), level);
        size_t left = (rect[0] >> level) / format->side;
        size_t top = (rect[1] >> level) / format->side;
        size_t right = left + blocks_along(format, rect[2], level);
        size_t bottom = top + blocks_along(format, rect[3], level);
        ck_assert_msg(right <= page_across && bottom <= page_down, "a patch overhangs its page");
        for (size_t y = top; y < bottom; y++) {
            for (size_t x = left; x < right; x++, from += format->bytes) {
                size_t index = is_pvrtc(format) ? morton_index(x, y) : y * page_across + x;
                memcpy(to + index * format->bytes, from, format->bytes);
            }
        }
        to += page_across * page_down * format->bytes;
    }
}

void texels_patch(struct daemon *atlasd, struct texels *texels, json_t *page, json_t *patch)
{
    int rect[4];
    for (int i = 0; i < 4; i++)
        rect[i] = number_in(patch, "rect", i);
    int align = alignment_of(page);
    ck_assert_msg(rect[0] % align == 0 && rect[1] % align == 0 &&
                      (rect[2] % align == 0 || rect[0] + rect[2] == int_at(page, "width")) &&
                      (rect[3] % align == 0 || rect[1] + rect[3] == int_at(page, "height")),
                  "not whole blocks: %s", json_text(patch));

    struct texels blocks = fetch(atlasd, page, patch, rect[2], rect[3]);
    for (int plane = 0; plane < 2 && blocks.planes[plane].data; plane++)
        patch_plane(texels->planes[plane].data, blocks.planes[plane].data, page, rect);
}

bool texels_equal(const struct texels *a, const struct texels *b)
{
    for (int plane = 0; plane < 2; plane++) {
        size_t size = a->planes[plane].size;
        if (size != b->planes[plane].size ||
            (size && memcmp(a->planes[plane].data, b->planes[plane].data, size) != 0))
            return false;
    }
    return true;
}
