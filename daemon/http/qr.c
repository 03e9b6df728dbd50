#include "http/qr.h"

#include <stdlib.h>
#include <string.h>
#ifdef HAVE_QRCODEGEN
#include <qrcodegen.h>
#endif

#include "base/text.h"
#include "http/access.h"
#include "http/reply.h"

enum { MAX_ORIGIN = 300 };

#ifdef HAVE_QRCODEGEN
static enum outcome reply_code(struct request *request, const char *url)
{
    uint8_t code[qrcodegen_BUFFER_LEN_MAX], scratch[qrcodegen_BUFFER_LEN_MAX];
    if (!qrcodegen_encodeText(url, scratch, code, qrcodegen_Ecc_MEDIUM, qrcodegen_VERSION_MIN,
                              qrcodegen_VERSION_MAX, qrcodegen_Mask_AUTO, true))
        return OUTCOME_BROKEN;
    int side = qrcodegen_getSize(code);
    char *row = xcalloc(side + 1, 1);
    json_t *rows = json_array();
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++)
            row[x] = qrcodegen_getModule(code, x, y) ? '1' : '0';
        json_array_append_new(rows, json_string(row));
    }
    free(row);
    return reply_json(request, json_pack("{ss so}", "url", url, "rows", rows));
}
#else
static enum outcome reply_code(struct request *request, const char *url)
{
    (void)url;
    return reply_error(request, MHD_HTTP_NOT_IMPLEMENTED, "no_qr_codes",
                       "this atlasd was built without qrcodegen, so it cannot make QR codes; send "
                       "the phone the address that `atlasctl url` prints");
}
#endif

static bool is_origin(const char *text)
{
    if (!text || !(has_prefix(text, "http://") || has_prefix(text, "https://")))
        return false;
    const char *host = strstr(text, "//") + 2;
    size_t length = strspn(host, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                 "0123456789-_.:[]");
    return length && !host[length] && strlen(text) <= MAX_ORIGIN;
}

enum outcome route_qr(struct request *request, const char *rest)
{
    (void)rest;
    if (request->credential != CREDENTIAL_TOKEN)
        return access_ask_for_token(request, "a QR code holds the token, so it always needs it");
    const char *origin = request_argument(request, "origin");
    if (!is_origin(origin))
        return reply_error(request, MHD_HTTP_BAD_REQUEST, "bad_address",
                           "origin must be like http://192.168.1.20:7451, in at most %d bytes",
                           MAX_ORIGIN);
    if (!request->is_aside)
        return OUTCOME_SLOW;
    char *url = xformat("%s/?token=%s", origin, request->server->token.text);
    enum outcome outcome = reply_code(request, url);
    free(url);
    return outcome;
}
