/* The table of the kinds of source. */
#include <string.h>

#include "base/path.h"
#include "project/names.h"
#include "source/source.h"

#define ROW(name, extensions) &source_##name,
#define ANIMATED_ROW(name) &source_animated_##name,

/* clang-format off */
/* The first whose extension fits is tried. */
static const struct source_kind *const kinds[] = {
    &source_ninepatch,
    &source_road,
    &source_particles,
    EACH_CODEC(ROW)
    EACH_ANIMATED_CODEC(ANIMATED_ROW)
    &source_svg,
    &source_font,
    &source_font_sizes,
    &source_regions,
    &source_tiled,
    &source_tiled_world,
    &source_ldtk,
    &source_ldtk_level,
    &source_plist_sheet,
    &source_json_sheet,
    &source_pvr,
    &source_psd,
    &source_aseprite,
    &source_krita,
    &source_openraster,
    &source_settings,
    &source_plain,
    NULL,
};
/* clang-format on */

const struct source_kind *source_kind_at(size_t index)
{
    return kinds[index];
}

const struct source_kind *source_kind_for(const char *path)
{
    if (name_is_settings(path))
        return &source_settings;
    for (size_t i = 0; kinds[i]; i++)
        if (path_has_extension(path, kinds[i]->extensions))
            return kinds[i];
    return &source_plain;
}

const struct source_kind *source_kind_by_start(struct bytes start)
{
    for (size_t i = 0; kinds[i]; i++)
        if (kinds[i]->recognises && kinds[i]->recognises(start))
            return kinds[i];
    return &source_plain;
}

const struct source_kind *source_kind_named(const char *name)
{
    for (size_t i = 0; kinds[i]; i++)
        if (strcmp(name, kinds[i]->name) == 0)
            return kinds[i];
    return NULL;
}
