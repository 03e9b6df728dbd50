#include "client/pictures.h"

#include <png.h>
#include <setjmp.h>
#include <string.h>

#include "client/support.h"
#include "protocol/jpeg.h"

#define WRONG_SIZE "its picture is not of the page's size"

struct unread {
    const char *data;
    size_t size;
};

static void png_failed(png_structp reader, const char *message)
{
    (void)message;
    png_longjmp(reader, 1);
}

static void png_warned(png_structp reader, const char *message)
{
    (void)reader;
    (void)message;
}

static void feed_png(png_structp reader, png_bytep to, size_t size)
{
    struct unread *unread = png_get_io_ptr(reader);
    if (size > unread->size)
        png_longjmp(reader, 1);
    memcpy(to, unread->data, size);
    unread->data += size;
    unread->size -= size;
}

/* Not libpng's simplified reader, which would apply gamma and does not notice a missing end. */
static const char *read_png(png_structp reader, png_infop info, struct atlasd_rect rect,
                            png_bytep pixels)
{
    if (setjmp(png_jmpbuf(reader)))
        return "its PNG is cut off or damaged";
    png_set_keep_unknown_chunks(reader, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(reader, info);
    png_set_expand(reader);
    png_set_scale_16(reader);
    png_set_gray_to_rgb(reader);
    png_set_add_alpha(reader, 0xff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(reader);
    png_read_update_info(reader, info);
    size_t stride = (size_t)rect.width * 4;
    if (png_get_rowbytes(reader, info) != stride ||
        png_get_image_height(reader, info) != (png_uint_32)rect.height)
        return WRONG_SIZE;
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < rect.height; y++)
            png_read_row(reader, pixels + y * stride, NULL);
    png_read_end(reader, NULL);
    return NULL;
}

const char *atlasd_png_decode(const void *data, size_t size, struct atlasd_rect rect, void *pixels)
{
    struct unread unread = { data, size };
    png_structp reader =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, png_failed, png_warned);
    png_infop info = png_create_info_struct(reader);
    png_set_read_fn(reader, &unread, feed_png);
    const char *wrong = info ? read_png(reader, info, rect, pixels) : OUT_OF_MEMORY;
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

static const char *read_jpeg(struct jpeg_reader *reader, struct unread file,
                             struct atlasd_rect rect, JSAMPLE *pixels)
{
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    if (setjmp(reader->escape))
        return "its JPEG is cut off or damaged";
    jpeg_create_decompress(jpeg);
    jpeg->progress = &reader->progress;
    jpeg_mem_src(jpeg, (const unsigned char *)file.data, file.size);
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
    const char *wrong = read_jpeg(&reader, (struct unread){ data, size }, rect, pixels);
    jpeg_destroy_decompress(&reader.jpeg);
    return wrong;
}
