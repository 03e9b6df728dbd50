#include "os/windows/libc.h"

#include <stdlib.h>

/* Only ever asked for a few bytes, so the time is linear in `size`. */
void *memmem(const void *data, size_t size, const void *wanted, size_t wanted_size)
{
    if (!wanted_size)
        return (void *)data;
    if (size < wanted_size)
        return NULL;
    const char *end = (const char *)data + size - wanted_size + 1;
    for (const char *at = data; (at = memchr(at, *(const char *)wanted, end - at)); at++)
        if (memcmp(at, wanted, wanted_size) == 0)
            return (void *)at;
    return NULL;
}

char *stpcpy(char *to, const char *from)
{
    size_t length = strlen(from);
    return (char *)memcpy(to, from, length + 1) + length;
}

char *strcasestr(const char *text, const char *wanted)
{
    for (size_t length = strlen(wanted); strncasecmp(text, wanted, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

char *strndup(const char *text, size_t most)
{
    size_t length = strnlen(text, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *strsep(char **rest, const char *separators)
{
    char *field = *rest;
    if (field && (*rest = strpbrk(field, separators)))
        *(*rest)++ = '\0';
    return field;
}

const char *strsignal(int number)
{
    (void)number;
    return "it crashed";
}

#undef strerror
const char *windows_strerror(int code)
{
    static const struct {
        int code;
        const char *text;
    } texts[] = {
        { EADDRINUSE, "Address already in use" },
        { EADDRNOTAVAIL, "Cannot assign requested address" },
        { EAFNOSUPPORT, "Address family not supported by protocol" },
        { EBUSY, "Another program has it open" },
        { ECANCELED, "Operation canceled" },
        { ELOOP, "Too many levels of symbolic links" },
        { ENOBUFS, "No buffer space available" },
        { ENOTSUP, "Operation not supported" },
        { ESTALE, "Stale file handle" },
        { ETIMEDOUT, "Timed out" },
        { EWOULDBLOCK, "Resource temporarily unavailable" },
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        if (texts[i].code == code)
            return texts[i].text;
    return strerror(code);
}
