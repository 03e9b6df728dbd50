/* glob(3) for the unit tests, by the host's shell. Braces always count. */
#ifndef WINE_GLOB_H
#define WINE_GLOB_H
#include <stddef.h>

enum { GLOB_BRACE = 1 };

typedef struct {
    size_t gl_pathc;
    char **gl_pathv;
} glob_t;

int glob(const char *pattern, int flags, void *on_error, glob_t *found);
void globfree(glob_t *found);

#endif
