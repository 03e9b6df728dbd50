/* Growing text, and error messages. Nothing exits when memory runs out. */
#ifndef CLIENT_IO_TEXT_H
#define CLIENT_IO_TEXT_H
#include "client/atlasd.h"

#define OUT_OF_MEMORY "out of memory"

/* The longest manifest, event or answer that is accepted. */
enum { MAX_TEXT_BYTES = 256 << 20 };

/* Accepts NULL for `error`. */
#if defined __GNUC__ && !defined _WIN32
__attribute__((format(printf, 2, 3)))
#endif
void atlasd_error_set(struct atlasd_error *error, const char *format, ...);

/* Growing bytes, followed by a NUL once anything has been appended. All zero is empty. */
struct text {
    char *data;
    size_t size, capacity;
};

bool atlasd_text_append(struct text *text, const char *data, size_t size);
bool atlasd_text_add(struct text *text, const char *string);
void atlasd_text_clear(struct text *text); /* Keeps the memory for reuse, unless it is large. */
void atlasd_text_free(struct text *text);

#endif
