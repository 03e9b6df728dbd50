/* Which proxy the environment names for plain HTTP, by curl's rules. */
#ifndef CLIENT_IO_PROXY_H
#define CLIENT_IO_PROXY_H
#include "client/io/url.h"

enum { DEFAULT_PROXY_PORT = 1080 };

const char *atlasd_proxy_for(const struct url *url); /* Its URL, or NULL for none. */

/* Whether a list such as no_proxy's has the host: by "*", a domain, an address or ADDRESS/BITS. */
bool atlasd_proxy_is_waived(const char *list, const char *host);

#endif
