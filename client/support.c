#include "client/support.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { KEPT_CAPACITY = 1 << 20 };

void atlasd_error_set(struct atlasd_error *error, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

bool atlasd_text_append(struct text *text, const char *data, size_t size)
{
    if (size >= SIZE_MAX / 2 - text->size)
        return false;
    if (text->size + size >= text->capacity) {
        size_t capacity = 2 * (text->size + size) + 1;
        char *grown = realloc(text->data, capacity);
        if (!grown)
            return false;
        text->data = grown;
        text->capacity = capacity;
    }
    memcpy(text->data + text->size, data, size);
    text->size += size;
    text->data[text->size] = '\0';
    return true;
}

bool atlasd_text_add(struct text *text, const char *string)
{
    return atlasd_text_append(text, string, strlen(string));
}

void atlasd_text_clear(struct text *text)
{
    if (text->capacity > KEPT_CAPACITY)
        atlasd_text_free(text);
    text->size = 0;
    if (text->data)
        text->data[0] = '\0';
}

void atlasd_text_free(struct text *text)
{
    free(text->data);
    *text = (struct text){ 0 };
}

char *atlasd_read_whole(const char *path, size_t limit, size_t *size)
{
    struct stat status;
    if (stat(path, &status) < 0)
        return NULL;
    if (!S_ISREG(status.st_mode) || (uint64_t)status.st_size > limit) {
        errno = S_ISREG(status.st_mode) ? EFBIG : EINVAL;
        return NULL;
    }
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    char *bytes = malloc((size_t)status.st_size + 1);
    if (bytes)
        *size = fread(bytes, 1, (size_t)status.st_size, file);
    int code = errno;
    if (ferror(file)) {
        free(bytes);
        bytes = NULL;
    }
    fclose(file);
    errno = code;
    return bytes;
}

void atlasd_make_folders_above(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
#ifdef _WIN32
        mkdir(path);
#else
        mkdir(path, 0777);
#endif
        *slash = '/';
    }
}

int64_t atlasd_now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int64_t atlasd_now(void)
{
    return atlasd_now_us() / 1000;
}

int64_t atlasd_deadline(int timeout_ms)
{
    return timeout_ms < 0 ? ATLASD_FOREVER : atlasd_now() + timeout_ms;
}

int atlasd_time_left(int64_t deadline)
{
    if (deadline == ATLASD_FOREVER)
        return ATLASD_FOREVER;
    int64_t left = deadline - atlasd_now();
    return left > 0 ? (int)left : 0;
}

struct timespec atlasd_wall_time_after(int timeout_ms)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    int64_t nanoseconds = until.tv_nsec + (int64_t)timeout_ms * 1000000;
    until.tv_sec += nanoseconds / 1000000000;
    until.tv_nsec = (long)(nanoseconds % 1000000000);
    return until;
}
