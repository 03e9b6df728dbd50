/* Finds a private key or token anywhere in a text, which may come in pieces of any size. Pure. */
#ifndef INTAKE_SECRETS_H
#define INTAKE_SECRETS_H
#include "base/buffer.h"

struct secrets;

struct secrets *secrets_new(void);
void secrets_read(struct secrets *secrets, struct bytes piece);
bool secrets_finish(struct secrets *secrets); /* Frees the finder, and says if it found any. */

#endif
