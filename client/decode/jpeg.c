/* libjpeg cannot be folded into atlasd.c, so there stb_image reads JPEG. */
#include "client/decode/pictures.h"

#include "client/io/text.h"

#define DAMAGED_JPEG "its JPEG is cut off or damaged"

#if defined(ATLASD_NO_PICTURES)
const char *atlasd_jpeg_decode(const void *data, size_t size, struct atlasd_rect rect, void *pixels)
{
    (void)data, (void)size, (void)rect, (void)pixels;
    return NO_PICTURE_DECODER;
}
#elif defined(ATLASD_TWO_FILES)
#include <limits.h>
#include <stb_image.h>
#include <string.h>

/* stb_image makes up the rest of a file that is cut off. Segments are stepped over, since a
 * thumbnail in one has its own end. */
static bool jpeg_has_end(const uint8_t *file, size_t size)
{
    enum { FIRST_SEGMENT = 0xC0, FIRST_RESTART = 0xD0, END = 0xD9, FILL = 0xFF };
    for (size_t at = 0; at + 1 < size; at++) {
        int marker = file[at] == FILL ? file[at + 1] : 0;
        if (marker == END)
            return true;
        bool has_length =
            marker >= FIRST_SEGMENT && marker != FILL && (marker < FIRST_RESTART || marker > END);
        if (has_length && at + 3 < size)
            at += 1 + (size_t)(file[at + 2] << 8 | file[at + 3]);
    }
    return false;
}

const char *atlasd_jpeg_decode(const void *data, size_t size, struct atlasd_rect rect, void *pixels)
{
    int width, height;
    if (size > INT_MAX || !jpeg_has_end(data, size) ||
        !stbi_info_from_memory(data, (int)size, &width, &height, NULL))
        return DAMAGED_JPEG;
    if (width != rect.width || height != rect.height)
        return WRONG_SIZE;
    stbi_uc *decoded = stbi_load_from_memory(data, (int)size, &width, &height, NULL, 4);
    if (!decoded)
        return DAMAGED_JPEG;
    memcpy(pixels, decoded, (size_t)width * height * 4);
    stbi_image_free(decoded);
    return NULL;
}
#else
#include <setjmp.h>

#include "protocol/jpeg.h"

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
        return DAMAGED_JPEG;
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
#endif
