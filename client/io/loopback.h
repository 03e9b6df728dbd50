/* Which hosts are this machine: they need no proxy, and may be sent its token. */
#ifndef CLIENT_IO_LOOPBACK_H
#define CLIENT_IO_LOOPBACK_H
#include <curl/curl.h>
#include <stdbool.h>
#include <string.h>

/* `host` is as libcurl gives it. 127.0.0.1.5 and 127.999.0.1 would be looked up as names. */
static inline bool host_is_loopback(const char *host)
{
    if (curl_strequal(host, "localhost") || strcmp(host, "[::1]") == 0)
        return true;
    if (strncmp(host, "127.", 4) != 0)
        return false;
    host += 3;
    for (int part = 0; part < 3; part++) {
        size_t digits = *host == '.' ? strspn(host + 1, "0123456789") : 0;
        if (!digits || digits > 3 || (digits == 3 && strncmp(host + 1, "255", 3) > 0))
            return false;
        host += 1 + digits;
    }
    return !*host;
}

#endif
