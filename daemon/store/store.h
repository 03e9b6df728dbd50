/* A cache on disk: object files, each named ID.EXTENSION, and the index (store/index.h).
 *
 * 1. Deleting the store, or any part of it, loses nothing that cannot be made again.
 * 2. So nothing is synced. An object's checksum is checked the first time that a process reads it,
 *    and one that fails is dropped.
 * 3. An object appears by a rename and never changes, so an open descriptor stays good.
 * 4. An object is removed only while its id is not in use.
 *
 * Any thread may call. One process holds a store at a time. */
#ifndef STORE_STORE_H
#define STORE_STORE_H
#include "store/index.h"

struct store;

struct object_name {
    struct digest id;
    const char *extension; /* With its dot. */
};

struct store *store_open(const char *folder, struct error *err);
void store_close(struct store *store); /* Accepts NULL. */
struct index *store_index(const struct store *store);

bool store_has(struct store *store, struct object_name name);
int64_t store_size(struct store *store, struct object_name name); /* -1 if it is absent. */
bool store_put(struct store *store, struct object_name name, struct bytes bytes, struct error *err);
/* Copies a file that should hash to the id. If it does not, its first reading drops it. */
bool store_put_stream(struct store *store, struct object_name name, int fd, int64_t size,
                      struct error *err);

/* Each gives a descriptor of the caller's, or -1 if the object is absent or damaged.
 * store_peek is quick, but also gives -1 for an object that store_get has yet to check. */
int store_get(struct store *store, struct object_name name, int64_t *size);
int store_peek(struct store *store, struct object_name name, int64_t *size);

/* Counted. When the count falls to 0, the id's objects go at the next store_flush. */
void store_use(struct store *store, struct digest id);
void store_unuse(struct store *store, struct digest id);

/* Between index_begin and index_commit: removes what fell out of use and lists what is new. */
void store_flush(struct store *store);

/* Removes what earlier runs left that is neither in use nor a page in the index. */
void store_sweep(struct store *store);

#endif
