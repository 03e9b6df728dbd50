/* What planning needs to know of a Spine or libGDX .atlas. */
#ifndef SOURCE_SPINE_SPINE_H
#define SOURCE_SPINE_SPINE_H
#include "source/source.h"

/* Whether it has a region that is named like this file, without its folder and extension. */
bool regions_have_file(const struct facts *facts, const char *path);

json_t *regions_by_name(const struct facts *facts); /* Borrowed; only its keys matter. */

/* Whether it can only be passed on as it is. It needs no input's bytes. */
bool regions_keep_size(const struct source_input *input);

#endif
