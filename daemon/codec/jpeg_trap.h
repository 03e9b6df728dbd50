/* libjpeg's errors, in reading and in writing. Private to codec/. */
#ifndef CODEC_JPEG_TRAP_H
#define CODEC_JPEG_TRAP_H
#include <setjmp.h>
#include <stdio.h> /* For jpeglib.h. */

#include <jpeglib.h>

#include "base/error.h"

/* In place of libjpeg's printing and exiting: fills *err and jumps to `escape`. */
struct jpeg_trap {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
    struct error *err;
};

struct jpeg_error_mgr *jpeg_trap_init(struct jpeg_trap *trap, struct error *err);

#endif
