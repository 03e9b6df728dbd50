/* Single requests by libcurl itself, for where the status of the answer decides what comes next. */
#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

#include "client/ctl/atlasctl.h"
#include "client/io/loopback.h"
#include "client/io/text.h"

enum { ANSWER_SECONDS = 10, MAX_ANSWER_BYTES = 64 << 10 };

int url_loopback_port(const char *url)
{
    char *host = NULL, *port = NULL;
    CURLU *parts = curl_url();
    bool is_loopback =
        parts && curl_url_set(parts, CURLUPART_URL, url, CURLU_GUESS_SCHEME) == CURLUE_OK &&
        curl_url_get(parts, CURLUPART_HOST, &host, 0) == CURLUE_OK && host_is_loopback(host) &&
        curl_url_get(parts, CURLUPART_PORT, &port, CURLU_DEFAULT_PORT) == CURLUE_OK;
    int number = is_loopback ? (int)strtol(port, NULL, 10) : 0;
    curl_free(port);
    curl_free(host);
    curl_url_cleanup(parts);
    return number;
}

static size_t receive(char *data, size_t one, size_t size, void *context)
{
    (void)one;
    struct text *body = context;
    return body->size < MAX_ANSWER_BYTES && atlasd_text_append(body, data, size) ? size : 0;
}

static CURLcode perform(CURL *easy, const char *url, const char *route, struct text *body)
{
    const char *query = url + strcspn(url, "?");
    size_t length = query - url;
    while (length && url[length - 1] == '/')
        length--;
    struct text target = { 0 };
    CURLcode result = atlasd_text_append(&target, url, length) && atlasd_text_add(&target, route)
                          ? curl_easy_setopt(easy, CURLOPT_URL, target.data)
                          : CURLE_OUT_OF_MEMORY;
    atlasd_text_free(&target);
    /* In a header, it stays out of a proxy's log. */
    if (strncmp(query, QUERY_FOR_TOKEN, strlen(QUERY_FOR_TOKEN)) == 0) {
        curl_easy_setopt(easy, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(easy, CURLOPT_XOAUTH2_BEARER, query + strlen(QUERY_FOR_TOKEN));
    }
    if (url_loopback_port(url))
        curl_easy_setopt(easy, CURLOPT_PROXY, "");
    curl_easy_setopt(easy, CURLOPT_TIMEOUT, (long)ANSWER_SECONDS);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, body);
    return result == CURLE_OK ? curl_easy_perform(easy) : result;
}

struct probe probe(const char *url, const char *route, bool is_post)
{
    struct probe probe = { .trouble = "cannot start libcurl" };
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return probe;
    CURL *easy = curl_easy_init();
    if (easy && (!is_post || curl_easy_setopt(easy, CURLOPT_POSTFIELDS, "") == CURLE_OK)) {
        struct text body = { 0 };
        CURLcode result = perform(easy, url, route, &body);
        probe.trouble =
            result == CURLE_COULDNT_CONNECT ? "is atlasd running?" : curl_easy_strerror(result);
        curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &probe.status);
        probe.answer = json_loadb(body.data, body.size, 0, NULL);
        atlasd_text_free(&body);
    }
    curl_easy_cleanup(easy);
    curl_global_cleanup();
    return probe;
}

long probe_status(const char *url)
{
    struct probe result = probe(url, "/v1/access", false);
    json_decref(result.answer);
    return result.status;
}
