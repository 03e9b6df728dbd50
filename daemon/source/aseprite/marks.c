/* The chunks of an Aseprite file that hold no pixels: tags, slices and their user data. */
#include <stdlib.h>

#include "base/memory.h"
#include "project/names.h"
#include "source/aseprite/boxes.h"
#include "source/aseprite/notes.h"
#include "source/aseprite/reader.h"

enum { SLICE_CENTRE = 1, SLICE_PIVOT = 2 };
enum { USER_TEXT = 1, USER_COLOUR = 2 };
enum { TAG_FORWARD, TAG_REVERSE, TAG_PING_PONG, TAG_REVERSE_PING_PONG };

bool aseprite_read_tags(struct reader *reader, struct cursor *in)
{
    struct aseprite *file = reader->file;
    uint32_t count = number(in, 2);
    take(in, 8);
    for (; count && !in->is_short; count--) {
        uint32_t from = number(in, 2), to = number(in, 2), direction = number(in, 1);
        take(in, 12);
        struct ase_tag tag = {
            .name = text(in),
            .from = (int)from,
            .to = (int)MIN(to, file->frame_count - 1),
            .is_reversed = direction == TAG_REVERSE || direction == TAG_REVERSE_PING_PONG,
            .is_ping_pong = direction == TAG_PING_PONG || direction == TAG_REVERSE_PING_PONG,
        };
        if (tag.from > tag.to)
            continue;
        if (!aseprite_count_tagged(&reader->tagged_frames, tag, reader->err))
            return false;
        ARRAY_PUSH(file->tags, file->tag_count, tag);
    }
    return true;
}

static struct ase_mark read_mark(struct cursor *in, struct ase_mark origin, bool has_size)
{
    origin.x += (int32_t)number(in, 4);
    origin.y += (int32_t)number(in, 4);
    if (has_size) {
        origin.width = number(in, 4);
        origin.height = number(in, 4);
    }
    return origin;
}

static json_t *read_string(struct cursor *in)
{
    struct bytes bytes = text(in);
    char *written = xformat("%.*s", (int)bytes.size, (const char *)bytes.data);
    char *printable = name_is_utf8(written) ? NULL : name_printable(written);
    json_t *string = json_string(printable ? printable : written);
    free(printable);
    free(written);
    return string;
}

static json_t *key_of(uint32_t frame, struct ase_mark bounds, const struct ase_mark *pivot)
{
    json_t *point = pivot ? json_pack("{sI sI}", "x", (json_int_t)(pivot->x - bounds.x), "y",
                                      (json_int_t)(pivot->y - bounds.y))
                          : NULL;
    return json_pack("{si s{sI sI sI sI} so*}", "frame", (int)frame, "bounds", "x",
                     (json_int_t)bounds.x, "y", (json_int_t)bounds.y, "w", (json_int_t)bounds.width,
                     "h", (json_int_t)bounds.height, "pivot", point);
}

/* A frame has one pivot and one centre, so the first slice that has each gives it. */
bool aseprite_read_slice(struct reader *reader, struct cursor *in)
{
    uint32_t keys = number(in, 4), flags = number(in, 4), wanted = flags & ~reader->slices_seen;
    reader->slices_seen |= flags;
    take(in, 4);
    reader->slices_and_keys += 1 + MIN(keys, in->rest.size);
    if (!aseprite_check_slices(reader->slices_and_keys, reader->err))
        return false;
    json_t *key_list = json_array();
    reader->last_slice = json_pack("{so so}", "name", read_string(in), "keys", key_list);
    json_array_append_new(reader->file->slices, reader->last_slice);
    for (; keys && !in->is_short; keys--) {
        uint32_t index = number(in, 4);
        struct ase_mark bounds = read_mark(in, (struct ase_mark){ .is_key = true }, true);
        bounds.is_shown = bounds.width && bounds.height;
        struct ase_mark centre = flags & SLICE_CENTRE ? read_mark(in, bounds, true) : bounds;
        struct ase_mark pivot = flags & SLICE_PIVOT ? read_mark(in, bounds, false) : bounds;
        if (index >= reader->file->frame_count)
            continue;
        json_array_append_new(key_list, key_of(index, bounds, flags & SLICE_PIVOT ? &pivot : NULL));
        if (wanted & SLICE_CENTRE)
            reader->file->frames[index].centre = centre;
        if (wanted & SLICE_PIVOT)
            reader->file->frames[index].pivot = pivot;
    }
    return true;
}

void aseprite_read_user_data(json_t *slice, struct cursor *in)
{
    uint32_t flags = number(in, 4);
    if (flags & USER_TEXT)
        json_object_set_new(slice, "data", read_string(in));
    if (!(flags & USER_COLOUR))
        return;
    unsigned rgba = 0;
    for (int channel = 0; channel < 4; channel++)
        rgba = rgba << 8 | number(in, 1);
    json_object_set_new(slice, "color", json_sprintf("#%08x", rgba));
}
