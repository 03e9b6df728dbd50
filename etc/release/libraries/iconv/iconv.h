/* musl's iconv, under names that no C library has. */
#ifndef RELEASE_ICONV_H
#define RELEASE_ICONV_H

#include <stddef.h>

#define iconv musl_iconv
#define iconv_open musl_iconv_open
#define iconv_close musl_iconv_close

typedef void *iconv_t;

iconv_t iconv_open(const char *to, const char *from);
size_t iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left);
int iconv_close(iconv_t converter);

#endif
