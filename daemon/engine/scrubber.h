/* Checks the whole store in the background, a little at a time, so that damage is mended before
 * anything needs what it hit. Owner thread. */
#ifndef ENGINE_SCRUBBER_H
#define ENGINE_SCRUBBER_H
#include "base/workers.h"
#include "store/store.h"

/* All zero is one that has not run. */
struct scrubber {
    struct job job;
    struct report report;
    struct workers *workers;
    struct store *store;
    char *cursor;
    bool is_running;
};

void scrubber_start(struct scrubber *scrubber, struct workers *workers,
                    struct store *store); /* Unless it is running. */

#endif
