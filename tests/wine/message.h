/* What a unit test on Windows asks of its host, unit.c, and the answers. */
#ifndef WINE_MESSAGE_H
#define WINE_MESSAGE_H
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Each has what is sent, and then what comes back. */
enum question {
    ASK_BEGIN,      /* A case's row, whether it should abort, and its name; its folder. */
    ASK_PASSED,     /* Nothing; whether to run the next case in this process. */
    ASK_FAILED,     /* The reason; nothing. */
    ASK_FINISHED,   /* Nothing, once no case is left; nothing. */
    ASK_CORPUS,     /* A name; corpus_path's answer, or "". */
    ASK_RUN,        /* A command; its exit status, the size of its output, its output and errors. */
    ASK_GPU_DECODE, /* The texture, width, height, level and texels; pixels. */
    ASK_GPU_FORMAT, /* The texture; gpu_internal_format's answer. */
};

struct message {
    struct {
        uint32_t question, size;
        int32_t numbers[4];
    } head;
    char *data;
};

bool message_send(FILE *pipe, struct message message);
bool message_receive(FILE *pipe, struct message *message); /* Free its data, which a NUL follows. */

#endif
