/* All that one `atlasd build` is to write: each profile in each format, and where it goes. */
#ifndef EXPORT_SHIPMENT_H
#define EXPORT_SHIPMENT_H
#include "engine/target.h"
#include "export/choices.h"
#include "export/format.h"
#include "os/lock.h"

struct shipment_request {
    const char *const *profiles;
    size_t profile_count;
    const char *formats;        /* A list with commas; NULL for native. */
    bool uses_suffixes;         /* The profiles share one folder for each format. */
    struct bytes filter_module; /* See export.h. */
};

/* One profile in one format. */
struct parcel {
    const char *asked;           /* The profile as it was named. */
    const struct format *format; /* NULL for native. */
    struct profile profile;      /* With the format's overrides. */
    char *folder;
    char suffix[PROFILE_NAME_SIZE + 1];
};

struct naming parcel_naming(const struct parcel *parcel); /* Not for native. */

struct shipment {
    struct parcel *parcels;
    size_t count;
    struct bytes filter_module;
    struct folder *folder; /* The caller's to set, before anything is put. */
    struct choices choices;
    struct map *snapshots; /* After shipment_put: by profile, with their pages as they ship. */

    struct lock lock;
    struct rendition **held;
    size_t held_count;
};

/* After a failure, too, the caller clears it. The request is borrowed. */
bool shipment_plan(struct shipment *shipment, const struct shipment_request *request,
                   const struct config *config, struct error *err);
void shipment_clear(struct shipment *shipment);

/* For the engine: puts each page into the folder as soon as it is ready. */
struct early_delivery shipment_early_delivery(struct shipment *shipment);

/* Puts in all the rest, from snapshots by profile. Adds what a format cannot hold to *problems. */
void shipment_put(struct shipment *shipment, struct pool *pool, const struct map *snapshots,
                  struct map **problems);

/* After that: appends to an array of texts what a person should know of its containers. */
void shipment_add_summary(const struct shipment *shipment, json_t *lines);

#endif
