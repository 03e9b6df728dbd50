/* Fits the art of many projects under the roots of one config. */
#ifndef IMPORT_LAYOUT_H
#define IMPORT_LAYOUT_H
#include "import/tps.h"

/* Gives the config's "roots", as seen from the folder `here`, or NULL. It fills in each source's
 * path, and each project's atlas and whether it shares art. */
json_t *layout_choose(struct tps *projects, size_t count, const char *here, struct error *err);

#endif
