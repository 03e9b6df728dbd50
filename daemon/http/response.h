/* libmicrohttpd's responses, made from our bytes and files. Any thread.
 * These give, and accept, NULL for want of memory. */
#ifndef HTTP_RESPONSE_H
#define HTTP_RESPONSE_H
#include "http/library.h"
#include "publish/objects.h"

struct span {
    int64_t start, size;
};

struct MHD_Response *response_empty(void);
struct MHD_Response *response_of(struct payload payload, struct span span); /* Takes it over. */
struct MHD_Response *response_error(const char *code, const char *message);
void response_add(struct MHD_Response *response, const char *header, const char *value);

void payload_free(struct payload payload);

#endif
