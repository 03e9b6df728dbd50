/* Reading JPEGs, and the error handling that writing them shares. Private to codec/. */
#ifndef CODEC_JPEG_FILE_H
#define CODEC_JPEG_FILE_H
#include <setjmp.h>
#include <stdio.h> /* For jpeglib.h. */

#include <jpeglib.h>

#include "codec/decode.h"

/* In place of libjpeg's printing and exiting: fills *err and jumps to `escape`. */
struct jpeg_trap {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
    struct error *err;
};

struct jpeg_error_mgr *jpeg_trap_init(struct jpeg_trap *trap, struct error *err);

bool jpeg_file_recognise(struct bytes file);

/* Gives the pixels as they lie, not upright; with no image, it stops before them.
 * Unless it `converts`, the file counts as having no colour profile. */
bool jpeg_file_read(struct bytes file, bool converts, struct image_info *info, struct image *image,
                    struct error *err);

#endif
