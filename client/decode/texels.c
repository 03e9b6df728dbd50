#include "client/decode/texels.h"

#include <string.h>

#include "client/decode/containers.h"
#include "client/decode/pictures.h"

enum { MAX_PICTURE_METADATA = 16 << 20 };

static const struct picture_kind {
    const char *extension;
    const char *(*decode)(const void *data, size_t size, struct atlasd_rect rect, void *pixels);
    const char *(*lack)(void); /* For one whose library is optional. */
    bool may_blur_colour;      /* Apart from its alpha. */
} picture_kinds[] = {
    { ".png", atlasd_png_decode, NULL, false },
    { ".jpg", atlasd_jpeg_decode, NULL, false },
    { ".webp", atlasd_webp_decode, atlasd_webp_lack, true },
    { ".avif", atlasd_avif_decode, atlasd_avif_lack, true },
};

/* The file of a further plane has "@" and the plane's name after its extension. */
static bool has_extension(const char *path, const char *known)
{
    const char *extension = path ? strrchr(path, '.') : NULL;
    known = strrchr(known, '.');
    size_t length = strlen(known);
    return extension && strcspn(extension, "@") == length && strncmp(extension, known, length) == 0;
}

static const struct picture_kind *picture_kind_of(const char *path)
{
    for (size_t i = 0; i < sizeof picture_kinds / sizeof *picture_kinds; i++)
        if (has_extension(path, picture_kinds[i].extension))
            return &picture_kinds[i];
    return NULL;
}

static bool is_texture_file(const char *path)
{
    for (const struct container_format *format = atlasd_containers;
         format < atlasd_containers + CONTAINER_COUNT; format++)
        if (format->extension && !format->is_picture && has_extension(path, format->extension))
            return true;
    return false;
}

struct support atlasd_texels_support(enum container container, bool has_hook)
{
    const struct picture_kind *kind = picture_kind_of(atlasd_containers[container].extension);
    if (!kind || !kind->lack)
        return (struct support){ 0 };
    return has_hook ? (struct support){ .is_doubtful = true }
                    : (struct support){ .lack = kind->lack() };
}

size_t atlasd_texels_limit(const char *path, const struct shape *shape)
{
    size_t size = atlasd_shape_plane_size(shape);
    if (picture_kind_of(path))
        return 2 * size + MAX_PICTURE_METADATA; /* It may be an artist's own file. */
    if (is_texture_file(path))
        return atlasd_container_limit(shape);
    /* zstd's worst case, and a block header for each row in case it was flushed row by row. */
    return size + size / 256 + 64 + (size_t)shape->rect.height * (shape->mip_levels ? 8 : 4);
}

/* Premultiplied colour that is above its alpha would be added to whatever lies behind. */
static void clamp_to_alpha(uint8_t *pixel, size_t size)
{
    for (const uint8_t *end = pixel + size; pixel < end; pixel += 4)
        for (int channel = 0; channel < 3; channel++)
            pixel[channel] = pixel[channel] < pixel[3] ? pixel[channel] : pixel[3];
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

static const char *decode_picture_file(const struct picture_kind *kind, const void *data,
                                       size_t size, const struct shape *shape, void *pixels)
{
    const struct picture_hook *hook = &shape->hook;
    const char *wrong = NULL;
    if (shape->texture != TEXTURE_RGBA8 || shape->mip_levels > 0)
        wrong = "a picture file cannot hold the page's format or mip levels";
    else if (!hook->decode)
        wrong = kind->decode(data, size, shape->rect, pixels);
    else if (!hook->decode(hook->user, data, size, shape->rect.width, shape->rect.height, pixels))
        wrong = "options.decode_picture could not decode it";
    if (!wrong && shape->is_premultiplied && kind->may_blur_colour)
        clamp_to_alpha(pixels, atlasd_shape_plane_size(shape));
    if (!wrong && shape->may_be_mask)
        unmask_pixels(pixels, atlasd_shape_plane_size(shape));
    if (!wrong && shape->premultiplies)
        premultiply_pixels(pixels, atlasd_shape_plane_size(shape));
    return wrong;
}

const char *atlasd_texels_decode(struct decoder *decoder, const char *path, const void *data,
                                 size_t size, const struct shape *shape, void *pixels)
{
    const struct picture_kind *kind = picture_kind_of(path);
    if (kind)
        return decode_picture_file(kind, data, size, shape, pixels);
    if (is_texture_file(path))
        return atlasd_container_decode(data, size, shape, pixels);
    return atlasd_raw_decode(decoder, data, size, atlasd_shape_plane_size(shape), pixels);
}
