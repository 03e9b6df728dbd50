/* Phaser's multiatlas: one JSON for all of an atlas's pages. */
#include <stdlib.h>

#include "export/format.h"
#include "export/formats/escape.h"
#include "export/formats/web_json.h"

static void write_frames(struct buffer *out, const struct map *frames, double draw)
{
    text_add(out, ",\"frames\":[");
    size_t written = 0;
    MAP_EACH (entry, frames) {
        const struct frame *frame = entry->value;
        text_add(out, written++ ? ",\n{\"filename\":" : "\n{\"filename\":");
        write_json_string(out, entry->key);
        text_add_char(out, ',');
        web_write_frame(out, frame, "pivot", draw);
        if (frame->wire.has_slice)
            web_write_scale9(out, frame);
        text_add_char(out, '}');
    }
    text_add_char(out, ']');
}

/* Phaser tells pages apart by their URLs, which for equal pages that go by id would be one. */
static char *query_for(const struct export *export, const struct page *page, struct map **seen)
{
    int count = map_tally(seen, digest_hex(page->id).text, 1);
    return export->naming.pages_by_id && count > 1 ? xformat("?copy=%d", count) : xstrdup("");
}

static void write_atlas(struct export *export, const char *name, const struct atlas *atlas)
{
    struct map **frames = web_labels_by_page(export, atlas);
    struct map *seen = NULL;
    struct export_text text;
    export_text_begin(&text);
    text_add(text.out, "{\"textures\":[");
    for (size_t i = 0; i < atlas->page_count; i++) {
        double draw = web_page_draw(frames[i]);
        text_add(text.out, i ? ",\n{" : "\n{");
        char *query = query_for(export, atlas->pages[i], &seen);
        web_write_page(text.out, export, name, atlas, i, draw, query, false);
        free(query);
        write_frames(text.out, frames[i], draw);
        /* Phaser keeps a page's other members as the texture's customData, but not the file's. */
        if (i == 0) {
            text_add(text.out, ",\n");
            web_write_sequences(text.out, atlas);
        }
        text_add_char(text.out, '}');
    }
    text_add(text.out, "],\n\"meta\":{\"app\":\"atlasd\"}}\n");
    char *path = page_text_path(name, 0, ".json");
    export_text_end(export, &text, path, name);
    free(path);
    release(seen);
    labels_by_page_free(frames, atlas);
}

/* Phaser blends as if premultiplied. WebGL multiplies an image as it uploads, but never blocks. */
static const struct loader loader = {
    .containers[TEXTURE_RGBA8] = IN_ANY_PICTURE,
    .containers[TEXTURE_ETC1] = IN_PVR3 | IN_KTX,
    .containers[TEXTURE_ETC2] = IN_PVR3 | IN_KTX,
    .containers[TEXTURE_ASTC4X4] = IN_PVR3 | IN_KTX,
    .containers[TEXTURE_ASTC6X6] = IN_PVR3 | IN_KTX,
    .containers[TEXTURE_ASTC8X8] = IN_PVR3 | IN_KTX,
    .containers[TEXTURE_BC1] = IN_PVR3 | IN_KTX,
    .containers[TEXTURE_BC3] = IN_PVR3 | IN_KTX,
    .is_strict_when_compressed = true,
};

/* Phaser draws a rotated frame mirrored. */
const struct format phaser_format = {
    .name = "phaser",
    .overrides = "rotate=no",
    .loader = &loader,
    .write_atlas = write_atlas,
    .write_profile = web_write_filter_module,
};
