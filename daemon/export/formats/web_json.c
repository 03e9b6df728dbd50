#include "export/formats/web_json.h"

#include <math.h>
#include <stdlib.h>

#include "export/formats/escape.h"

/* A smaller difference in scale than this comes of rounding sizes to whole pixels. */
#define SAME_DRAW 0.001

struct map **web_labels_by_page(struct export *export, const struct atlas *atlas)
{
    static const char *const reserved[] = { "__BASE", "__proto__", "hasOwnProperty" };
    struct map **pages = labels_by_page(atlas);
    for (size_t page = 0; page < atlas->page_count; page++) {
        for (size_t i = 0; i < ARRAY_LEN(reserved); i++) {
            const struct frame *frame = map_get(pages[page], reserved[i]);
            if (!frame)
                continue;
            export_refuse(export, reserved[i], frame, "loaders in JavaScript reserve that name");
            map_remove(&pages[page], reserved[i]);
        }
    }
    return pages;
}

static int compare_numbers(const void *a, const void *b)
{
    double left = *(const double *)a;
    double right = *(const double *)b;
    return (left > right) - (left < right);
}

double web_page_draw(const struct map *frames)
{
    double *draws = NULL;
    size_t count = 0;
    MAP_EACH (entry, frames) {
        const struct frame *frame = entry->value;
        if (!frame_is_blank(frame))
            ARRAY_PUSH(draws, count, frame->wire.draw[0]);
    }
    if (!count)
        return 1;
    qsort(draws, count, sizeof *draws, compare_numbers);
    double middle = draws[(count - 1) / 2];
    free(draws);
    return middle;
}

/* Takes over the file's name. */
static void write_url(struct buffer *out, const char *key, char *file, const char *query)
{
    char *path = url_of_file_name(file);
    char *url = xformat("%s%s", path, query);
    text_add(out, key);
    write_json_string(out, url);
    free(url);
    free(path);
    free(file);
}

void web_write_page(struct buffer *out, const struct export *export, const char *atlas_name,
                    const struct atlas *atlas, size_t number, double page_draw, const char *query,
                    bool quotes_scale)
{
    const struct page *page = atlas->pages[number];
    struct size size = page_size(page);
    write_url(out, "\"image\":", export_page_name(export, atlas_name, atlas, number), query);
    /* Phaser's loader of GPU textures would take the map for one of those. */
    int normals = page_normal_plane(page);
    if (normals && texturing_is_plain(page->style.texturing))
        write_url(out,
                  ",\"normalMap\":", export_plane_name(export, atlas_name, atlas, number, normals),
                  query);
    text_add_format(out,
                    ",\"format\":\"RGBA8888\",\"size\":{\"w\":%d,\"h\":%d},\"scale\":", size.width,
                    size.height);
    text_add(out, quotes_scale ? "\"" : "");
    write_number(out, export->snapshot->profile.scale / page_draw);
    text_add(out, quotes_scale ? "\"" : "");
}

static void write_point(struct buffer *out, const char *key, double x, double y)
{
    text_add_format(out, ",\"%s\":{\"x\":", key);
    write_number(out, x);
    text_add(out, ",\"y\":");
    write_number(out, y);
    text_add_char(out, '}');
}

void web_write_frame(struct buffer *out, const struct frame *frame, const char *pivot_key,
                     double page_draw)
{
    const struct wire_frame *wire = &frame->wire;
    struct wire_rect rect = wire->rect;
    text_add_format(out,
                    "\"frame\":{\"x\":%d,\"y\":%d,\"w\":%d,\"h\":%d},\"rotated\":%s,\"trimmed\":%s,"
                    "\"spriteSourceSize\":{\"x\":%d,\"y\":%d,\"w\":%d,\"h\":%d},"
                    "\"sourceSize\":{\"w\":%d,\"h\":%d}",
                    rect.x, rect.y, rect.width, rect.height, wire->rotated ? "true" : "false",
                    frame_is_trimmed(frame) ? "true" : "false", wire->offset[0], wire->offset[1],
                    rect.width, rect.height, wire->size[0], wire->size[1]);
    if (wire->has_pivot)
        write_point(out, pivot_key, wire->pivot[0], wire->pivot[1]);
    double across = wire->draw[0] / page_draw;
    double down = wire->draw[1] / page_draw;
    if (fabs(across - 1) > SAME_DRAW || fabs(down - 1) > SAME_DRAW)
        write_point(out, "draw", across, down);
    if (wire->nearest)
        text_add(out, ",\"filter\":\"nearest\"");
    if (wire->boxes) {
        text_add(out, ",\"boxes\":");
        text_add_json(out, json_incref(wire->boxes));
    }
}

void web_write_scale9(struct buffer *out, const struct frame *frame)
{
    const int *slice = frame->wire.slice, *size = frame->wire.size;
    text_add_format(out, ",\"scale9Borders\":{\"x\":%d,\"y\":%d,\"w\":%d,\"h\":%d}", slice[0],
                    slice[1], size[0] - slice[0] - slice[2], size[1] - slice[1] - slice[3]);
}

int web_animation_page(const struct animation *animation, const struct atlas *atlas)
{
    int page = -1;
    size_t count = json_array_size(json_object_get(animation->wire, "frames"));
    for (size_t i = 0; i < count; i++) {
        int milliseconds;
        const struct frame *frame =
            map_get(atlas->frames, atlasd_wire_animation_frame(animation->wire, i, &milliseconds));
        if (!frame || (i && frame->wire.page != page))
            return -1;
        page = frame->wire.page;
    }
    return page;
}

void web_write_frame_names(struct buffer *out, const struct animation *animation)
{
    const json_t *names = json_object_get(animation->wire, "frames");
    text_add_char(out, '[');
    for (size_t i = 0; i < json_array_size(names); i++) {
        text_add(out, i ? "," : "");
        write_json_string(out, json_string_value(json_array_get(names, i)));
    }
    text_add_char(out, ']');
}

void web_write_sequences(struct buffer *out, const struct atlas *atlas)
{
    text_add(out, "\"sequences\":{");
    size_t written = 0;
    MAP_EACH (entry, atlas->animations) {
        const struct animation *animation = entry->value;
        const json_t *durations = json_object_get(animation->wire, "durations");
        text_add(out, written++ ? ",\n" : "\n");
        write_json_string(out, entry->key);
        text_add(out, ":{\"frames\":");
        web_write_frame_names(out, animation);
        text_add(out, ",\"durations\":[");
        for (size_t i = 0; i < json_array_size(durations); i++)
            text_add_format(out, i ? ",%d" : "%d",
                            (int)json_integer_value(json_array_get(durations, i)));
        text_add(out, "]}");
    }
    text_add_char(out, '}');
}

static bool has_pixel_art(const struct export *export)
{
    MAP_EACH (atlas, export->atlases)
        MAP_EACH (entry, ((const struct atlas *)atlas->value)->frames)
            if (((const struct frame *)entry->value)->wire.nearest)
                return true;
    return false;
}

void web_write_filter_module(struct export *export)
{
    if (!has_pixel_art(export))
        return;
    struct bytes module = export->filter_module;
    struct export_text text;
    export_text_begin(&text);
    text_add_bytes(text.out, module.data, module.size);
    export_text_end(export, &text, "atlasd-filters.js", NULL);
}
