#include "export/formats/hash_sheets.h"

#include <stdlib.h>

#include "export/formats/escape.h"
#include "export/formats/polygon.h"

static const struct polygon_syntax as_arrays = { ",\"", "\":[[", ",", "],[", "]]" };

static void write_frames(struct buffer *out, const struct map *frames, double profile_scale,
                         double draw, const struct hash_dialect *dialect)
{
    text_add(out, "\"frames\":{");
    size_t written = 0;
    MAP_EACH (entry, frames) {
        const struct frame *frame = entry->value;
        text_add(out, written++ ? ",\n" : "\n");
        write_json_string(out, entry->key);
        text_add(out, ":{");
        web_write_frame(out, frame, dialect->pivot_key, draw);
        if (frame->wire.has_slice)
            dialect->write_slice(out, frame, profile_scale / draw);
        if (dialect->has_polygons)
            polygon_write(out, frame, &as_arrays);
        text_add_char(out, '}');
    }
    text_add_char(out, '}');
}

/* A loader looks for an animation's frames in the one sheet, so each gets only those that it holds.
 */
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
                          size_t own_page, size_t page_count)
{
    text_add(out, ",\"related_multi_packs\":[");
    for (size_t i = 0, written = 0; i < page_count; i++) {
        if (i == own_page)
            continue;
        char *path = page_text_path(name, i, ".json");
        char *suffixed = export_suffixed(naming, path);
        char *url = url_of_file_name(suffixed);
        text_add(out, written++ ? "," : "");
        write_json_string(out, url);
        free(url);
        free(suffixed);
        free(path);
    }
    text_add_char(out, ']');
}

void hash_sheets_write(struct export *export, const char *name, const struct atlas *atlas,
                       const struct hash_dialect *dialect)
{
    struct map **frames = web_labels_by_page(export, atlas);
    struct map **animations = animations_by_page(atlas);
    for (size_t i = 0; i < atlas->page_count; i++) {
        double draw = web_page_draw(frames[i]);
        struct export_text text;
        export_text_begin(&text);
        text_add_char(text.out, '{');
        write_frames(text.out, frames[i], export->snapshot->profile.scale, draw, dialect);
        write_animations(text.out, animations[i]);
        if (i == 0) {
            text_add(text.out, ",\n");
            web_write_sequences(text.out, atlas);
        }
        text_add(text.out, ",\n\"meta\":{\"app\":\"atlasd\",");
        text_add(text.out, dialect->more_meta ? dialect->more_meta : "");
        web_write_page(text.out, export, name, atlas, i, draw, "", dialect->quotes_scale);
        if ((i == 0 || dialect->relates_every_page) && atlas->page_count > 1)
            write_related(text.out, export->naming, name, i, atlas->page_count);
        text_add(text.out, "}}\n");
        char *path = page_text_path(name, i, ".json");
        export_text_end(export, &text, path, name);
        free(path);
    }
    labels_by_page_free(animations, atlas);
    labels_by_page_free(frames, atlas);
}
