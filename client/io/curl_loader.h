/* libcurl, for https.c alone. Where ATLASD_CURL_LIBRARY names it, it is loaded when it is first
 * needed, since it brings some thirty other libraries. Otherwise the game links it. */
#ifndef CLIENT_IO_CURL_LOADER_H
#define CLIENT_IO_CURL_LOADER_H
#if defined ATLASD_WITH_CURL && !defined ATLASD_NO_NETWORK
#include "client/io/text.h"
#include "client/io/win32.h"

#include <curl/curl.h>

#ifdef ATLASD_CURL_LIBRARY
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static struct {
    CURLcode (*global_init)(long flags);
    void (*global_cleanup)(void);
    CURL *(*easy_init)(void);
    void (*easy_cleanup)(CURL *easy);
    CURLcode (*easy_setopt)(CURL *easy, CURLoption option, ...);
    CURLcode (*easy_getinfo)(CURL *easy, CURLINFO info, ...);
    const char *(*easy_strerror)(CURLcode code);
    CURLM *(*multi_init)(void);
    CURLMcode (*multi_cleanup)(CURLM *multi);
    CURLMcode (*multi_setopt)(CURLM *multi, CURLMoption option, ...);
    CURLMcode (*multi_add_handle)(CURLM *multi, CURL *easy);
    CURLMcode (*multi_remove_handle)(CURLM *multi, CURL *easy);
    CURLMcode (*multi_poll)(CURLM *multi, struct curl_waitfd *more, unsigned count, int timeout_ms,
                            int *ready);
    CURLMcode (*multi_perform)(CURLM *multi, int *running);
    CURLMsg *(*multi_info_read)(CURLM *multi, int *left);
    CURLMcode (*multi_wakeup)(CURLM *multi);
    bool is_loaded;
} libcurl;

/* ISO C has no cast from what dlsym returns to a function. */
static bool find_in_library(void *library, const char *name, void *function)
{
    void *found = dlsym(library, name);
    memcpy(function, &found, sizeof found);
    return found != NULL;
}

#define FIND_CURL(name) find_in_library(library, "curl_" #name, (void *)&libcurl.name)

/* It is never closed, since TLS libraries leave handlers behind. */
static void open_libcurl(void)
{
    void *library = dlopen(ATLASD_CURL_LIBRARY, RTLD_NOW);
    libcurl.is_loaded =
        library && FIND_CURL(global_init) && FIND_CURL(global_cleanup) && FIND_CURL(easy_init) &&
        FIND_CURL(easy_cleanup) && FIND_CURL(easy_setopt) && FIND_CURL(easy_getinfo) &&
        FIND_CURL(easy_strerror) && FIND_CURL(multi_init) && FIND_CURL(multi_cleanup) &&
        FIND_CURL(multi_setopt) && FIND_CURL(multi_add_handle) && FIND_CURL(multi_remove_handle) &&
        FIND_CURL(multi_poll) && FIND_CURL(multi_perform) && FIND_CURL(multi_info_read) &&
        FIND_CURL(multi_wakeup);
}

static inline bool atlasd_curl_load(struct atlasd_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_libcurl);
    if (!libcurl.is_loaded)
        atlasd_error_set(error, "https needs libcurl 7.68 or later, and %s cannot be loaded",
                         ATLASD_CURL_LIBRARY);
    return libcurl.is_loaded;
}

#undef curl_easy_setopt
#undef curl_easy_getinfo
#undef curl_multi_setopt
#define curl_global_init libcurl.global_init
#define curl_global_cleanup libcurl.global_cleanup
#define curl_easy_init libcurl.easy_init
#define curl_easy_cleanup libcurl.easy_cleanup
#define curl_easy_setopt libcurl.easy_setopt
#define curl_easy_getinfo libcurl.easy_getinfo
#define curl_easy_strerror libcurl.easy_strerror
#define curl_multi_init libcurl.multi_init
#define curl_multi_cleanup libcurl.multi_cleanup
#define curl_multi_setopt libcurl.multi_setopt
#define curl_multi_add_handle libcurl.multi_add_handle
#define curl_multi_remove_handle libcurl.multi_remove_handle
#define curl_multi_poll libcurl.multi_poll
#define curl_multi_perform libcurl.multi_perform
#define curl_multi_info_read libcurl.multi_info_read
#define curl_multi_wakeup libcurl.multi_wakeup
#else
static inline bool atlasd_curl_load(struct atlasd_error *error)
{
    (void)error;
    return true;
}
#endif

#endif
#endif
