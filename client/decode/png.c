#include "client/decode/pictures.h"

#include <setjmp.h>

#include "client/io/text.h"

#ifdef ATLASD_NO_PICTURES
const char *atlasd_png_decode(const void *data, size_t size, struct atlasd_rect rect, void *pixels)
{
    (void)data, (void)size, (void)rect, (void)pixels;
    return NO_PICTURE_DECODER;
}
#else
#include "protocol/png_rgba.h"

static void png_failed(png_structp reader, const char *message)
{
    (void)message;
    png_longjmp(reader, 1);
}

static const char *read_png(png_structp reader, png_infop info, struct png_unread *file,
                            struct atlasd_rect rect, png_bytep pixels)
{
    if (setjmp(png_jmpbuf(reader)))
        return "its PNG is cut off or damaged";
#ifdef PNG_IGNORE_ADLER32 /* From 1.6.41, libpng has it only if it was built to. */
    /* The chunks' CRCs cover the same damage, and go over far fewer bytes. */
    png_set_option(reader, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
#endif
    int passes = png_begin_rgba(reader, info, file);
    size_t stride = (size_t)rect.width * 4;
    if (png_get_rowbytes(reader, info) != stride ||
        png_get_image_height(reader, info) != (png_uint_32)rect.height)
        return WRONG_SIZE;
    png_read_rgba(reader, info, passes, pixels, stride);
    png_read_end(reader, NULL);
    return NULL;
}

const char *atlasd_png_decode(const void *data, size_t size, struct atlasd_rect rect, void *pixels)
{
    struct png_unread file = { data, size };
    png_structp reader =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, png_failed, png_ignore_warning);
    png_infop info = png_create_info_struct(reader);
    const char *wrong = info ? read_png(reader, info, &file, rect, pixels) : OUT_OF_MEMORY;
    png_destroy_read_struct(&reader, &info, NULL);
    return wrong;
}
#endif
