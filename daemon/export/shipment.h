/* All that one `atlasd build` is to write: each profile in each format, and where it goes. */
#ifndef EXPORT_SHIPMENT_H
#define EXPORT_SHIPMENT_H
#include "engine/target.h"
#include "export/choices.h"
#include "export/hashed/hashed.h"
#include "os/lock.h"

struct shipment {
    struct parcels parcels;
    struct bytes filter_module;
    struct folder *folder; /* The caller's to set, before anything is put. */
    struct choices choices;
    struct hashed hashed;
    struct map *snapshots; /* Of the profiles that are put, with their pages as they ship. */

    struct lock lock;
    struct map *problems;
    struct rendition **held;
    size_t held_count;
};

/* After a failure, too, the caller clears it. The request is borrowed. */
bool shipment_plan(struct shipment *shipment, const struct shipment_request *request,
                   const struct config *config, struct error *err);
void shipment_clear(struct shipment *shipment);

/* For the engine: puts each page into the folder as soon as it is ready. */
struct early_delivery shipment_early_delivery(struct shipment *shipment);

/* Writes what needs the frames of these profiles, so that those can be dropped before the next
 * profiles are built. False if anything has failed. */
bool shipment_put_early(struct shipment *shipment, struct pool *pool, const struct map *snapshots);
void shipment_drop_frames(struct shipment *shipment); /* As snapshot_drop_frames does. */

/* Puts in all the rest, from snapshots by profile. Adds what a format cannot hold to *problems. */
void shipment_put(struct shipment *shipment, struct pool *pool, const struct map *snapshots,
                  struct map **problems);

#endif
