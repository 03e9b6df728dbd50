/* Under --suffix, a font, map or sheet that is made for a profile has to name that profile's
 * pictures: `title@2x.fnt` goes with `title@2x.png`. Pure; any thread. */
#ifndef EXPORT_TWIN_H
#define EXPORT_TWIN_H
#include "export/export.h"

/* Adds to *names the files that this one is made together with, unless it is a picture or a plain
 * copy. */
void twin_list_targets(const struct export *export, const struct export_file *file,
                       struct map **names);

/* Fills the empty *out with the file with the suffix put into each mention of those names. */
bool twin_write(const struct export *export, const struct export_file *file,
                const struct map *targets, struct buffer *out, struct error *err);

#endif
