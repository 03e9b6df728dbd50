/* Follows the files below some folders and says which to look at again.
 * It never writes to them. One thread uses a watch. */
#ifndef WATCH_WATCH_H
#define WATCH_WATCH_H
#include "watch/sighting.h"

struct watch;

/* Reports every file before it returns. */
struct watch *watch_open(const struct watch_options *options);
void watch_close(struct watch *watch); /* Accepts NULL. */

/* Call watch_read when this descriptor (-1 for none) is readable or this time (clock_steady, or
 * NEVER) has come. */
int watch_fd(const struct watch *watch);
int64_t watch_deadline(const struct watch *watch);
void watch_read(struct watch *watch);

/* While nobody waits for saves, polling takes it easier. */
void watch_set_unattended(struct watch *watch, bool is_unattended);

/* Reports everything written before the call, open files and polled folders included.
 * Writes made during the call cannot keep it from returning. */
void watch_catch_up(struct watch *watch);

/* NULL while the notifier covers everything; else what is polled and why, valid until the next
 * call. */
const char *watch_polling_reason(const struct watch *watch);

#endif
