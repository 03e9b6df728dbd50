#include "codec/jpeg_trap.h"

#include "protocol/jpeg.h"

static void fail(j_common_ptr codec)
{
    struct jpeg_trap *trap = (struct jpeg_trap *)codec->err;
    char message[JMSG_LENGTH_MAX];
    codec->err->format_message(codec, message);
    error_fill(trap->err, 0, 0, "the JPEG cannot be %s: %s",
               codec->is_decompressor ? "read" : "written", message);
    longjmp(trap->escape, 1);
}

static void judge_message(j_common_ptr codec, int level)
{
    if (jpeg_message_is_loss(codec, level))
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
