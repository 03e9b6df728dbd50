/* Which kind of file each page of a build ships as. With `container=auto` only a search can tell,
 * and no path or text can name the page until then. Any thread. */
#ifndef EXPORT_CHOICES_H
#define EXPORT_CHOICES_H
#include "export/folder.h"
#include "os/lock.h"

struct choices {
    struct lock lock;
    struct condition is_quiet;
    struct map *by_id; /* Of the live pages. */
    size_t running;
};

void choices_init(struct choices *choices);
void choices_clear(struct choices *choices); /* Waits for its searches. */

/* The page as it ships, for the caller to release; or NULL until a search, which this starts, has
 * ended. */
struct page *choices_page(struct choices *choices, const struct folder *folder, struct page *page);

/* Snapshots by profile, with all their pages as they ship, for the caller to release. It waits, so
 * it is not for a worker. */
struct map *choices_snapshots(struct choices *choices, const struct folder *folder,
                              const struct map *snapshots);

#endif
