/* Trial builds: what `atlasd build` would report for a profile, found by running one that writes
 * nothing. It is a child process (command/trial.h), so that it can be ended at any moment and
 * takes its memory with it. One runs at a time. Any thread. */
#ifndef HTTP_TRIAL_H
#define HTTP_TRIAL_H
#include "engine/engine.h"

#define TRIAL_CHILD_ARGUMENT "--try-build"
#define TRIAL_STORE "trial" /* In the daemon's store. */

/* The child is sent an order and sends back JSON, each after its size as a uint64_t. An order is
 * a row of texts, each led by one of these and ended by a NUL, since a path need not be UTF-8. */
enum trial_field {
    TRIAL_PROFILE = 'p',
    TRIAL_FORMAT = 'f',
    TRIAL_CONFIG = 'c',
    TRIAL_DAEMON_STORE = 's',
    TRIAL_ROOT = 'r',
    TRIAL_OWN_FILE = 'o',
};

struct trials;

struct trials *trials_new(struct engine *engine);
void trials_free(struct trials *trials); /* Ends the one that is running. */

/* The costs with their "errors", for the caller to release but not change; or NULL while they are
 * being found, and then ask again. */
json_t *trials_ask(struct trials *trials, const struct snapshot *snapshot, const char *profile,
                   const char *format);

#endif
