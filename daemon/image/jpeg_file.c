#include "image/jpeg_file.h"

#include <jerror.h>
#include <string.h>

enum {
    MARKER = 0xff,
    MARKER_TEM = 0x01,
    MARKER_SOI = 0xd8,
    MARKER_SOS = 0xda,
    /* Each scan is a pass over the whole picture. Encoders write about ten. */
    MAX_SCANS = 100,
};

static void fail(j_common_ptr codec)
{
    struct jpeg_trap *trap = (struct jpeg_trap *)codec->err;
    char message[JMSG_LENGTH_MAX];
    codec->err->format_message(codec, message);
    error_fill(trap->err, 0, 0, "the JPEG cannot be %s: %s",
               codec->is_decompressor ? "read" : "written", message);
    longjmp(trap->escape, 1);
}

/* libjpeg only warns where it makes up pixels for data that is lost. */
static void judge_message(j_common_ptr codec, int level)
{
    int code = codec->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        fail(codec);
}

struct jpeg_error_mgr *jpeg_trap_init(struct jpeg_trap *trap, struct error *err)
{
    jpeg_std_error(&trap->manager);
    trap->manager.error_exit = fail;
    trap->manager.emit_message = judge_message;
    trap->err = err;
    return &trap->manager;
}

bool jpeg_file_recognise(struct bytes file)
{
    return file.size >= 2 && file.data[0] == MARKER && file.data[1] == MARKER_SOI;
}

/* Looks for the end marker, stepping over segments, since a thumbnail in one has its own. */
static bool check_whole(struct bytes file, struct error *err)
{
    int scans = 0;
    for (size_t at = 2; at + 1 < file.size;) {
        const uint8_t *marker = memchr(file.data + at, MARKER, file.size - at - 1);
        if (!marker)
            break;
        at = marker + 1 - file.data;
        int code = marker[1];
        if (code == JPEG_EOI)
            return true;
        if (code == MARKER_SOS && ++scans > MAX_SCANS)
            return error_set(err, 0, "the JPEG is past the limit of %d scans", MAX_SCANS);
        bool has_length =
            code > MARKER_TEM && code != MARKER && (code < JPEG_RST0 || code > MARKER_SOI);
        if (has_length && at + 2 < file.size)
            at += 1 + (marker[2] << 8 | marker[3]);
    }
    return error_set(err, 0, "the JPEG ends early");
}

/* Adobe's programs store the inks inverted, and say so with a marker. */
static void inks_to_rgba(uint8_t *row, int count, bool inverted)
{
    int flip = inverted ? 0 : 255;
    for (int x = 0; x < count; x++, row += 4) {
        for (int i = 0; i < 3; i++)
            row[i] = ((row[i] ^ flip) * (row[3] ^ flip) + 127) / 255;
        row[3] = 255;
    }
}

static bool read_pixels(struct jpeg_decompress_struct *reader, struct size size,
                        struct image *image, struct error *err)
{
    if (!image_create(image, size, err))
        return false;
    bool inks = reader->out_color_space == JCS_CMYK;
    if (!inks)
        reader->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(reader);
    for (int y = 0; y < size.height; y++) {
        uint8_t *row = image_at(image, 0, y);
        jpeg_read_scanlines(reader, &row, 1);
        if (inks)
            inks_to_rgba(row, size.width, reader->saw_Adobe_marker);
    }
    return true;
}

static bool read_trapped(struct jpeg_decompress_struct *reader, struct jpeg_trap *trap,
                         struct bytes file, struct size *size, struct image *image)
{
    if (setjmp(trap->escape))
        return false;
    jpeg_create_decompress(reader);
    jpeg_mem_src(reader, file.data, file.size);
    jpeg_read_header(reader, TRUE);
    *size = (struct size){ (int)reader->image_width, (int)reader->image_height };
    return image_check_size(size->width, size->height, trap->err) &&
           (!image || read_pixels(reader, *size, image, trap->err));
}

bool jpeg_file_read(struct bytes file, struct size *size, struct image *image, struct error *err)
{
    if (image)
        *image = (struct image){ 0 };
    if (!check_whole(file, err))
        return false;
    struct jpeg_trap trap;
    struct jpeg_decompress_struct reader = { .err = jpeg_trap_init(&trap, err) };
    bool ok = read_trapped(&reader, &trap, file, size, image);
    jpeg_destroy_decompress(&reader);
    if (!ok && image)
        image_free(image);
    return ok;
}
