#include "client/decode/texels.h"

#include <string.h>

#include "client/decode/containers.h"
#include "client/decode/pictures.h"

enum { MAX_PICTURE_METADATA = 16 << 20 };

enum encoding { ENCODING_RAW, ENCODING_PNG, ENCODING_JPEG, ENCODING_CONTAINER };

/* The file of a further plane has "@" and the plane's name after its extension. */
static bool has_extension(const char *path, const char *known)
{
    const char *extension = path ? strrchr(path, '.') : NULL;
    known = strrchr(known, '.');
    size_t length = strlen(known);
    return extension && strcspn(extension, "@") == length && strncmp(extension, known, length) == 0;
}

static enum encoding encoding_of(const char *path)
{
    if (has_extension(path, ".png"))
        return ENCODING_PNG;
    if (has_extension(path, ".jpg"))
        return ENCODING_JPEG;
    for (const struct container_format *format = atlasd_containers;
         format < atlasd_containers + CONTAINER_COUNT; format++)
        if (format->extension && has_extension(path, format->extension))
            return ENCODING_CONTAINER;
    return ENCODING_RAW;
}

size_t atlasd_texels_limit(const char *path, const struct shape *shape)
{
    size_t size = atlasd_shape_plane_size(shape);
    switch (encoding_of(path)) {
    case ENCODING_RAW:
        /* zstd's worst case, and a block header for each row in case it was flushed row by row. */
        return size + size / 256 + 64 + (size_t)shape->rect.height * (shape->mip_levels ? 8 : 4);
    case ENCODING_CONTAINER:
        return atlasd_container_limit(shape);
    case ENCODING_PNG:
    case ENCODING_JPEG:
        break;
    }
    return 2 * size + MAX_PICTURE_METADATA; /* It may be an artist's own file. */
}

static void premultiply_pixels(uint8_t *pixel, size_t size)
{
    for (const uint8_t *end = pixel + size; pixel < end; pixel += 4)
        for (int channel = 0; channel < 3 && pixel[3] < 255; channel++)
            pixel[channel] = (uint8_t)((pixel[channel] * pixel[3] + 127) / 255);
}

/* Leaves the pixels alone unless all are grey and opaque. */
static void unmask_pixels(uint8_t *pixels, size_t size)
{
    for (const uint8_t *pixel = pixels; pixel < pixels + size; pixel += 4)
        if (pixel[3] != 255 || pixel[0] != pixel[1] || pixel[0] != pixel[2])
            return;
    for (uint8_t *pixel = pixels; pixel < pixels + size; pixel += 4) {
        pixel[3] = pixel[0];
        memset(pixel, 255, 3);
    }
}

static const char *decode_png_or_jpeg(bool is_png, const void *data, size_t size,
                                      const struct shape *shape, void *pixels)
{
    const struct picture_hook *hook = &shape->hook;
    const char *wrong = NULL;
    if (shape->texture != TEXTURE_RGBA8 || shape->mip_levels > 0)
        wrong = "a PNG or JPEG cannot hold the page's format or mip levels";
    else if (!hook->decode)
        wrong = (is_png ? atlasd_png_decode : atlasd_jpeg_decode)(data, size, shape->rect, pixels);
    else if (!hook->decode(hook->user, data, size, shape->rect.width, shape->rect.height, pixels))
        wrong = "options.decode_picture could not decode it";
    if (!wrong && shape->may_be_mask)
        unmask_pixels(pixels, atlasd_shape_plane_size(shape));
    if (!wrong && shape->premultiplies)
        premultiply_pixels(pixels, atlasd_shape_plane_size(shape));
    return wrong;
}

const char *atlasd_texels_decode(struct decoder *decoder, const char *path, const void *data,
                                 size_t size, const struct shape *shape, void *pixels)
{
    enum encoding encoding = encoding_of(path);
    switch (encoding) {
    case ENCODING_CONTAINER:
        return atlasd_container_decode(data, size, shape, pixels);
    case ENCODING_PNG:
    case ENCODING_JPEG:
        return decode_png_or_jpeg(encoding == ENCODING_PNG, data, size, shape, pixels);
    case ENCODING_RAW:
        break;
    }
    return atlasd_raw_decode(decoder, data, size, atlasd_shape_plane_size(shape), pixels);
}
