/* Where a project's art lies on this machine, which may not be the one that saved it. */
#ifndef IMPORT_SOURCES_H
#define IMPORT_SOURCES_H
#include "import/tps.h"

/* Fills in the project's sources, but for their paths. None lies inside another. */
bool sources_find(struct tps *tps, struct error *err);

/* The caller frees these. */
char *source_respell(const char *written); /* With plain slashes, and none at the end. */
char *source_locate(const struct tps *tps, const char *path); /* That is so spelled. */

/* The entry for a path or for the nearest folder above it, among keys from path_fold. */
const struct map *source_holding(const struct map *by_path, const char *path);

#endif
