/* TexturePacker's generic "JSON (Hash)", which the loaders of many engines read. */
#include "export/format.h"
#include "export/formats/hash_sheets.h"

static void write_slice(struct buffer *out, const struct frame *frame, double scale)
{
    (void)scale;
    web_write_scale9(out, frame);
}

/* A loader in a typed language refuses a sheet that lacks `version`, or whose scale is a number. */
static void write_atlas(struct export *export, const char *name, const struct atlas *atlas)
{
    static const struct hash_dialect dialect = { .pivot_key = "pivot",
                                                 .write_slice = write_slice,
                                                 .more_meta = "\"version\":\"1.0\",",
                                                 .quotes_scale = true,
                                                 .has_polygons = true,
                                                 .relates_every_page = true };
    hash_sheets_write(export, name, atlas, &dialect);
}

static const struct loader loader = { .containers[TEXTURE_RGBA8] = IN_ANY_PICTURE };

const struct format json_format = {
    .name = "json",
    .loader = &loader,
    .write_atlas = write_atlas,
};
