/* Image files to pixels. The bytes decide the format, not the file's name.
 * Messages give the cause alone, such as "the PNG ends early". */
#ifndef CODEC_DECODE_H
#define CODEC_DECODE_H
#include "image/colour.h"
#include "image/orientation.h"

enum image_format { IMAGE_PNG, IMAGE_JPEG };

struct image_info {
    enum image_format format;
    struct size size; /* Upright. */
    struct orientation orientation;
    enum colour_verdict colours;
    /* In a PNG, any that may make a browser show it otherwise. In a JPEG, any at all. */
    bool has_metadata;
    bool is_exotic;   /* A JPEG that many loaders refuse: of inks, or in arithmetic coding. */
    bool is_animated; /* Only its first picture is decoded. */
};

/* Reads the header, and refuses a file that is cut off, damaged or past the limits as far as that
 * shows without making pixels. Far cheaper than decoding for a PNG. */
bool image_probe(struct bytes file, struct image_info *info, struct error *err);

/* Gives the stored values with straight alpha: metadata changes nothing. */
bool image_decode(struct bytes file, struct image *image, struct error *err);

/* Gives the picture as an editor shows it: upright, and in sRGB unless it is to keep its colours.
 * A gamma chunk changes nothing, and neither does a profile that cannot be used. */
bool image_decode_as_seen(struct bytes file, bool keeps_colours, struct image *image,
                          struct error *err);

#endif
