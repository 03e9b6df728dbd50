/* Protocols' text, which unlike <ctype.h>'s does not change with the game's locale. */
#ifndef CLIENT_IO_ASCII_H
#define CLIENT_IO_ASCII_H
#include <stdbool.h>
#include <string.h>

#define ASCII_DIGITS "0123456789"
#define ASCII_HEX_DIGITS ASCII_DIGITS "abcdefABCDEF"
#define ASCII_ALPHANUMERICS ASCII_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static inline int ascii_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

/* Whether those bytes are the word, in either case. */
static inline bool ascii_is(const char *text, size_t length, const char *word)
{
    if (length != strlen(word))
        return false;
    for (size_t i = 0; i < length; i++)
        if (ascii_lower(text[i]) != ascii_lower(word[i]))
            return false;
    return true;
}

/* Whether a host's name is that domain, or in it. */
static inline bool ascii_is_in_domain(const char *host, const char *domain)
{
    size_t length = strlen(domain), whole = strlen(host);
    return whole >= length && ascii_is(host + whole - length, length, domain) &&
           (whole == length || host[whole - length - 1] == '.');
}

#endif
