/* The engine formats, behind one table. `serve` and `build` both get their files from here.
 * All of it is pure: no files, no state, any thread. */
#ifndef EXPORT_FORMAT_H
#define EXPORT_FORMAT_H
#include "export/export.h"
#include "protocol/built.h"

/* The native format is not written from an export (see native.h), and NULL stands for it. */
const char *format_name_at(size_t index); /* Native first; NULL past the last. */
bool format_find(const char *name, const struct format **format,
                 struct error *err); /* The error lists them. */

/* The profile whose snapshots the format is written from: the one asked for, with those of the
 * format's overrides that change anything. Otherwise formats share their pages.
 * It fails if the format cannot load the profile's `texture` or `container`. */
bool format_profile(const struct format *format, const struct config *config, const char *asked,
                    struct profile *profile, struct error *err);

#endif
