/* A page may be an artist's own JPEG, so daemon and client must read one alike. */
#ifndef PROTOCOL_JPEG_H
#define PROTOCOL_JPEG_H
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* It needs stdio.h first. */
#include <jpeglib.h>

/* It needs jpeglib.h first. */
#include <jerror.h>

/* Each scan is a pass over the whole picture. Encoders write about ten. */
enum { MAX_JPEG_SCANS = 100 };

/* For emit_message. libjpeg only warns where it makes up pixels for data that is lost. */
static inline bool jpeg_message_is_loss(j_common_ptr codec, int level)
{
    int code = codec->err->msg_code;
    return level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                         code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC);
}

/* Adobe's programs store the inks inverted, and say so with a marker. */
static inline void jpeg_inks_to_rgba(uint8_t *row, size_t count, bool inverted)
{
    int flip = inverted ? 0 : 255;
    for (size_t x = 0; x < count; x++, row += 4) {
        for (int i = 0; i < 3; i++)
            row[i] = ((row[i] ^ flip) * (row[3] ^ flip) + 127) / 255;
        row[3] = 255;
    }
}

/* After jpeg_read_header. Gives RGBA, or the four inks. `stride` is in bytes. */
static inline void jpeg_read_samples(j_decompress_ptr reader, uint8_t *pixels, size_t stride)
{
    if (reader->out_color_space != JCS_CMYK)
        reader->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(reader);
    for (size_t y = 0; y < reader->output_height; y++) {
        uint8_t *row = pixels + y * stride;
        jpeg_read_scanlines(reader, &row, 1);
    }
}

/* The same, but RGBA from inks too. */
static inline void jpeg_read_rgba(j_decompress_ptr reader, uint8_t *pixels, size_t stride)
{
    jpeg_read_samples(reader, pixels, stride);
    for (size_t y = 0; reader->out_color_space == JCS_CMYK && y < reader->output_height; y++)
        jpeg_inks_to_rgba(pixels + y * stride, reader->output_width, reader->saw_Adobe_marker);
}

#endif
