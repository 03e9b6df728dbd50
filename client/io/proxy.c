#include "client/io/proxy.h"

#ifndef ATLASD_NO_NETWORK
#include <stdio.h>
#include <stdlib.h>

#include "client/io/ascii.h"
#include "client/io/socket.h"

#define LIST_SEPARATORS ", \t"

enum { HOST_NAME_SIZE = 256 };

static bool is_in_network(const struct address *address, char *entry)
{
    long all = address->is_v6 ? 128 : 32, bits = all;
    char *slash = strchr(entry, '/');
    if (slash) {
        *slash = '\0';
        bits = strspn(slash + 1, ASCII_DIGITS) ? strtol(slash + 1, NULL, 10) : all;
    }
    struct address network;
    if (!atlasd_address_parse(entry, &network) || network.is_v6 != address->is_v6 || bits > all)
        return false;
    for (long bit = 0; bit < bits; bit++)
        if ((address->bytes[bit / 8] ^ network.bytes[bit / 8]) & 0x80 >> bit % 8)
            return false;
    return true;
}

/* Without a dot at either end. Empty if it is too long for a name. */
static void copy_domain(char domain[HOST_NAME_SIZE], const char *text, size_t length)
{
    if (length > 0 && text[0] == '.')
        text++, length--;
    if (length > 0 && text[length - 1] == '.')
        length--;
    snprintf(domain, HOST_NAME_SIZE, "%.*s", length < HOST_NAME_SIZE ? (int)length : 0, text);
}

bool atlasd_proxy_is_waived(const char *list, const char *host)
{
    char name[HOST_NAME_SIZE], entry[HOST_NAME_SIZE];
    struct address address;
    copy_domain(name, host, strcspn(host, "%"));
    bool is_address = atlasd_address_parse(name, &address);
    for (size_t length; *(list += strspn(list, LIST_SEPARATORS)); list += length) {
        length = strcspn(list, LIST_SEPARATORS);
        copy_domain(entry, list, length);
        if (strcmp(entry, "*") == 0 || (is_address ? is_in_network(&address, entry)
                                                   : entry[0] && ascii_is_in_domain(name, entry)))
            return true;
    }
    return false;
}

static const char *variable_or(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && value[0] ? value : otherwise;
}

/* Not HTTP_PROXY, which under CGI a request's header can set. */
const char *atlasd_proxy_for(const struct url *url)
{
    const char *waived = variable_or("no_proxy", variable_or("NO_PROXY", ""));
    if (atlasd_url_is_loopback(url) || atlasd_proxy_is_waived(waived, url->host.data))
        return NULL;
    return variable_or("http_proxy", variable_or("all_proxy", variable_or("ALL_PROXY", NULL)));
}
#endif
