/* Knows a file that is a key, or a list of secrets, by its first bytes. Pure. */
#ifndef INTAKE_KEYS_H
#define INTAKE_KEYS_H
#include "base/buffer.h"

/* A private key or keystore, bare or in base64, in a file of `size`. Sure under any name. */
bool keys_is_binary_key(struct bytes start, int64_t size);

/* These are only for files whose names raise the question. Each of the last three finds all that
 * the one before it finds. */
bool keys_is_bare_token(struct bytes start);      /* One word of hex or base64, and no more. */
bool keys_are_in_settings(struct bytes start);    /* It sets what no game's data would. */
bool keys_are_in_environment(struct bytes start); /* It sets a password or token to anything. */
bool keys_are_in_deployment(struct bytes start);  /* It sets a variable to any text. */

#endif
