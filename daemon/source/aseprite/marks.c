/* The chunks of an Aseprite file that hold no pixels: tags and slices. */
#include "base/memory.h"
#include "source/aseprite/notes.h"
#include "source/aseprite/reader.h"

enum { SLICE_CENTRE = 1, SLICE_PIVOT = 2 };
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

/* A frame has one pivot and one centre, so the first slice that has each gives it. */
void aseprite_read_slice(struct reader *reader, struct cursor *in)
{
    uint32_t keys = number(in, 4), flags = number(in, 4), wanted = flags & ~reader->slices_seen;
    reader->slices_seen |= flags;
    take(in, 4);
    text(in);
    for (; keys && !in->is_short; keys--) {
        uint32_t index = number(in, 4);
        struct ase_mark bounds = read_mark(in, (struct ase_mark){ .is_key = true }, true);
        bounds.is_shown = bounds.width && bounds.height;
        struct ase_mark centre = flags & SLICE_CENTRE ? read_mark(in, bounds, true) : bounds;
        struct ase_mark pivot = flags & SLICE_PIVOT ? read_mark(in, bounds, false) : bounds;
        if (index >= reader->file->frame_count)
            continue;
        if (wanted & SLICE_CENTRE)
            reader->file->frames[index].centre = centre;
        if (wanted & SLICE_PIVOT)
            reader->file->frames[index].pivot = pivot;
    }
}
