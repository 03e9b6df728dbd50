#include "http/refusal.h"

#include "http/response.h"
#include "http/web.h"
#include "publish/text.h"

static void add_web_file(struct buffer *text, const char *name)
{
    struct bytes content = web_file_named(name)->content;
    text_add_bytes(text, content.data, content.size);
}

struct MHD_Response *refusal_page(void)
{
    struct token nonce;
    if (!token_make(&nonce))
        return NULL;
    struct buffer text = { 0 };
    TEXT_ADD(&text,
             "<!doctype html><html lang=en><meta charset=utf-8><title>atlasd</title>"
             "<meta name=viewport content=\"width=device-width, initial-scale=1\">"
             "<meta name=referrer content=origin><link rel=icon href=data:,><style nonce=",
             nonce.text, ">");
    add_web_file(&text, "base.css");
    add_web_file(&text, "token.css");
    TEXT_ADD(&text, "</style><body><script type=module nonce=", nonce.text, ">");
    add_web_file(&text, "token.js");
    TEXT_ADD(&text, "showRefusal();</script></html>\n");

    struct span span = { 0, (int64_t)text.size };
    struct MHD_Response *response =
        response_of((struct payload){ buffer_share(&text), -1, .size = span.size }, span);
    char *policy = xformat("default-src 'none'; script-src 'nonce-%s'; style-src 'nonce-%s'; "
                           "img-src data:; " WEB_POLICY_END,
                           nonce.text, nonce.text);
    response_add(response, "Content-Security-Policy", policy);
    response_add(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    free(policy);
    return response;
}
