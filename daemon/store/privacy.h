/* A store holds copies of files that only their owner may read, so it is private too. */
#ifndef STORE_PRIVACY_H
#define STORE_PRIVACY_H
#include "base/error.h"

/* Makes the store's folder if it is missing, and closes to others all that it has. */
bool privacy_ensure(const char *folder, struct error *err);

#endif
