/* PixiJS sprite sheets: one JSON to a page, of which the first names the others. */
#include "export/format.h"
#include "export/formats/escape.h"
#include "export/formats/hash_sheets.h"

/* Pixi divides everything else by the scale, and measures these against the result. */
static void write_borders(struct buffer *out, const struct frame *frame, double scale)
{
    static const char *const sides[] = { "left", "top", "right", "bottom" };
    for (size_t i = 0; i < ARRAY_LEN(sides); i++) {
        text_add_format(out, "%s\"%s\":", i ? "," : ",\"borders\":{", sides[i]);
        write_number(out, frame->wire.slice[i] / scale);
    }
    text_add_char(out, '}');
}

static void write_atlas(struct export *export, const char *name, const struct atlas *atlas)
{
    static const struct hash_dialect dialect = { .pivot_key = "anchor",
                                                 .write_slice = write_borders };
    hash_sheets_write(export, name, atlas, &dialect);
}

/* Its KTX reader knows neither ETC1 nor RGBA8, and measures every level in 4x4 blocks. */
static const struct loader loader = {
    .containers[TEXTURE_RGBA8] = IN_ANY_PICTURE,
    .containers[TEXTURE_ETC2] = IN_KTX,
    .containers[TEXTURE_ASTC4X4] = IN_KTX,
    .containers[TEXTURE_BC1] = IN_KTX,
    .containers[TEXTURE_BC3] = IN_KTX,
};

/* Pixi multiplies by alpha as it uploads, and a sheet has no way to tell it not to. */
const struct format pixi_format = {
    .name = "pixi",
    .overrides = "premultiply=no",
    .loader = &loader,
    .write_atlas = write_atlas,
    .write_profile = web_write_filter_module,
};
