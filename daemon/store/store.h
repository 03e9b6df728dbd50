/* A cache on disk: object files, each named ID.EXTENSION, and the index (store/index.h).
 *
 * 1. Deleting the store, or any part of it, loses nothing that cannot be made again.
 * 2. So nothing is synced. An object's checksum is checked the first time that a process reads it,
 *    and again whenever its file has changed. One that fails is dropped.
 * 3. An object appears by a rename before the index lists it, and goes after the index has
 *    stopped listing it. It never changes, so an open descriptor stays good.
 * 4. An object is removed only while its id is not in use.
 * 5. A call that fails leaves the store as it was, and may be tried again.
 *
 * Any thread may call. One process holds a store at a time. */
#ifndef STORE_STORE_H
#define STORE_STORE_H
#include "store/index.h"
#include "store/parts.h"

struct store;

struct object_name {
    struct digest id;
    const char *extension; /* With its dot. */
};

struct store *store_open(const char *folder, struct error *err);
void store_close(struct store *store); /* Accepts NULL. */
struct index *store_index(const struct store *store);

bool store_has(struct store *store, struct object_name name);
/* The store does not keep to it by itself. */
void store_set_budget(struct store *store, int64_t bytes);
int64_t store_budget(struct store *store);
int64_t store_object_bytes(struct store *store);
int64_t store_size(struct store *store, struct object_name name); /* -1 if it is absent. */

/* The cause of a failure goes to the store's health. */
bool store_put(struct store *store, struct object_name name, struct bytes bytes);
/* Copies a file that should hash to the id. If it does not, its first reading drops it. */
bool store_put_stream(struct store *store, struct object_name name, int fd, int64_t size);

/* Each gives a descriptor of the caller's, or -1 if the object is absent or damaged.
 * store_peek is quick, but also gives -1 for an object that store_get has yet to check. */
int store_get(struct store *store, struct object_name name, int64_t *size);
int store_peek(struct store *store, struct object_name name, int64_t *size);

/* Counted. When the count falls to 0, the id's objects go at the next commit, unless it is a page
 * in the index. */
void store_use(struct store *store, struct digest id);
void store_unuse(struct store *store, struct digest id);
void store_review(struct store *store, struct digest id); /* For a page that has left the index. */
void store_review_all(struct store *store, const char *extension); /* The ids that have one. */

/* A transaction on the index, which also lists the new objects and removes the unused. */
struct store_start {
    bool is_afresh;     /* Nothing that was committed before is there. */
    bool has_lost_some; /* Objects have been dropped as damaged, or could not be put. */
};
bool store_begin(struct store *store, struct store_start *start); /* False: there is none. */
bool store_commit(struct store *store);

/* Within one: removes all that is neither in use nor a page in the index, whichever run left it.
 */
void store_collect(struct store *store);
int64_t store_weigh(struct store *store); /* Objects and index together. */

/* Checks a few objects, from the first after *cursor, which starts as NULL and which it frees when
 * it gives false at the end. The first call checks the index, and removes files that it lacks. */
bool store_scrub(struct store *store, char **cursor);

struct store_health {
    int64_t bytes; /* As of the last commit. */
    size_t objects;
    size_t damaged;       /* Objects and indexes, since it was opened. */
    bool needs_commit;    /* To mend something, or to try again. */
    struct error trouble; /* Why it cannot be written to; an empty message if it can. */
};
struct store_health store_health(struct store *store);

#endif
