/* Pages under --hash-names. A page is named by the bytes of its files and not by its id, since the
 * same texels are encoded otherwise by another CPU or library. Its planes share the one hash, so
 * that an engine can still derive `hero0.HASH_n.png` or `hero0.HASH.pkm@alpha`. Any thread. */
#ifndef EXPORT_HASHED_PAGES_H
#define EXPORT_HASHED_PAGES_H
#include "export/export.h"
#include "export/folder.h"
#include "os/lock.h"

struct hashed_pages {
    struct lock lock;
    struct condition is_quiet;
    struct map *pages; /* By id, atlas and number. */
    size_t running;
};

void hashed_pages_init(struct hashed_pages *pages);
void hashed_pages_clear(struct hashed_pages *pages); /* Waits. */

/* Has a worker encode it and put it into the folder, unless that has been asked for already. */
void hashed_pages_put(struct hashed_pages *pages, struct folder *folder, const char *atlas,
                      size_t number, struct page *page);
void hashed_pages_wait(struct hashed_pages *pages);

/* After that: where a plane lies in the built folder. The caller frees it. */
char *hashed_pages_place(const struct hashed_pages *pages, const struct export_file *file);

void hashed_pages_drop_frames(struct hashed_pages *pages); /* As snapshot_drop_frames does. */

#endif
