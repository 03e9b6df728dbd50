/* The secret that lets a peer in, and the file that keeps it from one run to the next. */
#ifndef HTTP_TOKEN_H
#define HTTP_TOKEN_H
#include "base/error.h"
#include "protocol/token.h"

struct token {
    char text[TOKEN_MAX_LENGTH + 1]; /* Empty where there is none: then nothing matches. */
};

/* Reads the file, having made it if need be. A NULL path is the default one. A file that others
 * can read is refused. On failure the token is empty, and the message holds none of the file. */
bool token_load(const char *path, struct token *token, struct error *err);

bool token_make(struct token *token); /* A new one. Sets errno. */

/* How long this takes depends on no secret byte. */
bool secret_matches(const char *secret, size_t secret_length, const char *given,
                    size_t given_length);

#endif
