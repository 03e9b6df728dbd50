/* The names in a store's folder. */
#ifndef STORE_PARTS_H
#define STORE_PARTS_H

#define STORE_INDEX "index.db"
#define STORE_OBJECTS "objects"
#define STORE_LOCK "lock"

#endif
