/* Turns TexturePacker projects into one config. It looks for their art, but opens none of it. */
#ifndef IMPORT_IMPORT_H
#define IMPORT_IMPORT_H
#include "import/tps.h"
#include "project/config.h"

struct import {
    char *text;
    struct config *config; /* That text, as atlasd reads it. */
};

/* For a config in the folder `here`. The projects get their atlases and notes. On failure, too, the
 * caller frees the import. */
bool import_projects(struct tps *projects, size_t count, const char *here, struct import *import,
                     struct error *err);
void import_free(struct import *import);

#endif
