/* What Aseprite adds to TexturePacker's JSON: tags and slices, which count frames from 0. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "source/aseprite/boxes.h"
#include "source/aseprite/notes.h"
#include "source/sheet/sheet.h"

static json_t *timeline_of(const struct sprite_sheet *sheet)
{
    json_t *timeline = sheet_steps_new();
    for (size_t i = 0; i < sheet->frame_count; i++)
        sheet_steps_add(timeline, &sheet->frames[i]);
    return timeline;
}

static bool read_tag(const json_t *entry, size_t frame_count, struct ase_tag *tag,
                     struct error *err)
{
    const char *name, *direction = "forward";
    double from, to;
    if (json_unpack((json_t *)entry, "{ss sF sF s?s}", "name", &name, "from", &from, "to", &to,
                    "direction", &direction) != 0 ||
        from < 0 || to < from)
        return error_set(err, 0, "each of its \"frameTags\" needs a name and a range of frames");
    *tag = (struct ase_tag){ .name = { (const uint8_t *)name, strlen(name) },
                             .from = (int)fmin(from, (double)frame_count),
                             .to = (int)fmin(to, (double)frame_count - 1),
                             .is_reversed = strstr(direction, "reverse"),
                             .is_ping_pong = strstr(direction, "pingpong") };
    return true;
}

static bool read_tags(const json_t *entries, struct sprite_sheet *sheet, struct error *err)
{
    struct ase_tag *tags = NULL;
    size_t count = 0, tagged = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(entries); i++) {
        struct ase_tag tag = { 0 };
        ok = read_tag(json_array_get(entries, i), sheet->frame_count, &tag, err);
        if (ok && tag.from <= tag.to && (ok = aseprite_count_tagged(&tagged, tag, err)))
            ARRAY_PUSH(tags, count, tag);
    }
    if (ok && count) {
        json_t *timeline = timeline_of(sheet);
        sheet->tags = aseprite_tag_steps(tags, count, timeline);
        json_decref(timeline);
    }
    free(tags);
    return ok;
}

static int length_in(const json_t *object, const char *key)
{
    double length = json_number_value(json_object_get(object, key));
    return (int)fmax(fmin(length, IMAGE_MAX_SIDE), -IMAGE_MAX_SIDE);
}

static bool is_point(const json_t *object)
{
    return json_is_number(json_object_get(object, "x")) &&
           json_is_number(json_object_get(object, "y"));
}

/* `part` is "pivot" or "center", and is measured from the key's bounds. */
static struct ase_mark read_mark(const json_t *key, const char *part)
{
    const json_t *bounds = json_object_get(key, "bounds"), *mark = json_object_get(key, part);
    return (struct ase_mark){ .is_key = true,
                              .is_shown = is_point(bounds) && is_point(mark) &&
                                          length_in(bounds, "w") && length_in(bounds, "h"),
                              .x = length_in(bounds, "x") + length_in(mark, "x"),
                              .y = length_in(bounds, "y") + length_in(mark, "y"),
                              .width = length_in(mark, "w"),
                              .height = length_in(mark, "h") };
}

/* One for each frame, from the first slice that has that part. */
static struct ase_mark *read_marks(const json_t *slices, const char *part, size_t frame_count)
{
    struct ase_mark *marks = xcalloc(frame_count, sizeof *marks);
    const json_t *keys = NULL;
    for (size_t i = 0; !keys && i < json_array_size(slices); i++) {
        keys = json_object_get(json_array_get(slices, i), "keys");
        keys = json_object_get(json_array_get(keys, 0), part) ? keys : NULL;
    }
    for (size_t i = 0; i < json_array_size(keys); i++) {
        const json_t *key = json_array_get(keys, i);
        size_t frame = (size_t)length_in(key, "frame");
        if (frame < frame_count)
            marks[frame] = read_mark(key, part);
    }
    for (size_t i = 1; i < frame_count; i++)
        if (!marks[i].is_key)
            marks[i] = marks[i - 1];
    return marks;
}

static bool read_slices(const json_t *slices, struct sprite_sheet *sheet, struct error *err)
{
    json_t *boxes = aseprite_boxes(slices, sheet->frame_count, err);
    if (!boxes)
        return false;
    struct ase_mark *pivots = read_marks(slices, "pivot", sheet->frame_count);
    struct ase_mark *centres = read_marks(slices, "center", sheet->frame_count);
    for (size_t i = 0; i < sheet->frame_count; i++)
        aseprite_note_marks(sheet->frames[i].notes, pivots[i], centres[i], json_array_get(boxes, i),
                            sheet_frame_size(&sheet->frames[i]));
    free(pivots);
    free(centres);
    json_decref(boxes);
    return true;
}

bool sprite_sheet_read_aseprite(const json_t *meta, struct sprite_sheet *sheet, struct error *err)
{
    for (size_t i = 0; i < sheet->frame_count; i++)
        if (!sheet_frame_check(&sheet->frames[i], err))
            return false;
    return read_slices(json_object_get(meta, "slices"), sheet, err) &&
           read_tags(json_object_get(meta, "frameTags"), sheet, err);
}
