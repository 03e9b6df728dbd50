/* The carrier over libcurl's multi interface, for TLS and for proxies other than HTTP's. No other
 * file uses libcurl. */
#include "client/io/carrier.h"

#if defined ATLASD_WITH_CURL && !defined ATLASD_NO_NETWORK
#include <limits.h>
#include <stdlib.h>

#include "client/io/curl_loader.h"
#include "client/io/dial.h"
#include "client/io/thread.h"

enum { IDLE_CONNECTION_SECONDS = 24 * 60 * 60 };

struct easy {
    CURL *handle;
    struct transfer *transfer;
};

struct https {
    struct carrier carrier;
    CURLM *multi;
    struct lock multi_lock; /* Between replacing it and waking it. */
    struct easy easies[CONNECTIONS];
};

static int status_of(const struct easy *easy)
{
    long status = 0;
    curl_easy_getinfo(easy->handle, CURLINFO_RESPONSE_CODE, &status);
    return (int)status;
}

static size_t header_received(const char *data, size_t one, size_t size, void *context)
{
    (void)data, (void)one;
    atlasd_transfer_hear(((struct easy *)context)->transfer);
    return size;
}

static size_t body_received(char *data, size_t one, size_t size, void *context)
{
    (void)one;
    struct easy *easy = context;
    return atlasd_transfer_take(easy->transfer, status_of(easy), data, size) ? 0 : size;
}

static void end_easy(struct easy *easy, CURLcode result)
{
    struct transfer *transfer = easy->transfer;
    transfer->has_ended = true;
    transfer->is_unconnected = result == CURLE_COULDNT_CONNECT;
    if (result == CURLE_OK)
        transfer->status = status_of(easy);
    else
        transfer->failure = transfer->refusal ? transfer->refusal : curl_easy_strerror(result);
}

static void https_begin(struct carrier *carrier, int index)
{
    struct https *https = (struct https *)carrier;
    struct easy *easy = &https->easies[index];
    CURLcode method = easy->transfer->request->is_post
                          ? curl_easy_setopt(easy->handle, CURLOPT_POSTFIELDS, "")
                          : curl_easy_setopt(easy->handle, CURLOPT_HTTPGET, 1L);
    if (method != CURLE_OK ||
        curl_easy_setopt(easy->handle, CURLOPT_URL, easy->transfer->target.data) != CURLE_OK ||
        curl_multi_add_handle(https->multi, easy->handle) != CURLM_OK)
        end_easy(easy, CURLE_OUT_OF_MEMORY);
}

static void https_drop(struct carrier *carrier, int index)
{
    struct https *https = (struct https *)carrier;
    curl_multi_remove_handle(https->multi, https->easies[index].handle);
}

/* libcurl closes idle connections only with the multi handle that pools them. */
static bool renew_multi(struct carrier *carrier)
{
    struct https *https = (struct https *)carrier;
    CURLM *fresh = curl_multi_init(), *old = https->multi;
    if (!fresh)
        return false;
    curl_multi_setopt(fresh, CURLMOPT_MAXCONNECTS, (long)CONNECTIONS);
    atlasd_lock(&https->multi_lock);
    https->multi = fresh;
    atlasd_unlock(&https->multi_lock);
    curl_multi_cleanup(old);
    curl_multi_wakeup(fresh); /* In place of a wake that the old one got. */
    return true;
}

static void https_run(struct carrier *carrier, int timeout_ms)
{
    struct https *https = (struct https *)carrier;
    int count;
    curl_multi_poll(https->multi, NULL, 0, timeout_ms < 0 ? INT_MAX : timeout_ms, NULL);
    curl_multi_perform(https->multi, &count);
    for (CURLMsg *message; (message = curl_multi_info_read(https->multi, &count));) {
        char *easy = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &easy);
        end_easy((struct easy *)easy, message->data.result);
    }
}

static void https_wake(struct carrier *carrier)
{
    struct https *https = (struct https *)carrier;
    atlasd_lock(&https->multi_lock);
    curl_multi_wakeup(https->multi);
    atlasd_unlock(&https->multi_lock);
}

static void https_close(struct carrier *carrier)
{
    struct https *https = (struct https *)carrier;
    for (int i = 0; i < CONNECTIONS; i++)
        curl_easy_cleanup(https->easies[i].handle);
    curl_multi_cleanup(https->multi);
    atlasd_lock_free(&https->multi_lock);
    free(https);
    curl_global_cleanup();
}

static bool set_credentials(CURL *handle, const struct url *url)
{
    if (url->token.size)
        return curl_easy_setopt(handle, CURLOPT_HTTPAUTH, CURLAUTH_BEARER) == CURLE_OK &&
               curl_easy_setopt(handle, CURLOPT_XOAUTH2_BEARER, url->token.data) == CURLE_OK;
    return !url->login.size ||
           curl_easy_setopt(handle, CURLOPT_USERPWD, url->login.data) == CURLE_OK;
}

static bool easy_init(struct easy *easy, struct transfer *transfer, const struct url *url)
{
    CURL *handle = curl_easy_init();
    *easy = (struct easy){ handle, transfer };
    if (!handle)
        return false;
    curl_easy_setopt(handle, CURLOPT_PRIVATE, easy);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, body_received);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, easy);
    curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, header_received);
    curl_easy_setopt(handle, CURLOPT_HEADERDATA, easy);
    curl_easy_setopt(handle, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_BUFFERSIZE, (long)RECEIVE_BYTES);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(handle, CURLOPT_MAXAGE_CONN, (long)IDLE_CONNECTION_SECONDS);
    curl_easy_setopt(handle, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(handle, CURLOPT_TCP_KEEPIDLE, (long)KEEPALIVE_SECONDS);
    curl_easy_setopt(handle, CURLOPT_TCP_KEEPINTVL, (long)KEEPALIVE_SECONDS);
    return set_credentials(handle, url) &&
           (!atlasd_url_is_loopback(url) ||
            curl_easy_setopt(handle, CURLOPT_PROXY, "") == CURLE_OK);
}

struct carrier *atlasd_https_open(const struct url *url, struct transfer *transfers,
                                  struct atlasd_error *error)
{
    if (!atlasd_curl_load(error))
        return NULL;
    struct https *https = calloc(1, sizeof *https);
    if (!https || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        atlasd_error_set(error, "cannot start libcurl");
        free(https);
        return NULL;
    }
    https->carrier = (struct carrier){ https_begin, https_drop, renew_multi,
                                       https_run,   https_wake, https_close };
    atlasd_lock_init(&https->multi_lock);
    bool ok = renew_multi(&https->carrier);
    for (int i = 0; ok && i < CONNECTIONS; i++)
        ok = easy_init(&https->easies[i], &transfers[i], url);
    if (ok)
        return &https->carrier;
    atlasd_error_set(error, OUT_OF_MEMORY);
    https_close(&https->carrier);
    return NULL;
}
#endif
