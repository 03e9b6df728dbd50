#include <errno.h>
#include <png.h>

#include "image/png_file.h"

static void fail(png_structp reader, const char *message)
{
    error_fill(png_get_error_ptr(reader), 0, 0, "the PNG is damaged: %s", message);
    png_longjmp(reader, 1);
}

static void ignore_warning(png_structp reader, const char *message)
{
    (void)reader, (void)message;
}

static void read_bytes(png_structp reader, png_bytep out, size_t size)
{
    struct bytes *rest = png_get_io_ptr(reader);
    if (size > rest->size)
        png_error(reader, "it ends early");
    memcpy(out, rest->data, size);
    *rest = (struct bytes){ rest->data + size, rest->size - size };
}

static bool read_pixels(png_structp reader, png_infop info, const struct image *image)
{
    if (setjmp(png_jmpbuf(reader)))
        return false;
    /* Skips all but the chunks that hold pixels, so that no profile or text is inflated. */
    png_set_keep_unknown_chunks(reader, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(reader, info);
    png_set_expand(reader);
    png_set_scale_16(reader);
    png_set_gray_to_rgb(reader);
    png_set_add_alpha(reader, 0xffff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(reader);
    png_read_update_info(reader, info);
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < image->height; y++)
            png_read_row(reader, image_at(image, 0, y), NULL);
    return true;
}

bool png_decode_any(const struct png_file *png, struct image *image, struct error *err)
{
    if (!image_create(image, png->size, err))
        return false;
    struct bytes rest = png->file;
    png_structp reader = png_create_read_struct(PNG_LIBPNG_VER_STRING, err, fail, ignore_warning);
    png_infop info = png_create_info_struct(reader);
    png_set_read_fn(reader, &rest, read_bytes);
    bool ok = info ? read_pixels(reader, info, image)
                   : error_set(err, ENOMEM, "cannot start to read the PNG");
    png_destroy_read_struct(&reader, &info, NULL);
    if (!ok)
        image_free(image);
    return ok;
}
