/* A revision is "RUN-COUNT". Only those of one run of the daemon can be put in order. A built
 * folder's is a hash, which counts as a run with one revision. */
#ifndef CLIENT_MODEL_REVISION_H
#define CLIENT_MODEL_REVISION_H
#include <stdbool.h>

#include "client/io/json.h"

enum { REVISION_SIZE = 64 };

enum revision_order { REVISION_REACHED, REVISION_AHEAD, REVISION_OF_ANOTHER_RUN };

/* Copies object[key]. False unless it is a revision, which is safe in a URL as it stands. */
bool atlasd_revision_read(const json_t *object, const char *key, char revision[REVISION_SIZE]);

/* Where `other` lies, for someone who is at `current`. Both must have been read as above. */
enum revision_order atlasd_revision_order(const char *current, const char *other);

/* From a manifest's text, without parsing the rest. False unless it is the first member. */
bool atlasd_revision_peek(const char *text, size_t size, char revision[REVISION_SIZE]);

#endif
