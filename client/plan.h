/* Turns a manifest, an event or a wish into the steps of an update, and moves the `planned` half of
 * the handles on to match. No I/O. The JSON is not trusted.
 *
 * Each returns NULL, or a constant text that says what is wrong. After a failure, or once a planned
 * update has been thrown away, only a manifest may be planned next.
 * Threads: the network thread. */
#ifndef CLIENT_PLAN_H
#define CLIENT_PLAN_H
#include "client/update.h"

/* Plans against what was last delivered, so that only pages that differ are fetched. */
const char *atlasd_plan_manifest(struct registry *registry, json_t *manifest,
                                 struct update *update);
/* Takes time in proportion to the event, unless a page shrinks or goes. */
const char *atlasd_plan_event(struct registry *registry, json_t *event, struct update *update);

/* Notes a wish, at any time. True if a load must be planned for it, or else a manifest. */
bool atlasd_plan_note_wish(const struct wish *wish);
const char *atlasd_plan_load(const struct wish *wish, struct update *update);

/* The update is about to be handed over. Afterwards it shares no JSON with this thread. */
void atlasd_plan_delivered(struct update *update);

#endif
