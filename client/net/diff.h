/* Turns a manifest, an event or a wish into the steps of an update, and moves the `net` half of
 * the handles on to match. No I/O. The JSON is not trusted.
 *
 * Each returns NULL, or a constant text that says what is wrong. After a failure, or once an
 * update has been thrown away, only a manifest or a draft may come next.
 * Threads: the network thread. */
#ifndef CLIENT_NET_DIFF_H
#define CLIENT_NET_DIFF_H
#include "client/model/update.h"

/* Compares with what was last delivered, so that only pages that differ are fetched. */
const char *atlasd_diff_manifest(struct registry *registry, json_t *skeleton, const char *text,
                                 size_t size, struct update *update);
/* The same for a draft's atlases alone. It says nothing of any other, or of the files. */
const char *atlasd_diff_draft(struct registry *registry, json_t *draft, struct update *update);
/* Takes time in proportion to the event, unless a page shrinks or goes. */
const char *atlasd_diff_event(struct registry *registry, json_t *event, struct update *update);

/* The first load of a page, which is no part of a revision. */
const char *atlasd_diff_load(struct page *page, struct update *update);

/* The update is about to be handed over. Afterwards it shares no JSON with this thread. */
void atlasd_diff_delivered(struct registry *registry, struct update *update);

#endif
