/* Finds what the notifier does not tell, and decides how much time that may take. Private to this
 * folder. */
#ifndef WATCH_POLLER_H
#define WATCH_POLLER_H
#include "watch/node.h"

struct poller *poller_new(void); /* After the first scan. */
void poller_free(struct poller *poller);

int64_t poller_deadline(const struct watch *watch);
void poller_run(struct watch *watch); /* Does a little of what is due, if anything is. */

#endif
