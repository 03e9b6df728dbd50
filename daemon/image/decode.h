/* Image files to pixels. The bytes decide the format, not the file's name.
 * Messages give the cause alone, such as "the PNG ends early". */
#ifndef IMAGE_DECODE_H
#define IMAGE_DECODE_H
#include "image/image.h"

enum image_format { IMAGE_PNG, IMAGE_JPEG };

struct image_info {
    enum image_format format;
    struct size size;
};

/* Reads the header, and refuses a file that is cut off, damaged or past the limits as far as that
 * shows without making pixels. Far cheaper than decoding for a PNG. */
bool image_probe(struct bytes file, struct image_info *info, struct error *err);

/* Gives the stored values with straight alpha: gamma and colour profiles change nothing. */
bool image_decode(struct bytes file, struct image *image, struct error *err);

#endif
