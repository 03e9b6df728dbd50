/* PKM, PVR, CCZ and KTX pages, from bytes that are not trusted. */
#ifndef CLIENT_DECODE_CONTAINERS_H
#define CLIENT_DECODE_CONTAINERS_H
#include "client/decode/shape.h"

/* The most bytes that a file of that page can honestly have, inflated or not. */
size_t atlasd_container_limit(const struct shape *shape);

/* Fills one plane and returns NULL, or returns a constant text that says what is wrong. The file
 * must have the shape's format and size; levels past the shape's are left out. */
const char *atlasd_container_decode(const void *data, size_t size, const struct shape *shape,
                                    void *plane);

#endif
