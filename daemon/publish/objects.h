/* Which ids clients may fetch, and what each is made from. An id is known long before its bytes,
 * which are left to byte_cache.h. Only the owner thread changes it; a fetch only reads. */
#ifndef PUBLISH_OBJECTS_H
#define PUBLISH_OBJECTS_H
#include "publish/byte_cache.h"

struct objects *objects_new(struct workers *workers, struct store *store, bool stores_pages);
void objects_set_budget(struct objects *objects, size_t bytes); /* Of memory. */
/* Whether any have been put in the store since the last call, so that its index lacks them. */
bool objects_take_news(struct objects *objects);
void objects_free(struct objects *objects); /* After the workers have stopped. */

/* Counted. An id's bytes are made from its newest source, which is the one that is sure to be
 * there. An object stays for a minute after its last removal. */
void objects_add(struct objects *objects, struct content content);
void objects_remove(struct objects *objects, struct digest id);
void objects_forget_removed(struct objects *objects); /* Without waiting for that minute. */

/* Adds a patch for that minute, and starts on its bytes while the event is still on its way. */
void objects_add_patch(struct objects *objects, struct page *texels);

/* Starts to put the current pages in the store, so that a restart need not draw them again. */
void objects_store_pages(struct objects *objects);

/* Does that once no page has changed for a while, and forgets what has had its minute.
 * Gives whether it forgot any, and when to call again. */
bool objects_tend(struct objects *objects, int64_t *deadline);

bool objects_have(struct objects *objects, struct digest id); /* Any thread. */

/* Any thread. The second is for content that need not have been added, such as a whole file. */
enum fetch_result objects_fetch(struct objects *objects, struct object_name name,
                                struct waiter *waiter, struct payload *payload, struct error *err);
enum fetch_result objects_fetch_content(struct objects *objects, struct content content,
                                        struct waiter *waiter, struct payload *payload,
                                        struct error *err);

/* Any thread that may wait. The result of a page's search, which this runs unless the store has it.
 * `file` is empty, or NULL for the verdict alone. */
bool objects_obtain_shipped(struct objects *objects, struct page *page, struct buffer *file,
                            struct page_verdict *verdict, struct error *err);

#endif
