/* Small things that all of the library uses. None of them exits when memory runs out. */
#ifndef CLIENT_SUPPORT_H
#define CLIENT_SUPPORT_H
#include <time.h>

#include "client/atlasd.h"

#define OUT_OF_MEMORY "out of memory"

/* The longest manifest, event or answer that is accepted. */
enum { MAX_TEXT_BYTES = 256 << 20 };

/* Accepts NULL for `error`. */
void atlasd_error_set(struct atlasd_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Growing bytes, followed by a NUL once anything has been appended. All zero is empty. */
struct text {
    char *data;
    size_t size, capacity;
};

bool atlasd_text_append(struct text *text, const char *data, size_t size);
bool atlasd_text_add(struct text *text, const char *string);
void atlasd_text_clear(struct text *text); /* Keeps the memory for reuse, unless it is large. */
void atlasd_text_free(struct text *text);

/* A regular file's bytes, for the caller to free; or NULL, with errno set. */
char *atlasd_read_whole(const char *path, size_t limit, size_t *size);

/* As far as it can. The path, which is not empty, is as it was afterwards. */
void atlasd_make_folders_above(char *path);

/* Milliseconds on a clock that never jumps. */
int64_t atlasd_now(void);
int64_t atlasd_now_us(void); /* Microseconds on the same. */

/* From a timeout to a time on that clock, and back. Both keep ATLASD_FOREVER as it is. */
int64_t atlasd_deadline(int timeout_ms);
int atlasd_time_left(int64_t deadline);

/* The shorter of two timeouts, either of which may be ATLASD_FOREVER. */
static inline int atlasd_sooner(int a, int b)
{
    return a < 0 || (b >= 0 && b < a) ? b : a;
}

/* For pthread_cond_timedwait: the wall clock is the only one that it has on every platform. */
struct timespec atlasd_wall_time_after(int timeout_ms);

#endif
