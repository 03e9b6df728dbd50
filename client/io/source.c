#include "client/io/source.h"

#include <string.h>

#include "client/io/built.h"
#include "client/io/disk_cache.h"
#include "client/io/folder.h"
#include "client/io/http.h"
#include "client/io/routes.h"
#include "protocol/built.h"

#define FILE_SCHEME "file://"

/* "host:7451" is no more a path than "http://host:7451" is. */
static bool is_on_network(const char *url)
{
    const char *port = strrchr(url, ':');
    if (strstr(url, "://"))
        return strncmp(url, FILE_SCHEME, strlen(FILE_SCHEME)) != 0;
    if (strstr(url, "?token="))
        return true;
    return port && port[1] && !port[1 + strspn(port + 1, "0123456789")] && !strchr(url, '/');
}

/* The length of the url without "/index.json" at its end. */
static size_t root_length(const char *url)
{
    const char *last = strrchr(url, '/');
    return last && strcmp(last + 1, BUILT_INDEX) == 0 ? (size_t)(last - url) : strlen(url);
}

static struct transport *open_folder(const char *url, const struct atlasd_options *options,
                                     support_test test)
{
    struct text path = { 0 };
    size_t length = root_length(url);
    while (length > 0 && url[length - 1] == '/')
        length--;
    size_t scheme = strlen(FILE_SCHEME);
    bool ok = length >= scheme && strncmp(url, FILE_SCHEME, scheme) == 0
                  ? atlasd_route_unescape(&path, url + scheme, length - scheme)
                  : atlasd_text_append(&path, url, length);
    /* As in file:///C:/game. */
    bool has_drive = ok && path.size > 2 && path.data[0] == '/' && path.data[2] == ':';
    struct transport *files = ok ? atlasd_folder_open(path.data + has_drive, options) : NULL;
    atlasd_text_free(&path);
    return files ? atlasd_built_open(files, false, options, test) : NULL;
}

static struct transport *open_network(const char *url, const struct atlasd_options *options,
                                      support_test test, struct atlasd_error *error)
{
    struct text root = { 0 };
    if (!atlasd_text_append(&root, url, root_length(url)))
        return NULL;
    struct transport *transport = atlasd_http_open(root.data, error);
    if (transport && url[root.size])
        transport = atlasd_built_open(transport, true, options, test);
    atlasd_text_free(&root);
#ifndef ATLASD_NO_NETWORK
    if (transport && options->cache_folder && options->cache_folder[0])
        transport = atlasd_disk_cache_open(transport, url, options);
#endif
    return transport;
}

struct transport *atlasd_source_open(const struct atlasd_options *options, support_test test,
                                     struct atlasd_error *error)
{
    const char *url = options->url && options->url[0] ? options->url : ATLASD_DEFAULT_URL;
    struct atlasd_error why = { OUT_OF_MEMORY };
    struct transport *transport = is_on_network(url) ? open_network(url, options, test, &why)
                                                     : open_folder(url, options, test);
    if (!transport && error)
        *error = why;
    return transport;
}
