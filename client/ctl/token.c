/* Finding the token, which the library takes as the URL's query. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "client/ctl/atlasctl.h"
#include "client/io/text.h"
#include "protocol/token.h"

enum { MAX_FILE_BYTES = 4096, HTTP_UNAUTHORIZED = 401 };

/* `source` is where the text came from. No message repeats the text. */
static bool add_token(struct text *url, const char *text, const char *source)
{
    size_t length;
    const char *token = token_in(text, &length);
    if (!token)
        complain("there is no well-formed token in ", source);
    else if (atlasd_text_add(url, QUERY_FOR_TOKEN) && atlasd_text_append(url, token, length))
        return true;
    else
        complain(OUT_OF_MEMORY, NULL);
    return false;
}

/* By stdio, so that it may be a pipe. */
static bool add_token_from(struct text *url, const char *path)
{
    char text[MAX_FILE_BYTES] = "";
    FILE *file = fopen(path, "rb");
    bool is_read = file && (fread(text, 1, sizeof text - 1, file) > 0 || !ferror(file));
    if (!is_read) {
        struct atlasd_error error;
        atlasd_error_set(&error, "cannot read the token file %s: %s", path, strerror(errno));
        complain(error.message, NULL);
    }
    if (file)
        fclose(file);
    return is_read && add_token(url, text, path);
}

/* The user's token is for the user's own daemon, and is sent only when it will be needed. */
static bool add_local_token(struct text *url, bool is_needed)
{
    char path[TOKEN_PATH_SIZE];
    struct stat status;
    int port = url_loopback_port(url->data);
    if (!port || !token_default_path(path, sizeof path) || stat(path, &status) != 0 ||
        (!is_needed && probe_status(url->data) != HTTP_UNAUTHORIZED) || !port_is_ours(port))
        return true;
    return add_token_from(url, path);
}

char *url_with_token(const char *url, const char *token_file, bool always_needs_token)
{
    url = url ? url : ATLASD_DEFAULT_URL;
    const char *variable = getenv("ATLASD_TOKEN");
    struct text whole = { 0 };
    bool ok = atlasd_text_append(&whole, url, token_file ? strcspn(url, "?") : strlen(url));
    if (!ok)
        complain(OUT_OF_MEMORY, NULL);
    else if (token_file)
        ok = add_token_from(&whole, token_file);
    else if (!strchr(url, '?') && (!strstr(url, "://") || strncmp(url, "http", 4) == 0))
        ok = variable && *variable ? add_token(&whole, variable, "ATLASD_TOKEN")
                                   : add_local_token(&whole, always_needs_token);
    if (!ok)
        atlasd_text_free(&whole);
    return whole.data;
}
