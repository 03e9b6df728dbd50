/* Every pixel value in LDtk's JSON, versions 1.0 to 1.5. Private to this folder. */
#ifndef SOURCE_LDTK_LENGTHS_H
#define SOURCE_LDTK_LENGTHS_H
#include "source/json_text.h"
#include "source/tiled/tile_image.h"

/* One walk over a project or a level. With a factor of 1 it only finds the pixel step. */
struct lengths {
    double factor;
    const struct map *tilesets;    /* Of tile_images, by ldtk_uid_key. Others keep their size. */
    const struct map *backgrounds; /* Likewise, by the path as written. */
    struct edits edits;
    int pixel_step; /* See pixel_step_join. */
};

void lengths_of_project(struct lengths *lengths, const struct span *project);
void lengths_of_level_file(struct lengths *lengths, const struct span *level);

/* Calls back for the levels of every world. */
void ldtk_visit_levels(const struct span *project,
                       void (*visit)(void *context, const struct span *level), void *context);

struct uid_key {
    char text[32];
};
struct uid_key ldtk_uid_key(const struct span *uid);

#endif
