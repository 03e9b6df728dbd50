/* The inside of an index. Private to index.c and rows.c. */
#ifndef STORE_CONNECTIONS_H
#define STORE_CONNECTIONS_H
#include <stdatomic.h>

#include "os/lock.h"
#include "store/database.h"

struct index {
    char *path;
    atomic_bool is_damaged;

    struct lock writer_lock;
    struct database *writer;
    unsigned generation;
    bool is_connected; /* Both are open, and the tables are there. */

    /* A connection of its own, so that a long write holds no reader up. */
    struct lock reader_lock;
    struct database *reader;
};

struct database *index_start_reading(struct index *index);
bool index_finish_reading(struct index *index); /* Whether all went well. */

struct map *database_read_objects(struct database *database);

#endif
