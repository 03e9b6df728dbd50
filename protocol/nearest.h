/* Finding the name that someone most likely meant, for an error message. */
#ifndef PROTOCOL_NEAREST_H
#define PROTOCOL_NEAREST_H
#include <stddef.h>

/* Set `wanted`, zero the rest, and show it each candidate. */
struct nearest {
    const char *wanted;
    const char *best; /* Borrowed; NULL until a candidate comes near. */
    size_t distance;
    size_t steps; /* Once they pass a bound, further candidates are passed over. */
};

void atlasd_nearest_consider(struct nearest *nearest, const char *candidate);

/* The end of a message: `; the nearest is "..."`, or nothing. */
struct hint {
    char text[320];
};

struct hint atlasd_nearest_hint(const struct nearest *nearest);

#endif
