/* Tells the maps among files that are named only `.json`, by words in them, so that other data is
 * not parsed. */
#ifndef SOURCE_JSON_KINDS_H
#define SOURCE_JSON_KINDS_H
#include "source/source.h"

/* For a file too large to be read on a guess: whether its start or its end hints at a map. */
bool json_hints_at_map(struct bytes piece);

/* As a kind's `inspect`, but leaves *facts as they were if the file is no map, nor a part of one.
 */
bool json_inspect_map(const char *path, struct bytes bytes, struct facts *facts, struct error *err);

#endif
