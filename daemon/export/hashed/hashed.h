/* The engine formats under --hash-names: each file is named by its bytes, once it names the others
 * by theirs. All profiles and formats share BUILT_HASHED, and each has its list, BUILT_NAMES. */
#ifndef EXPORT_HASHED_HASHED_H
#define EXPORT_HASHED_HASHED_H
#include "export/hashed/pages.h"
#include "export/parcel.h"

struct hashed {
    struct hashed_pages pages;
    struct map *kept; /* By each name that has no hash: a file that mentions it. */
};

void hashed_init(struct hashed *hashed);
void hashed_clear(struct hashed *hashed);

/* Puts the exports of the parcels that are hashed, whose pages have been put, and fills their
 * `places`. It waits, so it is not for a worker. */
void hashed_put(struct hashed *hashed, struct folder *folder, struct parcels *parcels,
                struct map **problems);

#endif
