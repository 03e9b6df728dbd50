#include <errno.h>
#include <stdlib.h>

#include "codec/png_file.h"
#include "os/heap.h"
#include "protocol/png_rgba.h"

static void fail(png_structp reader, const char *message)
{
    error_fill(png_get_error_ptr(reader), 0, 0, "the PNG is damaged: %s", message);
    png_longjmp(reader, 1);
}

/* As png_begin_rgba, but for a file of 16 bits, which it keeps. */
static int begin_deep(png_structp reader, png_infop info, struct png_unread *file)
{
    png_set_read_fn(reader, file, png_feed);
    png_set_keep_unknown_chunks(reader, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(reader, info);
    png_set_expand(reader);
    png_set_gray_to_rgb(reader);
    png_set_add_alpha(reader, 0xffff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(reader);
    png_read_update_info(reader, info);
    return passes;
}

typedef int beginning(png_structp reader, png_infop info, struct png_unread *file);

static bool read_trapped(png_structp reader, png_infop info, struct png_unread *file,
                         beginning *begin, uint8_t *samples, size_t stride)
{
    if (setjmp(png_jmpbuf(reader)))
        return false;
    png_read_rgba(reader, info, begin(reader, info, file), samples, stride);
    return true;
}

static bool read_samples(const struct png_file *png, beginning *begin, uint8_t *samples,
                         size_t stride, struct error *err)
{
    struct png_unread file = { png->file.data, png->file.size };
    png_structp reader =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, err, fail, png_ignore_warning);
    png_infop info = png_create_info_struct(reader);
    bool ok = info ? read_trapped(reader, info, &file, begin, samples, stride)
                   : error_set(err, ENOMEM, "cannot start to read the PNG");
    png_destroy_read_struct(&reader, &info, NULL);
    return ok;
}

bool png_decode_any(const struct png_file *png, struct image *image, struct error *err)
{
    bool ok = image_create(image, png->size, err) &&
              read_samples(png, png_begin_rgba, image->pixels, image->stride, err);
    if (!ok)
        image_free(image);
    return ok;
}

bool png_decode_deep(const struct png_file *png, struct image *image, struct error *err)
{
    size_t stride = (size_t)png->size.width * 8;
    uint8_t *samples = heap_allocate_pixels(stride * png->size.height);
    if (!samples)
        return error_set(err, ENOMEM, "cannot hold %dx%d pixels", png->size.width,
                         png->size.height);
    bool ok =
        read_samples(png, begin_deep, samples, stride, err) && image_create(image, png->size, err);
    if (ok)
        colour_convert(&png->space, samples, image);
    free(samples);
    return ok;
}
