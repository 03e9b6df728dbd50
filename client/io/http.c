/* The transport over libcurl's multi interface. */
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
#include <curl/curl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "client/io/clock.h"
#include "client/io/json.h"
#include "client/io/loopback.h"
#include "client/io/stall.h"
#include "client/io/thread.h"
#include "protocol/token.h"

enum {
    CONNECTIONS = 7, /* The last is for posts alone, so that none holds up a download. */
    CONNECT_SECONDS = 5,
    KEEPALIVE_SECONDS = 5,
    IDLE_CONNECTION_SECONDS = 24 * 60 * 60,
    MAX_ERROR_BYTES = 64 << 10,
    HTTP_OK = 200,
    HTTP_GONE = 410,
    HTTP_BAD_GATEWAY = 502,
};

/* One transfer at a time. The handle and the buffer are reused, so a patch sets up nothing. */
struct slot {
    CURL *easy;
    struct request *request; /* NULL when free. */
    struct text body;
    const char *refusal; /* Why we broke the transfer off. */
    int64_t heard_at;    /* When it began, or last got any bytes. */
    bool is_answering;
};

struct http {
    struct transport transport;
    CURLM *multi;
    struct lock multi_lock; /* Between replacing it and waking it. */
    int stall_ms;
    bool has_stalled; /* Since the connections were last closed. */
    char *base;       /* With no slash at its end. */
    char *shown;      /* The same for messages: without a password. */
    char *token;      /* Or NULL. */
    struct text url;
    struct slot slots[CONNECTIONS];
    struct backlog waiting;
};

static long status_of(const struct slot *slot)
{
    long status = 0;
    curl_easy_getinfo(slot->easy, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static size_t receive_header(const char *data, size_t one, size_t size, void *context)
{
    (void)data, (void)one;
    struct slot *slot = context;
    slot->heard_at = atlasd_now();
    slot->is_answering = true;
    return size;
}

static size_t receive(char *data, size_t one, size_t size, void *context)
{
    (void)one;
    struct slot *slot = context;
    struct request *request = slot->request;
    bool ok = status_of(slot) == HTTP_OK;
    if (ok && request->received)
        request->received(request->context, data, size);
    else if (size > (ok ? request->limit : MAX_ERROR_BYTES) - slot->body.size)
        slot->refusal = "the reply is too long";
    else if (!atlasd_text_append(&slot->body, data, size))
        slot->refusal = OUT_OF_MEMORY;
    slot->heard_at = atlasd_now();
    return slot->refusal ? 0 : size;
}

static void vacate(struct http *http, struct slot *slot)
{
    curl_multi_remove_handle(http->multi, slot->easy);
    atlasd_text_clear(&slot->body);
    slot->request = NULL;
    slot->refusal = NULL;
}

static void describe_status(const struct http *http, const struct slot *slot,
                            struct atlasd_error *error)
{
    json_t *json = atlasd_json_parse(slot->body.data, slot->body.size, NULL);
    const char *message = atlasd_json_text(json_object_get(json, "error"), "message");
    if (message)
        atlasd_error_set(error, "%s answered %ld: %s", http->shown, status_of(slot), message);
    else
        atlasd_error_set(error, "%s answered %ld for %s", http->shown, status_of(slot),
                         slot->request->path);
    json_decref(json);
}

static void finish_transfer(struct http *http, struct slot *slot, CURLcode result)
{
    struct atlasd_error error;
    long status = result == CURLE_OK || slot->refusal ? status_of(slot) : 0;
    struct reply reply = { .trouble = error.message,
                           .expired = status == HTTP_GONE,
                           .unreachable = status == 0 || status >= HTTP_BAD_GATEWAY };
    if (status != 0 && status != HTTP_OK)
        describe_status(http, slot, &error);
    else if (result == CURLE_COULDNT_CONNECT)
        atlasd_error_set(&error, "cannot connect to %s%s", http->shown,
                         strncmp(slot->request->path, "/v1/", 4) == 0 ? ": is atlasd running?"
                                                                      : "");
    else if (result != CURLE_OK)
        atlasd_error_set(&error, "cannot fetch %s%s: %s", http->shown, slot->request->path,
                         slot->refusal ? slot->refusal : curl_easy_strerror(result));
    else
        reply = (struct reply){ .body = slot->body.data ? slot->body.data : "",
                                .size = slot->body.size };
    slot->request->finished(slot->request->context, &reply);
    vacate(http, slot);
}

static int silence_allowed(const struct http *http, const struct slot *slot)
{
    return slot->request ? atlasd_silence_allowed(slot->request, slot->is_answering, http->stall_ms)
                         : ATLASD_FOREVER;
}

static int time_to_stall(const struct http *http, const struct slot *slot)
{
    int allowed = silence_allowed(http, slot);
    return allowed < 0 ? ATLASD_FOREVER : atlasd_time_left(slot->heard_at + allowed);
}

static void finish_stalled(struct http *http, struct slot *slot)
{
    struct atlasd_error error;
    const char *path = slot->request->path;
    atlasd_error_set(&error, "%s has sent nothing of %.*s for %g s%s", http->shown,
                     (int)strcspn(path, "?"), path, silence_allowed(http, slot) / 1000.0,
                     slot->is_answering ? "" : ": it is busy, or the link is down");
    http->has_stalled = true;
    slot->request->finished(
        slot->request->context,
        &(struct reply){ .trouble = error.message, .unreachable = true, .stalled = true });
    vacate(http, slot);
}

static CURLcode set_method(struct slot *slot)
{
    return slot->request->is_post ? curl_easy_setopt(slot->easy, CURLOPT_POSTFIELDS, "")
                                  : curl_easy_setopt(slot->easy, CURLOPT_HTTPGET, 1L);
}

static CURLcode begin_transfer(struct http *http, struct slot *slot)
{
    /* Anything else, joined to the base, could name another host. */
    if (slot->request->path[0] != '/')
        return CURLE_URL_MALFORMAT;
    slot->heard_at = atlasd_now();
    slot->is_answering = false;
    atlasd_text_clear(&http->url);
    bool ok = atlasd_text_add(&http->url, http->base) &&
              atlasd_text_add(&http->url, slot->request->path) &&
              curl_easy_setopt(slot->easy, CURLOPT_URL, http->url.data) == CURLE_OK &&
              set_method(slot) == CURLE_OK &&
              curl_multi_add_handle(http->multi, slot->easy) == CURLM_OK;
    return ok ? CURLE_OK : CURLE_OUT_OF_MEMORY;
}

/* True if any request has left the queue. */
static bool begin_waiting(struct http *http)
{
    bool any = false;
    for (struct slot *slot = http->slots; slot < http->slots + CONNECTIONS; slot++) {
        bool is_for_posts = slot == &http->slots[CONNECTIONS - 1];
        struct request *next = is_for_posts ? http->waiting.last : http->waiting.first;
        if (slot->request || !next || next->is_post != is_for_posts)
            continue;
        any = true;
        slot->request = next;
        atlasd_backlog_remove(&http->waiting, next);
        CURLcode result = begin_transfer(http, slot);
        if (result != CURLE_OK)
            finish_transfer(http, slot, result);
    }
    return any;
}

static void http_run(struct transport *transport, int timeout_ms)
{
    struct http *http = (struct http *)transport;
    int count;
    for (int i = 0; i < CONNECTIONS; i++)
        timeout_ms = atlasd_sooner(timeout_ms, time_to_stall(http, &http->slots[i]));
    if (!begin_waiting(http))
        curl_multi_poll(http->multi, NULL, 0, timeout_ms < 0 ? INT_MAX : timeout_ms, NULL);
    curl_multi_perform(http->multi, &count);
    for (CURLMsg *message; (message = curl_multi_info_read(http->multi, &count));) {
        char *slot = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &slot);
        finish_transfer(http, (struct slot *)slot, message->data.result);
    }
    /* After reading, so that a game that stood at a breakpoint finds what came meanwhile. */
    for (int i = 0; i < CONNECTIONS; i++)
        if (time_to_stall(http, &http->slots[i]) == 0)
            finish_stalled(http, &http->slots[i]);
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
        if (http->slots[i].request == request)
            vacate(http, &http->slots[i]);
}

/* libcurl closes idle connections only with the multi handle that pools them. */
static bool renew_multi(struct http *http)
{
    CURLM *fresh = curl_multi_init(), *old = http->multi;
    if (!fresh)
        return false;
    curl_multi_setopt(fresh, CURLMOPT_MAXCONNECTS, (long)CONNECTIONS);
    atlasd_lock(&http->multi_lock);
    http->multi = fresh;
    atlasd_unlock(&http->multi_lock);
    curl_multi_cleanup(old);
    curl_multi_wakeup(fresh); /* In place of a wake that the old one got. */
    return true;
}

static void http_cancel_all(struct transport *transport)
{
    struct http *http = (struct http *)transport;
    http->waiting = (struct backlog){ 0 };
    for (int i = 0; i < CONNECTIONS; i++)
        if (http->slots[i].request)
            vacate(http, &http->slots[i]);
    if (http->has_stalled)
        http->has_stalled = !renew_multi(http);
}

static void http_wake(struct transport *transport)
{
    struct http *http = (struct http *)transport;
    atlasd_lock(&http->multi_lock);
    curl_multi_wakeup(http->multi);
    atlasd_unlock(&http->multi_lock);
}

static void http_close(struct transport *transport)
{
    struct http *http = (struct http *)transport;
    http_cancel_all(transport);
    for (int i = 0; i < CONNECTIONS; i++) {
        curl_easy_cleanup(http->slots[i].easy);
        atlasd_text_free(&http->slots[i].body);
    }
    curl_multi_cleanup(http->multi);
    atlasd_lock_free(&http->multi_lock);
    curl_free(http->base);
    curl_free(http->shown);
    free(http->token);
    atlasd_text_free(&http->url);
    free(http);
    curl_global_cleanup();
}

static bool base_of(CURLU *parts, char **base)
{
    if (curl_url_get(parts, CURLUPART_URL, base, 0) != CURLUE_OK)
        return false;
    for (size_t length = strlen(*base); length > 0 && (*base)[length - 1] == '/'; length--)
        (*base)[length - 1] = '\0';
    return true;
}

/* The only query that a URL may have is the daemon's own: token=TOKEN. */
static bool take_token(struct http *http, CURLU *parts)
{
    char *query = NULL;
    if (curl_url_get(parts, CURLUPART_QUERY, &query, 0) == CURLUE_NO_QUERY)
        return true;
    const char *token = query && strncmp(query, "token=", 6) == 0 ? query + 6 : "";
    size_t size = strlen(token) + 1;
    if (token[0] && !token[strspn(token, TOKEN_CHARACTERS)] && (http->token = malloc(size)))
        memcpy(http->token, token, size);
    curl_free(query);
    return http->token && curl_url_set(parts, CURLUPART_QUERY, NULL, 0) == CURLUE_OK;
}

static bool parse_url(struct http *http, const char *url, bool *loopback)
{
    char *host = NULL;
    CURLU *parts = curl_url();
    bool ok = parts && !strchr(url, '#') &&
              curl_url_set(parts, CURLUPART_URL, url, CURLU_GUESS_SCHEME) == CURLUE_OK &&
              take_token(http, parts) &&
              curl_url_get(parts, CURLUPART_HOST, &host, 0) == CURLUE_OK &&
              base_of(parts, &http->base) &&
              curl_url_set(parts, CURLUPART_PASSWORD, NULL, 0) == CURLUE_OK &&
              base_of(parts, &http->shown) &&
              (strncmp(http->base, "http://", 7) == 0 || strncmp(http->base, "https://", 8) == 0);
    *loopback = ok && host_is_loopback(host);
    curl_free(host);
    curl_url_cleanup(parts);
    return ok;
}

static bool slot_init(struct slot *slot, const char *token, bool loopback)
{
    CURL *easy = slot->easy = curl_easy_init();
    if (!easy)
        return false;
    curl_easy_setopt(easy, CURLOPT_PRIVATE, slot);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, slot);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, receive_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, slot);
    curl_easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, 128L << 10);
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    /* An artist may think for an hour, and the next patch should still find a connection. */
    curl_easy_setopt(easy, CURLOPT_MAXAGE_CONN, (long)IDLE_CONNECTION_SECONDS);
    /* For requests with endless patience, which a first build may rightly keep waiting. */
    curl_easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(easy, CURLOPT_TCP_KEEPIDLE, (long)KEEPALIVE_SECONDS);
    curl_easy_setopt(easy, CURLOPT_TCP_KEEPINTVL, (long)KEEPALIVE_SECONDS);
    if (token && (curl_easy_setopt(easy, CURLOPT_HTTPAUTH, CURLAUTH_BEARER) != CURLE_OK ||
                  curl_easy_setopt(easy, CURLOPT_XOAUTH2_BEARER, token) != CURLE_OK))
        return false;
    return !loopback || curl_easy_setopt(easy, CURLOPT_PROXY, "") == CURLE_OK;
}

struct transport *atlasd_http_open(const char *url, struct atlasd_error *error)
{
    struct http *http = malloc(sizeof *http);
    if (!http || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        atlasd_error_set(error, "cannot start libcurl");
        free(http);
        return NULL;
    }
    *http = (struct http){
        .transport = { http_start, http_cancel, http_cancel_all, http_run, http_wake, http_close },
        .stall_ms = atlasd_stall_ms(),
    };
    atlasd_lock_init(&http->multi_lock);

    bool loopback;
    url = url ? url : ATLASD_DEFAULT_URL;
    if (!parse_url(http, url, &loopback)) {
        atlasd_error_set(
            error,
            "\"%.*s%s\" is not a URL of the form http://HOST:PORT or http://HOST:PORT/?token=TOKEN",
            (int)strcspn(url, "?"), url, strchr(url, '?') ? "?..." : "");
        goto failed;
    }
    bool ok = renew_multi(http);
    for (int i = 0; ok && i < CONNECTIONS; i++)
        ok = slot_init(&http->slots[i], http->token, loopback);
    if (!ok) {
        atlasd_error_set(error, OUT_OF_MEMORY);
        goto failed;
    }
    return &http->transport;
failed:
    http_close(&http->transport);
    return NULL;
}
#endif
