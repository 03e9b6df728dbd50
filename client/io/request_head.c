#include "client/io/request_head.h"

#ifndef ATLASD_NO_NETWORK
static bool add_base64(struct text *head, const struct text *plain)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    bool ok = true;
    for (size_t at = 0; ok && at < plain->size; at += 3) {
        size_t count = plain->size - at < 3 ? plain->size - at : 3;
        uint32_t bits = 0;
        char group[] = "====";
        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)(unsigned char)plain->data[at + i] << (16 - 8 * i);
        for (size_t i = 0; i <= count; i++)
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        ok = atlasd_text_add(head, group);
    }
    return ok;
}

static bool add_login(struct text *head, const char *header, const struct url *url)
{
    return !url->login.size || (atlasd_text_add(head, header) && add_base64(head, &url->login));
}

bool atlasd_request_head(struct text *head, bool is_post, const char *target, const struct url *url,
                         const struct url *proxy)
{
    return atlasd_text_add(head, is_post ? "POST " : "GET ") &&
           atlasd_text_add(head, proxy ? target : target + url->path_at) &&
           atlasd_text_add(head, " HTTP/1.1\r\nHost: ") &&
           atlasd_text_add(head, url->authority.data) &&
           (url->token.size ? atlasd_text_add(head, "\r\nAuthorization: Bearer ") &&
                                  atlasd_text_add(head, url->token.data)
                            : add_login(head, "\r\nAuthorization: Basic ", url)) &&
           (!proxy || add_login(head, "\r\nProxy-Authorization: Basic ", proxy)) &&
           (!is_post || atlasd_text_add(head, "\r\nContent-Length: 0")) &&
           atlasd_text_add(head, "\r\nAccept: */*\r\nAccept-Encoding: identity\r\n\r\n");
}
#endif
