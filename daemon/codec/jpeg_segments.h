/* A JPEG's segments, as far as they can be told apart without decoding. */
#ifndef CODEC_JPEG_SEGMENTS_H
#define CODEC_JPEG_SEGMENTS_H
#include "base/buffer.h"

struct jpeg_metadata {
    bool is_present;       /* There is something for jpeg_strip to leave out. */
    struct bytes exif;     /* In the file. */
    struct buffer profile; /* Put together from its pieces. */
};

/* Refuses a file that ends early or has too many scans. The caller frees the profile either way. */
bool jpeg_survey(struct bytes file, struct jpeg_metadata *metadata, struct error *err);

/* Appends the file with only what its pixels are decoded from: no EXIF, XMP, profile, comment or
 * thumbnail, and nothing that follows its end, where phones put further pictures and films. */
bool jpeg_strip(struct bytes file, struct buffer *out, struct error *err);

#endif
