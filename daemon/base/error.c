#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_fill(struct error *err, int code, int line, const char *format, ...)
{
    /* Through a copy, so that a caller may wrap err->message in a new message. */
    struct error filled = { .code = code, .line = line };
    va_list args;
    va_start(args, format);
    vsnprintf(filled.message, sizeof filled.message, format, args);
    va_end(args);

    if (code) {
        size_t used = strlen(filled.message);
        snprintf(filled.message + used, sizeof filled.message - used, ": %s", strerror(code));
    }
    *err = filled;
}
