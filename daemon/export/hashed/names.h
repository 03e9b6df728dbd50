/* What a file is called under --hash-names. Pure. */
#ifndef EXPORT_HASHED_NAMES_H
#define EXPORT_HASHED_NAMES_H
#include "base/digest.h"

/* The caller frees these. Whatever needs an escape in a URL or in some file's syntax is replaced,
 * so a loader that escapes nothing finds them. */

/* `ending` is the extension, with whatever an engine expects right before it. */
char *hashed_name_of_parts(const char *stem, struct digest hash, const char *ending);
char *hashed_name(const char *path, struct digest hash); /* Without the path's folder. */

#endif
