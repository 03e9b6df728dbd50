/* Chooses which requests to begin, takes silence for a stall, and words the failures. It follows
 * no redirect, so a token goes only to the URL that it came with. */
#include "client/io/http.h"

#include "client/io/text.h"

#ifdef ATLASD_NO_NETWORK
struct transport *atlasd_http_open(const char *url, struct atlasd_error *error)
{
    (void)url;
    atlasd_error_set(error, "this libatlasd has no networking: give it the path of a built folder");
    return NULL;
}
#else
#include <stdlib.h>
#include <string.h>

#include "client/io/carrier.h"
#include "client/io/clock.h"
#include "client/io/json.h"
#include "client/io/proxy.h"
#include "client/io/stall.h"

enum {
    FOR_POSTS = CONNECTIONS - 1, /* And for them alone, so that none holds up a download. */
    STATUS_GONE = 410,
    STATUS_BAD_GATEWAY = 502,
};

struct http {
    struct transport transport;
    struct carrier *carrier;
    struct url url;
    int stall_ms;
    bool has_stalled; /* Since the connections were last closed. */
    bool has_proxy;
    struct transfer transfers[CONNECTIONS];
    struct backlog waiting;
};

static void vacate(struct http *http, struct transfer *transfer)
{
    http->carrier->drop(http->carrier, (int)(transfer - http->transfers));
    atlasd_text_clear(&transfer->body);
    atlasd_text_clear(&transfer->target);
    *transfer = (struct transfer){ .target = transfer->target, .body = transfer->body };
}

static void describe_status(const char *base, const struct transfer *transfer,
                            struct atlasd_error *error)
{
    json_t *json = atlasd_json_parse(transfer->body.data, transfer->body.size, NULL);
    const char *message = atlasd_json_text(json_object_get(json, "error"), "message");
    if (message)
        atlasd_error_set(error, "%s answered %d: %s", base, transfer->status, message);
    else
        atlasd_error_set(error, "%s answered %d for %s", base, transfer->status,
                         transfer->request->path);
    json_decref(json);
}

static void finish_transfer(struct http *http, struct transfer *transfer)
{
    struct atlasd_error error;
    const char *base = http->url.base.data, *path = transfer->request->path;
    int status = transfer->status;
    struct reply reply = { .trouble = error.message,
                           .status = status,
                           .expired = status == STATUS_GONE,
                           .unreachable = status == 0 || status >= STATUS_BAD_GATEWAY };
    if (status != 0 && status != STATUS_OK)
        describe_status(base, transfer, &error);
    else if (transfer->is_unconnected && http->has_proxy)
        atlasd_error_set(&error, "cannot connect to the proxy for %s", base);
    else if (transfer->is_unconnected)
        atlasd_error_set(&error, "cannot connect to %s%s", base,
                         strncmp(path, "/v1/", 4) == 0 ? ": is atlasd running?" : "");
    else if (transfer->failure)
        atlasd_error_set(&error, "cannot fetch %s%s: %s", base, path, transfer->failure);
    else
        reply = (struct reply){ .status = status,
                                .body = transfer->body.data ? transfer->body.data : "",
                                .size = transfer->body.size };
    transfer->request->finished(transfer->request->context, &reply);
    vacate(http, transfer);
}

static int silence_allowed(const struct http *http, const struct transfer *transfer)
{
    return transfer->request
               ? atlasd_silence_allowed(transfer->request, transfer->is_answering, http->stall_ms)
               : ATLASD_FOREVER;
}

static int time_to_stall(const struct http *http, const struct transfer *transfer)
{
    int allowed = silence_allowed(http, transfer);
    return allowed < 0 ? ATLASD_FOREVER : atlasd_time_left(transfer->heard_at + allowed);
}

static void finish_stalled(struct http *http, struct transfer *transfer)
{
    struct atlasd_error error;
    const char *path = transfer->request->path;
    atlasd_error_set(&error, "%s has sent nothing of %.*s for %g s%s", http->url.base.data,
                     (int)strcspn(path, "?"), path, silence_allowed(http, transfer) / 1000.0,
                     transfer->is_answering ? "" : ": it is busy, or the link is down");
    http->has_stalled = true;
    transfer->request->finished(
        transfer->request->context,
        &(struct reply){ .trouble = error.message, .unreachable = true, .stalled = true });
    vacate(http, transfer);
}

static void begin_transfer(struct http *http, int index, struct request *request)
{
    struct transfer *transfer = &http->transfers[index];
    transfer->request = request;
    transfer->heard_at = atlasd_now();
    enum url_result result =
        atlasd_text_add(&transfer->target, http->url.base.data)
            ? atlasd_url_add_path(&transfer->target, request->path, strlen(request->path))
            : URL_OUT_OF_MEMORY;
    if (result == URL_GOOD) {
        http->carrier->begin(http->carrier, index);
    } else {
        transfer->has_ended = true;
        transfer->failure = result == URL_MALFORMED ? "that is not a path" : OUT_OF_MEMORY;
    }
}

static void begin_waiting(struct http *http)
{
    for (int i = 0; i < CONNECTIONS; i++) {
        struct request *next = i == FOR_POSTS ? http->waiting.last : http->waiting.first;
        if (http->transfers[i].request || !next || next->is_post != (i == FOR_POSTS))
            continue;
        atlasd_backlog_remove(&http->waiting, next);
        begin_transfer(http, i, next);
    }
}

static void http_run(struct transport *transport, int timeout_ms)
{
    struct http *http = (struct http *)transport;
    struct transfer *first = http->transfers, *end = first + CONNECTIONS;
    begin_waiting(http);
    for (struct transfer *transfer = first; transfer < end; transfer++)
        timeout_ms =
            transfer->has_ended ? 0 : atlasd_sooner(timeout_ms, time_to_stall(http, transfer));
    http->carrier->run(http->carrier, timeout_ms);
    /* After reading, so that a game that stood at a breakpoint finds what came meanwhile, and
     * before any callback, which may take long. */
    bool is_stalled[CONNECTIONS];
    for (int i = 0; i < CONNECTIONS; i++)
        is_stalled[i] = time_to_stall(http, &first[i]) == 0;
    for (int i = 0; i < CONNECTIONS; i++) {
        if (first[i].has_ended)
            finish_transfer(http, &first[i]);
        else if (is_stalled[i])
            finish_stalled(http, &first[i]);
    }
}

static void http_start(struct transport *transport, struct request *request)
{
    atlasd_backlog_add(&((struct http *)transport)->waiting, request);
}

static void http_cancel(struct transport *transport, struct request *request)
{
    struct http *http = (struct http *)transport;
    atlasd_backlog_remove(&http->waiting, request);
    for (int i = 0; i < CONNECTIONS; i++)
        if (http->transfers[i].request == request)
            vacate(http, &http->transfers[i]);
}

static void http_cancel_all(struct transport *transport)
{
    struct http *http = (struct http *)transport;
    http->waiting = (struct backlog){ 0 };
    for (int i = 0; i < CONNECTIONS; i++)
        if (http->transfers[i].request)
            vacate(http, &http->transfers[i]);
    if (http->has_stalled)
        http->has_stalled = !http->carrier->close_idle(http->carrier);
}

static void http_wake(struct transport *transport)
{
    struct carrier *carrier = ((struct http *)transport)->carrier;
    carrier->wake(carrier);
}

static void http_close(struct transport *transport)
{
    struct http *http = (struct http *)transport;
    http_cancel_all(transport);
    http->carrier->close(http->carrier);
    for (int i = 0; i < CONNECTIONS; i++) {
        atlasd_text_free(&http->transfers[i].target);
        atlasd_text_free(&http->transfers[i].body);
    }
    atlasd_url_free(&http->url);
    free(http);
}

static struct carrier *open_with_curl(struct http *http, const char *need,
                                      struct atlasd_error *error)
{
#ifdef ATLASD_WITH_CURL
    (void)need;
    return atlasd_https_open(&http->url, http->transfers, error);
#else
    atlasd_error_set(error,
                     "cannot reach %s: %s needs libcurl, and this libatlasd was built without it; "
                     "use plain http, or a build from source with libcurl",
                     http->url.base.data, need);
    return NULL;
#endif
}

static struct carrier *open_carrier(struct http *http, struct atlasd_error *error)
{
    if (http->url.is_https)
        return open_with_curl(http, "https", error);
    const char *named = atlasd_proxy_for(&http->url);
    http->has_proxy = named != NULL;
    if (!named)
        return atlasd_plain_open(&http->url, NULL, http->transfers, error);
    struct url proxy;
    struct carrier *carrier = NULL;
    enum url_result result = atlasd_url_parse(&proxy, named);
    if (result == URL_OUT_OF_MEMORY)
        atlasd_error_set(error, OUT_OF_MEMORY);
    else if (result == URL_GOOD && !proxy.is_https)
        carrier = atlasd_plain_open(&http->url, &proxy, http->transfers, error);
    else
        carrier =
            open_with_curl(http, "an http_proxy or all_proxy other than http://HOST:PORT", error);
    atlasd_url_free(&proxy);
    return carrier;
}

/* Without its password or token. */
static void describe_malformed(const char *url, struct atlasd_error *error)
{
    const char *at = strrchr(url, '@'), *shown = at ? at : url;
    atlasd_error_set(
        error,
        "\"%s%.*s%s\" is not a URL of the form http://HOST:PORT or http://HOST:PORT/?token=TOKEN",
        at ? "..." : "", (int)strcspn(shown, "?"), shown, strchr(shown, '?') ? "?..." : "");
}

struct transport *atlasd_http_open(const char *url, struct atlasd_error *error)
{
    struct http *http = malloc(sizeof *http);
    if (!http) {
        atlasd_error_set(error, OUT_OF_MEMORY);
        return NULL;
    }
    *http = (struct http){
        .transport = { http_start, http_cancel, http_cancel_all, http_run, http_wake, http_close },
        .stall_ms = atlasd_stall_ms(),
    };
    url = url ? url : ATLASD_DEFAULT_URL;
    enum url_result result = atlasd_url_parse(&http->url, url);
    if (result == URL_GOOD)
        http->carrier = open_carrier(http, error);
    else if (result == URL_MALFORMED)
        describe_malformed(url, error);
    else
        atlasd_error_set(error, OUT_OF_MEMORY);
    if (http->carrier)
        return &http->transport;
    atlasd_url_free(&http->url);
    free(http);
    return NULL;
}
#endif
