/* Turns a manifest, an event or a wish into the steps of an update, and moves the `planned` half of
 * the handles on to match. No I/O. The JSON is not trusted.
 *
 * Each returns NULL, or a constant text that says what is wrong. After a failure, or once a planned
 * update has been thrown away, only a manifest may be planned next.
 * Threads: the network thread. */
#ifndef CLIENT_PLAN_H
#define CLIENT_PLAN_H
#include "client/document.h"
#include "client/update.h"

/* Plans against what was last delivered, so that only pages that differ are fetched. */
const char *atlasd_plan_manifest(struct registry *registry, const struct document *manifest,
                                 struct update *update);
/* Takes time in proportion to the event, unless a page shrinks or goes. */
const char *atlasd_plan_event(struct registry *registry, const struct document *event,
                              struct update *update);

/* First loads are no part of a revision: pages that need one wait in a list, in plan_loads.c. */
void atlasd_plan_note_wish(const struct wish *wish); /* For an atlas or sprite, at any time. */
void atlasd_plan_load_later(struct page *page);
struct page *atlasd_plan_next_load(struct registry *registry); /* The most urgent, or NULL. */
const char *atlasd_plan_load(struct page *page, struct update *update);
bool atlasd_plan_wants(const struct page *page);
void atlasd_plan_notice_eviction(struct page *page);

/* In plan_files.c. A read may be planned only while a manifest stands. */
const char *atlasd_plan_files(struct registry *registry, json_t *files, struct update *update);
bool atlasd_plan_needs_read(struct atlasd_file *file);
const char *atlasd_plan_read(struct atlasd_file *file, struct update *update);
void atlasd_plan_files_delivered(struct registry *registry, struct update *update);

/* In plan_hold_back.c. Takes out of a downloaded update what would cost the game art that it has.
 */
void atlasd_plan_hold_back(struct registry *registry, struct update *update);

/* The update is about to be handed over. Afterwards it shares no JSON with this thread. */
void atlasd_plan_delivered(struct registry *registry, struct update *update);

#endif
