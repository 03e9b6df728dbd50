/* cocos2d's sprite sheets: property lists of formats 0 to 3. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "source/plist.h"
#include "source/sheet/sheet.h"

/* Reads on to the next number in a text such as "{{1,2},{3,4}}". NAN if there is none. */
static double next_number(const char **text)
{
    const char *start = *text ? *text + strspn(*text, "{}, \t\r\n") : "";
    char *end;
    double number = strtod(start, &end);
    *text = end;
    return end > start && isfinite(number) ? number : NAN;
}

/* False, and nothing is written, unless there are two numbers. */
static bool read_pair(plist_t entry, const char *key, double pair[2])
{
    const char *text = property_text(property_in(entry, key));
    double first = next_number(&text), second = next_number(&text);
    if (isnan(first) || isnan(second))
        return false;
    pair[0] = first;
    pair[1] = second;
    return true;
}

/* The same, for a key that may be absent or empty but not malformed. */
static bool read_frame_pair(plist_t entry, const char *key, double pair[2],
                            struct sheet_frame *frame)
{
    if (read_pair(entry, key, pair))
        return true;
    const char *text = property_text(property_in(entry, key));
    if (property_in(entry, key) && (!text || *text))
        frame->bad_key = key;
    return false;
}

/* Tools disagree on types, and the engines take any. */
static double number_in(plist_t entry, const char *key, double otherwise)
{
    plist_t value = property_in(entry, key);
    const char *text = property_text(value);
    uint64_t integer;
    uint8_t truth;
    switch (plist_get_node_type(value)) {
    case PLIST_REAL:
        plist_get_real_val(value, &otherwise);
        return otherwise;
    case PLIST_UINT:
        plist_get_uint_val(value, &integer);
        return (double)(int64_t)integer;
    case PLIST_BOOLEAN:
        plist_get_bool_val(value, &truth);
        return truth;
    case PLIST_STRING:
        return strcmp(text, "true") == 0 ? 1 : next_number(&text);
    default:
        return otherwise;
    }
}

static json_t *numbers_in(plist_t entry, const char *key)
{
    const char *text = property_text(property_in(entry, key));
    json_t *numbers = json_array();
    for (double number; !isnan(number = next_number(&text));)
        json_array_append_new(numbers, json_real(number));
    return numbers;
}

static void read_geometry(plist_t entry, struct sheet_frame *frame)
{
    double offset[2] = { number_in(entry, "offsetX", 0), number_in(entry, "offsetY", 0) };
    bool is_format_3 = property_in(entry, "textureRect");
    const char *rect = property_text(property_in(entry, is_format_3 ? "textureRect" : "frame"));
    frame->x = rect ? next_number(&rect) : number_in(entry, "x", NAN);
    frame->y = rect ? next_number(&rect) : number_in(entry, "y", NAN);
    double size[2];
    for (int axis = 0; axis < 2; axis++) {
        size[axis] = rect ? next_number(&rect) : number_in(entry, axis ? "height" : "width", NAN);
        frame->full[axis] = fabs(number_in(entry, axis ? "originalHeight" : "originalWidth", 0));
    }
    read_frame_pair(entry, "spriteSize", size, frame);
    read_frame_pair(entry, is_format_3 ? "spriteOffset" : "offset", offset, frame);
    read_frame_pair(entry, is_format_3 ? "spriteSourceSize" : "sourceSize", frame->full, frame);
    frame->is_rotated = number_in(entry, is_format_3 ? "textureRotated" : "rotated", 0) > 0;
    frame->width = size[0];
    frame->height = size[1];

    /* The offset runs from centre to centre, with y up. */
    for (int axis = 0; axis < 2; axis++) {
        double spare = frame->full[axis] ? frame->full[axis] - size[axis] : 0;
        frame->corner[axis] = spare / 2 + (axis ? -offset[axis] : offset[axis]);
    }
    /* Older packers dropped an offset's half, but also wrote where they had cut. */
    double cut[2];
    if (read_pair(entry, "sourceColorRect", cut))
        for (int axis = 0; axis < 2; axis++)
            if (fabs(cut[axis] - frame->corner[axis]) <= 0.5)
                frame->corner[axis] = cut[axis];
}

/* By index, each would be found by walking the list from its start. */
static void read_aliases(plist_t aliases, struct sheet_frame *frame)
{
    if (plist_get_node_type(aliases) != PLIST_ARRAY)
        return;
    plist_array_iter position = NULL;
    plist_array_new_iter(aliases, &position);
    for (plist_t alias; plist_array_next_item(aliases, position, &alias), alias;)
        sheet_frame_add_alias(frame, property_text(alias));
    free(position);
}

static void read_frame(plist_t entry, struct sheet_frame *frame)
{
    read_geometry(entry, frame);
    frame->vertices = numbers_in(entry, "vertices");
    frame->triangles = numbers_in(entry, "triangles");
    double anchor[2];
    if (read_frame_pair(entry, "anchor", anchor, frame))
        json_object_set_new(frame->notes, "pivot", json_pack("[ff]", anchor[0], 1 - anchor[1]));
    read_aliases(property_in(entry, "aliases"), frame);
}

static bool is_frame(plist_t entry)
{
    return property_text(property_in(entry, "textureRect")) ||
           (property_text(property_in(entry, "frame")) && property_in(entry, "offset")) ||
           (property_in(entry, "width") && property_in(entry, "offsetX"));
}

static void read_frames(plist_t frames, struct sprite_sheet *sheet)
{
    plist_dict_iter position = NULL;
    plist_dict_new_iter(frames, &position);
    for (bool goes_on = true; goes_on;) {
        char *name = NULL;
        plist_t entry = NULL;
        plist_dict_next_item(frames, position, &name, &entry);
        goes_on = entry && name && (sheet->frame_count || is_frame(entry));
        if (goes_on)
            read_frame(entry, sprite_sheet_add(sheet, name));
        free(name);
    }
    free(position);
}

static bool has_text(struct bytes bytes, const char *text)
{
    return memmem(bytes.data, bytes.size, text, strlen(text));
}

/* For a list that does not parse. In a binary one, V marks a text of six letters. */
static bool looks_like_a_sheet(struct bytes bytes)
{
    return (has_text(bytes, "<key>frames</key>") || has_text(bytes, "Vframes")) &&
           (has_text(bytes, "ourceSize") || has_text(bytes, "offsetX"));
}

static bool read_sheet(struct bytes bytes, struct sprite_sheet *sheet, struct error *err)
{
    plist_t root = property_list_parse(bytes);
    if (!root && looks_like_a_sheet(bytes))
        return error_set(err, 0, "is a sprite sheet that is damaged, ends early or is over 16 MiB");

    plist_t frames = property_in(root, "frames"), metadata = property_in(root, "metadata");
    const char *texture = property_text(property_in(metadata, "textureFileName"));
    ARRAY_PUSH(sheet->textures.items, sheet->textures.count, xstrdup(texture ? texture : ""));
    sheet->is_premultiplied = number_in(metadata, "premultiplyAlpha", 0) > 0;
    if (plist_get_node_type(frames) == PLIST_DICT)
        read_frames(frames, sheet);
    plist_free(root);
    return true;
}

static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    if (!sprite_sheet_inspect(read_sheet, path, bytes, facts, err))
        return false;
    if (facts->kind != &source_plain)
        return true;
    facts->kind = &source_particles;
    return source_particles.inspect(path, bytes, facts, err);
}

static bool render(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    return sprite_sheet_render(read_sheet, input, orders, count, products, err);
}

const struct source_kind source_plist_sheet = { .name = "plist sheet",
                                                .extensions = ".plist",
                                                .yield = YIELDS_FRAMES,
                                                .is_sheet = true,
                                                .max_mebibytes = PLIST_MAX_MEBIBYTES,
                                                .passes_on_larger = true,
                                                .inspect = inspect,
                                                .render = render };
