/* The layout of a built folder, for those who write and read one. */
#ifndef PROTOCOL_BUILT_H
#define PROTOCOL_BUILT_H
#include <stdbool.h>

enum { BUILT_VERSION = 1 };

#define BUILT_INDEX "index.json"
#define BUILT_LIST ".atlasd-files" /* A JSON object whose keys are the folder's own files. */
#define BUILT_OBJECTS "objects/"
#define BUILT_MANIFEST "/native/manifest.json" /* After a profile's name. */
#define BUILT_TO_ROOT "../../"                 /* From a manifest's folder. */

/* Whether a path from an untrusted file stays below the folder, on any system. */
bool atlasd_built_path_is_inside(const char *path);

#endif
