/* Which profiles a build writes in which formats, and under which folders and suffixes. Pure. */
#ifndef EXPORT_PARCEL_H
#define EXPORT_PARCEL_H
#include "export/format.h"

struct shipment_request {
    const char *const *profiles;
    size_t profile_count;
    const char *formats;        /* A list with commas; NULL for native. */
    bool uses_suffixes;         /* The profiles share one folder for each format. */
    bool hashes_names;          /* See hashed/hashed.h. */
    struct bytes filter_module; /* See export.h. */
};

/* One profile in one format. */
struct parcel {
    const char *asked;           /* The profile as it was named. */
    const struct format *format; /* NULL for native. */
    struct profile profile;      /* With the format's overrides. */
    char *folder;
    char suffix[PROFILE_NAME_SIZE + 1];
    bool is_hashed;
    bool is_put;

    /* Once it has been put, and not for native: */
    struct export *export;
    struct map *places; /* Of the export's files that do not lie under their paths in `folder`. */
};

struct parcels {
    struct parcel *items;
    size_t count;
};

#define PARCELS_EACH(each, parcels)                                                                \
    for (struct parcel * (each) = (parcels)->items;                                                \
         (each) && (each) < (parcels)->items + (parcels)->count; (each)++)

/* Fills the empty *parcels, which the caller clears after a failure too. It borrows the request. */
bool parcels_plan(struct parcels *parcels, const struct shipment_request *request,
                  const struct config *config, struct error *err);
void parcels_clear(struct parcels *parcels);

bool parcel_has_pages(const struct parcel *parcel);
struct naming parcel_naming(const struct parcel *parcel); /* Not for native. */

/* Where in the built folder a game finds that file of the export. The caller frees it. */
char *parcel_place(const struct parcel *parcel, const char *path);

#endif
