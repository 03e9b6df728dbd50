/* TexturePacker's JSON sheets, which Aseprite writes too: hash, array and multiatlas. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "project/lines.h"
#include "project/names.h"
#include "source/json_kinds.h"
#include "source/sheet/sheet.h"
#include "source/utf16.h"

enum { MAX_SHEET_BYTES = 64 << 20, MAX_DURATION = 3600 * 1000 };

/* NULL if it is absent or null. */
static const json_t *value_at(const json_t *entry, const char *key)
{
    const json_t *value = json_object_get(entry, key);
    return json_is_null(value) ? NULL : value;
}

/* Reads an object of numbers with these keys, if the entry has it. Says whether it did. */
static bool read_numbers(const json_t *entry, const char *key, const char *const *names, int count,
                         double *numbers, struct sheet_frame *frame)
{
    const json_t *object = value_at(entry, key);
    for (int i = 0; object && i < count; i++) {
        const json_t *number = json_object_get(object, names[i]);
        if (!json_is_number(number)) {
            frame->bad_key = key;
            return false;
        }
        numbers[i] = json_number_value(number);
    }
    return object;
}

static bool read_switch(const json_t *entry, const char *key, bool otherwise,
                        struct sheet_frame *frame)
{
    const json_t *value = value_at(entry, key);
    if (value && !json_is_boolean(value) && !json_is_integer(value))
        frame->bad_key = key;
    return value ? json_is_true(value) || json_integer_value(value) : otherwise;
}

static json_t *flattened(const json_t *entry, const char *key, struct sheet_frame *frame)
{
    const json_t *rows = json_object_get(entry, key);
    json_t *numbers = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_array_extend(numbers, json_array_get(rows, i));
    for (size_t i = 0; i < json_array_size(numbers); i++)
        if (!json_is_number(json_array_get(numbers, i)))
            frame->bad_key = key;
    return numbers;
}

static const char *const box_keys[] = { "x", "y", "w", "h" };

/* PixiJS gives the insets, and Phaser the middle. */
static void read_slice(const json_t *entry, struct sheet_frame *frame)
{
    static const char *const sides[] = { "left", "top", "right", "bottom" };
    double insets[4];
    if (!read_numbers(entry, "borders", sides, 4, insets, frame)) {
        if (!read_numbers(entry, "scale9Borders", box_keys, 4, insets, frame))
            return;
        for (int axis = 0; axis < 2; axis++)
            insets[2 + axis] = frame->full[axis] - insets[axis] - insets[2 + axis];
    }
    for (int i = 0; i < 4; i++)
        if (insets[i] < 0 || insets[i] > IMAGE_MAX_SIDE)
            return;
    json_object_set_new(frame->notes, "slice",
                        json_pack("[ffff]", insets[0], insets[1], insets[2], insets[3]));
}

/* Aseprite counts its inner padding in "frame", but not in "spriteSourceSize". */
static void strip_inner_padding(const json_t *entry, double box[4])
{
    const json_t *kept = json_object_get(entry, "spriteSourceSize");
    double width = json_number_value(json_object_get(kept, "w"));
    double height = json_number_value(json_object_get(kept, "h"));
    double padding = (box[2] - width) / 2;
    if (width > 0 && padding > 0 && padding == floor(padding) && box[3] - height == 2 * padding)
        for (int i = 0; i < 4; i++)
            box[i] += i < 2 ? padding : -2 * padding;
}

static void read_geometry(const json_t *entry, struct sheet_frame *frame)
{
    double box[] = { NAN, NAN, NAN, NAN };
    read_numbers(entry, "frame", box_keys, 4, box, frame);
    if (json_object_get(entry, "duration"))
        strip_inner_padding(entry, box);
    frame->x = box[0];
    frame->y = box[1];
    frame->width = frame->full[0] = box[2];
    frame->height = frame->full[1] = box[3];
    frame->is_rotated = read_switch(entry, "rotated", false, frame);
    if (read_switch(entry, "trimmed", true, frame)) {
        read_numbers(entry, "sourceSize", box_keys + 2, 2, frame->full, frame);
        read_numbers(entry, "spriteSourceSize", box_keys, 2, frame->corner, frame);
    }
    frame->vertices = flattened(entry, "vertices", frame);
    frame->triangles = flattened(entry, "triangles", frame);
}

static void read_frame(const json_t *entry, struct sheet_frame *frame)
{
    read_geometry(entry, frame);
    read_slice(entry, frame);
    double pivot[2];
    if (read_numbers(entry, "anchor", box_keys, 2, pivot, frame) ||
        read_numbers(entry, "pivot", box_keys, 2, pivot, frame))
        json_object_set_new(frame->notes, "pivot", json_pack("[ff]", pivot[0], pivot[1]));

    const json_t *duration = value_at(entry, "duration");
    if (duration && !json_is_number(duration))
        frame->bad_key = "duration";
    frame->milliseconds = (int)lround(fmin(fmax(json_number_value(duration), 0), MAX_DURATION));
}

/* `indices` gets the frame's, by its name. */
static void add_frame(struct sprite_sheet *sheet, const char *name, json_t *entry, json_t *indices)
{
    if (!sheet->frame_count && !json_is_object(json_object_get(entry, "frame")))
        return;
    json_object_set_new(indices, name, json_integer((json_int_t)sheet->frame_count));
    read_frame(entry, sprite_sheet_add(sheet, name ? name : ""));
}

/* Older Aseprite writes the whole path that the picture had on the artist's machine. */
static const char *without_absolute_folder(const char *path)
{
    if (!*path || (*path != '/' && path[1] != ':'))
        return path;
    const char *name = path_name(path), *backslash = strrchr(name, '\\');
    return backslash ? backslash + 1 : name;
}

static void read_texture(const json_t *image, json_t *frames, struct sprite_sheet *sheet,
                         json_t *indices)
{
    if (!json_is_string(image))
        return;
    ARRAY_PUSH(sheet->textures.items, sheet->textures.count,
               xstrdup(without_absolute_folder(json_string_value(image))));
    const char *name;
    json_t *entry;
    json_object_foreach (frames, name, entry)
        add_frame(sheet, name, entry, indices);
    for (size_t i = 0; (entry = json_array_get(frames, i)); i++)
        add_frame(sheet, json_string_value(json_object_get(entry, "filename")), entry, indices);
}

/* NULL for one that is empty, or has frames in another sheet. */
static json_t *read_animation(json_t *names, const struct sprite_sheet *sheet,
                              const json_t *indices)
{
    json_t *steps = sheet_steps_new();
    for (size_t i = 0; i == 0 || i < json_array_size(names); i++) {
        const json_t *index = json_object_get(indices, json_string_value(json_array_get(names, i)));
        if (!index) {
            json_decref(steps);
            return NULL;
        }
        sheet_steps_add(steps, &sheet->frames[json_integer_value(index)]);
    }
    return steps;
}

/* Numbered frames would form these animations by themselves, but at the pace of the rules. */
static void add_timed_sequences(struct sprite_sheet *sheet)
{
    struct map *numbered_frames = NULL;
    bool is_timed = false;
    for (size_t i = 0; i < sheet->frame_count; i++)
        is_timed |= sheet->frames[i].milliseconds != 0;
    for (size_t i = 0; is_timed && i < sheet->frame_count; i++) {
        const char *name = sheet->frames[i].name;
        struct numbered numbered;
        if (!name_is_numbered(name, &numbered))
            continue;
        char *key = xformat("%04d%.*s" KEY_JOIN "%s", numbered.digit_count, numbered.digit_count,
                            numbered.digits, name);
        map_give(&numbered_frames, key, shared_copy(&i, sizeof i));
        free(key);
    }
    MAP_EACH (entry, numbered_frames) {
        const struct sheet_frame *frame = &sheet->frames[*(size_t *)entry->value];
        struct numbered numbered;
        name_is_numbered(frame->name, &numbered);
        char *stem = xformat("%.*s", numbered.stem_length, frame->name);
        if (!json_object_get(sheet->animations, stem))
            json_object_set_new(sheet->animations, stem, sheet_steps_new());
        sheet_steps_add(json_object_get(sheet->animations, stem), frame);
        free(stem);
    }
    release(numbered_frames);

    const char *name;
    json_t *steps;
    void *next;
    json_object_foreach_safe(sheet->animations, next, name,
                             steps) if (json_array_size(json_object_get(steps, "frames")) < 2)
        json_object_del(sheet->animations, name);
}

static bool read_root(json_t *root, struct sprite_sheet *sheet, struct error *err)
{
    json_t *indices = json_object(), *textures = json_object_get(root, "textures"), *value;
    const json_t *meta = json_object_get(root, "meta");
    read_texture(json_object_get(meta, "image"), json_object_get(root, "frames"), sheet, indices);
    for (size_t i = 0; (value = json_array_get(textures, i)); i++)
        read_texture(json_object_get(value, "image"), json_object_get(value, "frames"), sheet,
                     indices);

    sheet->animations = json_object();
    const char *name;
    json_object_foreach (json_object_get(root, "animations"), name, value) {
        json_t *steps = *name ? read_animation(value, sheet, indices) : NULL;
        if (steps)
            json_object_set_new(sheet->animations, name, steps);
    }
    json_decref(indices);
    if (sheet->frame_count && !sprite_sheet_read_aseprite(meta, sheet, err))
        return false;
    if (!sheet->tags && !json_object_size(sheet->animations))
        add_timed_sequences(sheet);
    return true;
}

static bool read_text(const char *text, size_t size, struct sprite_sheet *sheet, struct error *err)
{
    /* Most JSON is levels and the like, which are not worth parsing. */
    if (!strstr(text, "\"frames\"") || !strstr(text, "\"frame\""))
        return true;
    bool is_surely_sheet = strstr(text, "\"spriteSourceSize\"");
    if (size > MAX_SHEET_BYTES)
        return !is_surely_sheet || error_set(err, 0, "is a sprite sheet over the limit of %d MiB",
                                             MAX_SHEET_BYTES >> 20);
    json_error_t syntax;
    json_t *root = json_loads(text, 0, &syntax);
    if (!root)
        return !is_surely_sheet || error_at(err, syntax.line, "%s", syntax.text);
    bool ok = read_root(root, sheet, err);
    json_decref(root);
    return ok;
}

static bool read_sheet(struct bytes bytes, struct sprite_sheet *sheet, struct error *err)
{
    char *decoded = utf16_decode((struct bytes){ bytes.data, MIN(bytes.size, MAX_SHEET_BYTES) });
    bool ok = read_text(decoded ? decoded : (const char *)without_bom(bytes).data, bytes.size,
                        sheet, err);
    free(decoded);
    return ok;
}

static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    if (!source_font.recognises(bytes))
        return json_inspect_map(path, bytes, facts, err) &&
               (facts->kind != &source_json_sheet ||
                sprite_sheet_inspect(read_sheet, path, bytes, facts, err));
    facts->kind = &source_font;
    return source_font.inspect(path, bytes, facts, err);
}

static bool render(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    return sprite_sheet_render(read_sheet, input, orders, count, products, err);
}

const struct source_kind source_json_sheet = { .name = "json sheet",
                                               .extensions = ".json",
                                               .yield = YIELDS_FRAMES,
                                               .is_sheet = true,
                                               .passes_on_larger = true,
                                               .inspect = inspect,
                                               .render = render };
