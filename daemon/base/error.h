/* Why a call failed, in words that a user can act on. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H
#include <errno.h>
#include <stdbool.h>

#include "os/printf.h"

struct error {
    int code; /* An errno value, or 0. */
    int line; /* In the file that the caller handed over, from 1; 0 where there is none. */
    char message[512];
};

/* A code other than 0 adds its text to the message. */
void error_fill(struct error *err, int code, int line, const char *format, ...) PRINTF_LIKE(4);

static inline bool error_failed(void)
{
    return false;
}

/* Both fill *err and give false, for `return error_set(...)`. Macros, so analysers see that. */
#define error_set(err, code, ...) (error_fill(err, code, 0, __VA_ARGS__), error_failed())
#define error_at(err, line, ...) (error_fill(err, 0, line, __VA_ARGS__), error_failed())

/* The same for input past a stated limit. The code is EFBIG, which adds nothing to the message. */
#define error_too_large(err, ...)                                                                  \
    (error_fill(err, 0, 0, __VA_ARGS__), (err)->code = EFBIG, error_failed())

#endif
