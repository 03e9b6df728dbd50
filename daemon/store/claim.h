/* The file that keeps a second process out of a store, and names the first. */
#ifndef STORE_CLAIM_H
#define STORE_CLAIM_H
#include "base/error.h"

/* Makes the folder if need be. Gives a descriptor to close when done, or -1. */
int claim_take(const char *folder, struct error *err);

/* Takes it anew if the folder has been deleted meanwhile, as cleaners of caches do. */
bool claim_keep(const char *folder, int *fd, struct error *err);

int claim_holder(const char *folder); /* The process that has it, or 0. */

#endif
