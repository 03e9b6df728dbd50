/* [http[s]://][USER[:PASSWORD]@]HOST[:PORT][/PATH][?token=TOKEN] */
#ifndef CLIENT_IO_URL_H
#define CLIENT_IO_URL_H
#include "client/io/text.h"

/* Only `login` and `token` may be empty, and only they hold secrets. */
struct url {
    bool is_https, has_port;
    int port;
    struct text host;      /* To look up: an IPv6 address has no brackets. */
    struct text authority; /* For the Host header. */
    struct text base;      /* Scheme, host, port and path, with no slash at its end. */
    size_t path_at;        /* In `base`. */
    struct text login;     /* USER:PASSWORD, unescaped. */
    struct text token;
};

enum url_result { URL_GOOD, URL_MALFORMED, URL_OUT_OF_MEMORY };

enum url_result atlasd_url_parse(struct url *url, const char *text); /* Free it in any case. */
void atlasd_url_free(struct url *url);

/* Such a host needs no proxy, and may be sent this machine's token. */
bool atlasd_url_is_loopback(const struct url *url);

/* Appends a path, and any query, as a request has it. It is malformed if it could end the request's
 * line or, joined to a base, name another host. */
enum url_result atlasd_url_add_path(struct text *target, const char *path, size_t length);

#endif
