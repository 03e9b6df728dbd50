/* Starling's and Sparrow's XML: one file to a page. */
#include <stdlib.h>
#include <string.h>

#include "export/format.h"
#include "export/formats/escape.h"
#include "export/formats/labels.h"

struct digits {
    int start, count;
};

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static struct digits last_digits(const char *label)
{
    int end = (int)strlen(label);
    while (end && !is_digit(label[end - 1]))
        end--;
    int start = end;
    while (start && is_digit(label[start - 1]))
        start--;
    return (struct digits){ start, end - start };
}

/* Starling sorts an animation's names as text, so their numbers must be equally long. This gives
 * that length, as a shared int, for each frame of an animation. */
static struct map *number_widths(struct export *export, const struct atlas *atlas)
{
    struct map *widths = NULL;
    MAP_EACH (entry, atlas->animations) {
        const json_t *names =
            json_object_get(((const struct animation *)entry->value)->wire, "frames");
        int *width = shared_new(sizeof *width, NULL);
        for (size_t i = 0; i < json_array_size(names); i++) {
            const char *name = json_string_value(json_array_get(names, i));
            const struct frame *frame = map_get(atlas->frames, name);
            if (!frame)
                continue;
            char *label = label_without_extension(export, name, frame);
            *width = MAX(*width, last_digits(label).count);
            free(label);
        }
        /* A frame may also be in a longer animation. */
        for (size_t i = 0; i < json_array_size(names); i++) {
            const char *name = json_string_value(json_array_get(names, i));
            const int *known = map_get(widths, name);
            if (!known || *known < *width)
                map_set(&widths, name, width);
        }
        release(width);
    }
    return widths;
}

static char *label_of(struct export *export, const struct map *entry, const int *width)
{
    char *label = label_without_extension(export, entry->key, entry->value);
    struct digits digits = last_digits(label);
    if (!width || !digits.count || digits.count >= *width)
        return label;
    char *padded =
        xformat("%.*s%0*d%s", digits.start, label, *width - digits.count, 0, label + digits.start);
    free(label);
    return padded;
}

static bool has_own_pivot(const struct frame *frame)
{
    return frame->wire.has_pivot && (frame->wire.pivot[0] != 0 || frame->wire.pivot[1] != 0);
}

/* Starling gives the pivot of `coin1` to every frame that starts with `coin` and has none, or one
 * of zero. This gives the labels that it would reach, from a page's frames by label. */
static struct map *labels_that_inherit(const struct map *frames)
{
    struct map *stems = NULL;
    MAP_EACH (entry, frames) {
        struct digits digits = last_digits(entry->key);
        if (!has_own_pivot(entry->value) || !digits.count ||
            entry->key[digits.start + digits.count])
            continue;
        char *stem = xformat("%.*s", MAX(digits.start, 1), entry->key);
        map_set(&stems, stem, NULL);
        free(stem);
    }
    struct map *heirs = NULL;
    MAP_EACH (stem, stems)
        MAP_EACH_WITH_PREFIX (entry, frames, stem->key)
            if (!has_own_pivot(entry->value))
                map_set(&heirs, entry->key, NULL);
    release(stems);
    return heirs;
}

static void write_subtexture(struct buffer *out, const char *label, const struct frame *frame,
                             bool would_inherit)
{
    const struct wire_frame *wire = &frame->wire;
    struct wire_rect rect = wire->rect;
    text_add(out, "  <SubTexture name=\"");
    write_xml_text(out, label);
    text_add_format(out, "\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"%s", rect.x, rect.y,
                    wire->rotated ? rect.height : rect.width,
                    wire->rotated ? rect.width : rect.height,
                    wire->rotated ? " rotated=\"true\"" : "");
    if (frame_is_trimmed(frame))
        text_add_format(out, " frameX=\"%d\" frameY=\"%d\" frameWidth=\"%d\" frameHeight=\"%d\"",
                        -wire->offset[0], -wire->offset[1], wire->size[0], wire->size[1]);
    /* Too small to see, but a pivot of its own. */
    if (would_inherit)
        text_add(out, " pivotX=\"0.0001\" pivotY=\"0\"");
    for (int axis = 0; wire->has_pivot && !would_inherit && axis < 2; axis++) {
        text_add(out, axis ? " pivotY=\"" : " pivotX=\"");
        write_number(out, wire->pivot[axis] * wire->size[axis]);
        text_add_char(out, '"');
    }
    text_add(out, "/>\n");
}

static void write_frames(struct export *export, struct buffer *out, const struct map *frames,
                         const struct map *widths, struct map **taken)
{
    struct map *by_label = NULL;
    MAP_EACH (entry, frames) {
        char *label = label_of(export, entry, map_get(widths, entry->key));
        if (!xml_can_hold(label))
            export_refuse(export, entry->key, entry->value, XML_CANNOT_HOLD);
        else if (label_claim(export, taken, label, entry))
            map_set(&by_label, label, entry->value);
        free(label);
    }
    struct map *heirs = labels_that_inherit(by_label);
    MAP_EACH (entry, by_label)
        write_subtexture(out, entry->key, entry->value, map_find(heirs, entry->key));
    release(heirs);
    release(by_label);
}

static void write_atlas(struct export *export, const char *name, const struct atlas *atlas)
{
    if (!xml_can_hold(name)) {
        export_refuse(export, name, NULL, XML_CANNOT_HOLD);
        return;
    }
    struct map **frames = labels_by_page(atlas);
    struct map *widths = number_widths(export, atlas);
    struct map *taken = NULL;
    for (size_t i = 0; i < atlas->page_count; i++) {
        char *image = export_page_name(export, name, atlas, i);
        char *path = page_text_path(name, i, ".xml");
        struct export_text text;
        export_text_begin(&text);
        text_add(text.out,
                 "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<TextureAtlas imagePath=\"");
        write_xml_text(text.out, image);
        text_add(text.out, "\">\n");
        write_frames(export, text.out, frames[i], widths, &taken);
        text_add(text.out, "</TextureAtlas>\n");
        export_text_end(export, &text, path, name);
        free(path);
        free(image);
    }
    release(taken);
    release(widths);
    labels_by_page_free(frames, atlas);
}

/* Its runtime multiplies by alpha as it decodes a PNG, and has no field for `draw`. */
static const struct loader loader = { .containers[TEXTURE_RGBA8] = IN_PNG };

const struct format starling_format = {
    .name = "starling",
    .overrides = "premultiply=no,enlarge=yes",
    .loader = &loader,
    .write_atlas = write_atlas,
};
