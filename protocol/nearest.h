/* Finding the name that someone most likely meant, for an error message. */
#ifndef PROTOCOL_NEAREST_H
#define PROTOCOL_NEAREST_H
#include <stddef.h>

/* Set `wanted`, zero the rest, and show it each candidate. */
struct nearest {
    const char *wanted;
    const char *best; /* Borrowed; NULL until there has been a candidate. */
    size_t distance;
};

void atlasd_nearest_consider(struct nearest *nearest, const char *candidate);

#endif
