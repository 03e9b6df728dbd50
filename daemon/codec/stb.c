#include "codec/stb.h"

#include <errno.h>
#include <limits.h>

/* The analyser needs only their declarations. */
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_THREAD_LOCALS
#define STBI_NO_FAILURE_STRINGS
#define STBI_WRITE_NO_STDIO
#include <stb_image.h>
#include <stb_image_write.h>

bool stb_decode(struct bytes file, const char *title, struct image *image, struct error *err)
{
    int width, height;
    uint8_t *pixels = file.size > INT_MAX ? NULL
                                          : stbi_load_from_memory(file.data, (int)file.size, &width,
                                                                  &height, NULL, 4);
    if (!pixels)
        return error_set(err, ENOMEM, "cannot hold the %s's pixels", title);
    *image = (struct image){ width, height, (size_t)width * 4, pixels };
    return true;
}

struct writing {
    struct buffer *out;
    struct error *err;
    bool ok;
};

static void append(void *context, void *data, int size)
{
    struct writing *writing = context;
    writing->ok = writing->ok && buffer_append(writing->out, data, size, writing->err);
}

typedef int writer(stbi_write_func *append, void *context, int width, int height, int channels,
                   const void *pixels);

/* More loaders take 24 bits than 32. */
static void drop_alpha(const struct image *image)
{
    size_t count = (size_t)image->width * image->height;
    for (size_t i = 0; i < count; i++)
        for (size_t channel = 0; channel < 3; channel++)
            image->pixels[3 * i + channel] = image->pixels[4 * i + channel];
}

static bool encode(writer *write_file, struct rows rows, struct buffer *out, struct error *err)
{
    struct image image;
    if (!image_of_rows(rows, &image, err))
        return false;
    bool is_opaque = image_is_opaque(&image);
    if (is_opaque)
        drop_alpha(&image);
    struct writing writing = { out, err, true };
    write_file(append, &writing, image.width, image.height, is_opaque ? 3 : 4, image.pixels);
    image_free(&image);
    return writing.ok;
}

bool stb_encode_bmp(struct rows rows, struct buffer *out, struct error *err)
{
    return encode(stbi_write_bmp_to_func, rows, out, err);
}

bool stb_encode_tga(struct rows rows, struct buffer *out, struct error *err)
{
    return encode(stbi_write_tga_to_func, rows, out, err);
}
