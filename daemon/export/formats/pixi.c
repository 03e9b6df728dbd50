/* PixiJS sprite sheets: one JSON to a page, of which the first names the others. */
#include <stdlib.h>

#include "export/format.h"
#include "export/formats/escape.h"
#include "export/formats/web_json.h"

/* Pixi divides everything else by the scale, and measures these against the result. */
static void write_borders(struct buffer *out, const int slice[4], double scale)
{
    static const char *const sides[] = { "left", "top", "right", "bottom" };
    for (size_t i = 0; i < ARRAY_LEN(sides); i++) {
        text_add_format(out, "%s\"%s\":", i ? "," : ",\"borders\":{", sides[i]);
        write_number(out, slice[i] / scale);
    }
    text_add_char(out, '}');
}

static void write_frames(struct buffer *out, const struct map *frames, double profile_scale,
                         double draw)
{
    text_add(out, "\"frames\":{");
    size_t written = 0;
    MAP_EACH (entry, frames) {
        const struct frame *frame = entry->value;
        text_add(out, written++ ? ",\n" : "\n");
        write_json_string(out, entry->key);
        text_add(out, ":{");
        web_write_frame(out, frame, "anchor", draw);
        if (frame->wire.has_slice)
            write_borders(out, frame->wire.slice, profile_scale / draw);
        text_add_char(out, '}');
    }
    text_add_char(out, '}');
}

/* Pixi looks for an animation's frames in the one sheet, so each gets only those that it holds. */
static struct map **animations_by_page(const struct atlas *atlas)
{
    struct map **pages = xcalloc(atlas->page_count, sizeof(struct map *));
    MAP_EACH (entry, atlas->animations) {
        int page = web_animation_page(entry->value, atlas);
        if (page >= 0)
            map_set(&pages[page], entry->key, entry->value);
    }
    return pages;
}

static void write_animations(struct buffer *out, const struct map *animations)
{
    text_add(out, ",\n\"animations\":{");
    size_t written = 0;
    MAP_EACH (entry, animations) {
        text_add(out, written++ ? ",\n" : "\n");
        write_json_string(out, entry->key);
        text_add_char(out, ':');
        web_write_frame_names(out, entry->value);
    }
    text_add_char(out, '}');
}

static void write_related(struct buffer *out, struct naming naming, const char *name,
                          size_t page_count)
{
    text_add(out, ",\"related_multi_packs\":[");
    for (size_t i = 1; i < page_count; i++) {
        char *path = page_text_path(name, i, ".json");
        char *suffixed = export_suffixed(naming, path);
        char *url = url_of_file_name(suffixed);
        text_add(out, i > 1 ? "," : "");
        write_json_string(out, url);
        free(url);
        free(suffixed);
        free(path);
    }
    text_add_char(out, ']');
}

static void write_atlas(struct export *export, const char *name, const struct atlas *atlas)
{
    struct map **frames = web_labels_by_page(export, atlas);
    struct map **animations = animations_by_page(atlas);
    for (size_t i = 0; i < atlas->page_count; i++) {
        double draw = web_page_draw(frames[i]);
        struct export_text text;
        export_text_begin(&text);
        text_add_char(text.out, '{');
        write_frames(text.out, frames[i], export->snapshot->profile.scale, draw);
        write_animations(text.out, animations[i]);
        if (i == 0) {
            text_add(text.out, ",\n");
            web_write_sequences(text.out, atlas);
        }
        text_add(text.out, ",\n\"meta\":{\"app\":\"atlasd\",");
        web_write_page(text.out, export, name, atlas, i, draw, "");
        if (i == 0 && atlas->page_count > 1)
            write_related(text.out, export->naming, name, atlas->page_count);
        text_add(text.out, "}}\n");
        char *path = page_text_path(name, i, ".json");
        export_text_end(export, &text, path, name);
        free(path);
    }
    labels_by_page_free(animations, atlas);
    labels_by_page_free(frames, atlas);
}

/* Its KTX reader knows neither ETC1 nor RGBA8, and measures every level in 4x4 blocks. */
static const struct loader loader = {
    .containers[TEXTURE_RGBA8] = IN_PNG,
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
