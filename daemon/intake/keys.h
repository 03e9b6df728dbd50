/* Knows a file that is a key, or a list of secrets, by its first bytes. Pure. */
#ifndef INTAKE_KEYS_H
#define INTAKE_KEYS_H
#include "base/buffer.h"

/* A private key or keystore in a file of `size`. Sure enough for a file of any name. */
bool keys_is_binary_key(struct bytes start, int64_t size);

/* These are only for files whose names raise the question. */
bool keys_is_bare_token(struct bytes start);      /* One word of hex or base64, and no more. */
bool keys_are_in_settings(struct bytes start);    /* It sets a password, token or the like. */
bool keys_are_in_environment(struct bytes start); /* That, or it sets variables to text. */

#endif
