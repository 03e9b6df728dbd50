/* The text of a request. */
#ifndef CLIENT_IO_REQUEST_HEAD_H
#define CLIENT_IO_REQUEST_HEAD_H
#include "client/io/url.h"

/* Appends a request with no body. `target` is the URL's base and a path; `proxy` may be NULL. */
bool atlasd_request_head(struct text *head, bool is_post, const char *target, const struct url *url,
                         const struct url *proxy);

#endif
