#include "client/io/url.h"

#ifndef ATLASD_NO_NETWORK
#include <stdio.h>
#include <stdlib.h>

#include "client/io/ascii.h"
#include "client/io/routes.h"
#include "client/io/socket.h"
#include "protocol/token.h"

#define NAME_CHARACTERS ASCII_ALPHANUMERICS "-._~"
#define QUERY_WITH_TOKEN "?token="

enum { MAX_PORT = 65535, HTTP_PORT = 80, HTTPS_PORT = 443 };

static enum url_result good_if_allocated(bool ok)
{
    return ok ? URL_GOOD : URL_OUT_OF_MEMORY;
}

enum url_result atlasd_url_add_path(struct text *target, const char *path, size_t length)
{
    if (length == 0 || path[0] != '/')
        return URL_MALFORMED;
    bool ok = true;
    for (size_t i = 0; ok && i < length && path[i] != '#'; i++) {
        unsigned char c = (unsigned char)path[i];
        char escape[4];
        if (c <= ' ' || c == 0x7f)
            return URL_MALFORMED;
        if (c >= 0x80)
            snprintf(escape, sizeof escape, "%%%02X", c);
        ok = c >= 0x80 ? atlasd_text_add(target, escape) : atlasd_text_append(target, path + i, 1);
    }
    return good_if_allocated(ok);
}

/* Each of these reads one part from *cursor, and moves past it. */

static enum url_result read_scheme(struct url *url, const char **cursor)
{
    size_t length = strcspn(*cursor, ":/?");
    if (strncmp(*cursor + length, "://", 3) != 0)
        return URL_GOOD;
    url->is_https = ascii_is(*cursor, length, "https");
    bool is_known = url->is_https || ascii_is(*cursor, length, "http");
    *cursor += length + 3;
    return is_known ? URL_GOOD : URL_MALFORMED;
}

static enum url_result read_login(struct url *url, const char **cursor)
{
    size_t length = strcspn(*cursor, "@/?");
    if ((*cursor)[length] != '@')
        return URL_GOOD;
    bool ok = atlasd_route_unescape(&url->login, *cursor, length) &&
              (memchr(*cursor, ':', length) || atlasd_text_add(&url->login, ":"));
    *cursor += length + 1;
    return good_if_allocated(ok);
}

/* As in [fe80::1%25eth0]. The zone means nothing to the server, so it is not sent. */
static enum url_result read_ipv6(struct url *url, const char **cursor)
{
    const char *start = *cursor + 1;
    size_t length = strspn(start, ASCII_HEX_DIGITS ":.");
    const char *zone = start + length;
    if (*zone == '%')
        zone += strncmp(zone, "%25", 3) == 0 && zone[3] != ']' ? 3 : 1;
    size_t zone_length = zone > start + length ? strspn(zone, NAME_CHARACTERS) : 0;
    struct address address;
    if (!atlasd_text_append(&url->host, start, length))
        return URL_OUT_OF_MEMORY;
    if (zone[zone_length] != ']' || !atlasd_address_parse(url->host.data, &address) ||
        !address.is_v6)
        return URL_MALFORMED;
    *cursor = zone + zone_length + 1;
    return good_if_allocated(atlasd_text_append(&url->authority, start - 1, length + 1) &&
                             atlasd_text_add(&url->authority, "]") &&
                             (!zone_length || (atlasd_text_add(&url->host, "%") &&
                                               atlasd_text_append(&url->host, zone, zone_length))));
}

static enum url_result read_name(struct url *url, const char **cursor)
{
    const char *name = *cursor;
    size_t length = strspn(name, NAME_CHARACTERS);
    *cursor += length;
    if (length == 0)
        return URL_MALFORMED;
    return good_if_allocated(atlasd_text_append(&url->host, name, length) &&
                             atlasd_text_append(&url->authority, name, length));
}

static enum url_result read_port(struct url *url, const char **cursor)
{
    url->port = url->is_https ? HTTPS_PORT : HTTP_PORT;
    if (**cursor != ':')
        return URL_GOOD;
    const char *digits = ++*cursor;
    *cursor += strspn(digits, ASCII_DIGITS);
    if (*cursor == digits)
        return URL_GOOD;
    long port = strtol(digits, NULL, 10);
    if (port > MAX_PORT)
        return URL_MALFORMED;
    url->port = (int)port;
    url->has_port = true;
    return good_if_allocated(
        atlasd_text_append(&url->authority, digits - 1, (size_t)(*cursor - digits) + 1));
}

static enum url_result read_authority(struct url *url, const char **cursor)
{
    const char *start = *cursor;
    enum url_result result = *start == '[' ? read_ipv6(url, cursor) : read_name(url, cursor);
    if (result == URL_GOOD)
        result = read_port(url, cursor);
    if (result != URL_GOOD)
        return result;
    return good_if_allocated(atlasd_text_add(&url->base, url->is_https ? "https://" : "http://") &&
                             atlasd_text_append(&url->base, start, (size_t)(*cursor - start)));
}

static enum url_result read_base_path(struct url *url, const char **cursor)
{
    const char *path = *cursor;
    size_t length = strcspn(path, "?");
    *cursor += length;
    url->path_at = url->base.size;
    while (length > 0 && path[length - 1] == '/')
        length--;
    return length ? atlasd_url_add_path(&url->base, path, length) : URL_GOOD;
}

/* The only query that a URL may have is the daemon's own. */
static enum url_result read_token(struct url *url, const char **cursor)
{
    if (!**cursor)
        return URL_GOOD;
    if (strncmp(*cursor, QUERY_WITH_TOKEN, strlen(QUERY_WITH_TOKEN)) != 0)
        return URL_MALFORMED;
    const char *token = *cursor + strlen(QUERY_WITH_TOKEN);
    *cursor = token + strspn(token, TOKEN_CHARACTERS);
    if (*cursor == token || **cursor)
        return URL_MALFORMED;
    return good_if_allocated(atlasd_text_add(&url->token, token));
}

enum url_result atlasd_url_parse(struct url *url, const char *text)
{
    static enum url_result (*const parts[])(struct url *, const char **) = {
        read_scheme, read_login, read_authority, read_base_path, read_token
    };
    *url = (struct url){ 0 };
    enum url_result result = strchr(text, '#') ? URL_MALFORMED : URL_GOOD;
    for (size_t i = 0; result == URL_GOOD && i < sizeof parts / sizeof *parts; i++)
        result = parts[i](url, &text);
    return result;
}

void atlasd_url_free(struct url *url)
{
    atlasd_text_free(&url->host);
    atlasd_text_free(&url->authority);
    atlasd_text_free(&url->base);
    atlasd_text_free(&url->login);
    atlasd_text_free(&url->token);
}

bool atlasd_url_is_loopback(const struct url *url)
{
    static const uint8_t ipv6_loopback[16] = { [15] = 1 };
    struct address address;
    if (!atlasd_address_parse(url->host.data, &address))
        return ascii_is(url->host.data, url->host.size, "localhost");
    return address.is_v6 ? memcmp(address.bytes, ipv6_loopback, sizeof ipv6_loopback) == 0
                         : address.bytes[0] == 127;
}
#endif
