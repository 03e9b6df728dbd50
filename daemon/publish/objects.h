/* The objects that clients may fetch. An id is known long before its bytes: they are made when
 * first asked for, off the owner thread. Any thread may call. */
#ifndef PUBLISH_OBJECTS_H
#define PUBLISH_OBJECTS_H
#include "base/wait.h"
#include "model/page.h"

struct objects;

struct objects *objects_new(struct workers *workers, struct store *store, bool stores_pages);
void objects_set_budget(struct objects *objects, size_t bytes); /* Of memory. */
/* Whether any have been put in the store since the last call, so that its index lacks them. */
bool objects_take_news(struct objects *objects);
void objects_free(struct objects *objects); /* After the workers have stopped. */

/* Counted. An object stays for a minute after the last revision that named it is withdrawn. */
void objects_add_page(struct objects *objects, struct page *page);
void objects_add_file(struct objects *objects, struct loose_file *file);
void objects_remove(struct objects *objects, struct digest id);

/* Before an offer: the same bytes may now be made from a newer source, which is the one that is
 * sure to be there. One of `page` and `file` is NULL. */
void objects_renew(struct objects *objects, struct digest id, struct page *page,
                   struct loose_file *file);

/* Offers a patch for that minute, and starts on its bytes while the event is still on its way. */
void objects_add_patch(struct objects *objects, struct page *texels);

/* Starts to put the current pages in the store, so that a restart need not draw them again. */
void objects_store_pages(struct objects *objects);

/* Does that once no page has changed for a while, and forgets what has had its minute.
 * Gives whether it forgot any, and when to call again. */
bool objects_tend(struct objects *objects, int64_t *deadline);

/* The caller's: a shared block to release, or else a descriptor to close. */
struct payload {
    struct buffer *bytes;
    int fd;
    int64_t size;
    /* The descriptor is of the user's own file, and good only while it has this stamp. */
    bool is_in_place;
    struct stamp stamp;
};

enum fetch_result {
    FETCH_READY,
    FETCH_PENDING, /* The waiter will be woken. */
    FETCH_UNKNOWN,
    FETCH_EXPIRED,
    FETCH_FAILED, /* *err says why. */
};
enum fetch_result objects_fetch(struct objects *objects, struct object_name name,
                                struct waiter *waiter, struct payload *payload, struct error *err);

#endif
