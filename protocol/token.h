/* Where the daemon keeps its token, for programs on the same machine to find. */
#ifndef PROTOCOL_TOKEN_H
#define PROTOCOL_TOKEN_H
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A token needs no escaping in a URL, a header or a cookie. Its file may have spaces round it. */
#define TOKEN_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
enum { TOKEN_MIN_LENGTH = 32, TOKEN_MAX_LENGTH = 128 };

/* The token in the text of its file, or NULL if that holds anything else. */
static inline const char *token_in(const char *text, size_t *length)
{
    const char *blanks = " \t\r\n";
    const char *byte_order_mark = "\xef\xbb\xbf";
    text += strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0;
    text += strspn(text, blanks);
    *length = strspn(text, TOKEN_CHARACTERS);
    const char *rest = text + *length;
    return *length < TOKEN_MIN_LENGTH || *length > TOKEN_MAX_LENGTH || rest[strspn(rest, blanks)]
               ? NULL
               : text;
}

#ifdef __APPLE__
#define TOKEN_IN_HOME "Library/Application Support/atlasd/token"
#else
#define TOKEN_IN_HOME ".local/state/atlasd/token"
#endif
enum { TOKEN_PATH_SIZE = 4096 };

/* False if the environment names no folder of the user's, or the path does not fit. */
static inline bool token_default_path(char *path, size_t size)
{
#ifdef _WIN32
    const char *state = getenv("LOCALAPPDATA");
    return state && state[0] && (size_t)snprintf(path, size, "%s/atlasd/token", state) < size;
#else
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    if (state && state[0] == '/')
        return (size_t)snprintf(path, size, "%s/atlasd/token", state) < size;
    return home && home[0] && (size_t)snprintf(path, size, "%s/" TOKEN_IN_HOME, home) < size;
#endif
}

#endif
