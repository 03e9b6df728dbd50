#include "client/decode/pictures.h"

#include <setjmp.h>

#include "client/io/text.h"
#include "protocol/jpeg.h"
#include "protocol/png_rgba.h"

#define WRONG_SIZE "its picture is not of the page's size"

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

struct jpeg_reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
};

static void jpeg_failed(j_common_ptr jpeg)
{
    longjmp(((struct jpeg_reader *)jpeg)->escape, 1);
}

static void jpeg_warned(j_common_ptr jpeg, int level)
{
    if (jpeg_message_is_loss(jpeg, level))
        jpeg_failed(jpeg);
}

static void jpeg_progressed(j_common_ptr jpeg)
{
    if (((j_decompress_ptr)jpeg)->input_scan_number > MAX_JPEG_SCANS)
        jpeg_failed(jpeg);
}

static const char *read_jpeg(struct jpeg_reader *reader, const void *data, size_t size,
                             struct atlasd_rect rect, JSAMPLE *pixels)
{
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    if (setjmp(reader->escape))
        return "its JPEG is cut off or damaged";
    jpeg_create_decompress(jpeg);
    jpeg->progress = &reader->progress;
    jpeg_mem_src(jpeg, data, size);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->image_width != (JDIMENSION)rect.width ||
        jpeg->image_height != (JDIMENSION)rect.height)
        return WRONG_SIZE;
    jpeg_read_rgba(jpeg, pixels, (size_t)rect.width * 4);
    return NULL;
}

const char *atlasd_jpeg_decode(const void *data, size_t size, struct atlasd_rect rect, void *pixels)
{
    struct jpeg_reader reader = { .progress.progress_monitor = jpeg_progressed };
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = jpeg_failed;
    reader.errors.emit_message = jpeg_warned;
    const char *wrong = read_jpeg(&reader, data, size, rect, pixels);
    jpeg_destroy_decompress(&reader.jpeg);
    return wrong;
}
