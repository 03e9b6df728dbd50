/* Reads the loose files of a build under --hash-names, each once for all profiles and formats: for
 * the bytes that it is named by, and for the names of other files in it. */
#ifndef EXPORT_HASHED_SURVEY_H
#define EXPORT_HASHED_SURVEY_H
#include "export/folder.h"
#include "export/parcel.h"

/* A shared block. */
struct surveyed {
    const struct export_file *file; /* The first that has these bytes. */
    struct digest checksum;
    struct buffer *bytes; /* A shared block; NULL for one that is copied from the art as it is. */
    struct map *mentions; /* The files that its text may name, as from survey_fold. */
};

/* For the caller to release. NULL if there is nothing to read. Failures go to the folder. It waits
 * for the workers. */
struct map *survey_take(struct folder *folder, const struct parcels *parcels);
const struct surveyed *survey_get(const struct map *survey, const struct export_file *file);

/* What a mention of that path comes to: its name, in any case and folder. The caller frees it. */
char *survey_fold(const char *path);

#endif
