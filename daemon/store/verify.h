/* Checking a store against its checksums, without changing it. Any thread. */
#ifndef STORE_VERIFY_H
#define STORE_VERIFY_H
#include "store/index.h"

/* Gives a descriptor of the caller's, or -1 and errno. */
int object_open(const char *objects_folder, const char *file_name, struct fs_info *info);
bool object_matches(int fd, const struct fs_info *info, const struct object_row *row);

struct verdict {
    size_t objects;
    int64_t bytes;
    struct map *faults; /* For the caller to release: the causes, by path below the store. */
};

/* A daemon may be using the store meanwhile. False if it is no store, or cannot be read. */
bool store_verify(const char *folder, struct verdict *verdict, struct error *err);

#endif
