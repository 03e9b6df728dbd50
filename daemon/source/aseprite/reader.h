/* What the readers of an Aseprite file's chunks share. */
#ifndef SOURCE_ASEPRITE_READER_H
#define SOURCE_ASEPRITE_READER_H
#include "source/aseprite/file.h"

enum { MAX_NESTING = 64 };

/* Reading past the end gives zeros and is remembered, so that one check covers a record. */
struct cursor {
    struct bytes rest;
    bool is_short;
};

struct reader {
    struct aseprite *file;
    struct ase_frame *frame;
    bool has_layer_opacity, has_rgba_palette;
    int open_groups[MAX_NESTING], nesting;
    uint32_t slices_seen;
    size_t tagged_frames, slices_and_keys;
    json_t *last_slice; /* While it is the latest chunk, which user data would be about. */
    struct error *err;
};

static inline struct bytes take(struct cursor *in, size_t size)
{
    in->is_short |= size > in->rest.size;
    struct bytes taken = { in->rest.data, MIN(size, in->rest.size) };
    in->rest = (struct bytes){ taken.data + taken.size, in->rest.size - taken.size };
    return taken;
}

static inline uint32_t number(struct cursor *in, size_t size)
{
    struct bytes digits = take(in, size);
    return (uint32_t)little_endian(digits.data, digits.size);
}

static inline struct bytes text(struct cursor *in)
{
    return take(in, number(in, 2));
}

bool aseprite_read_tags(struct reader *reader, struct cursor *in);
bool aseprite_read_slice(struct reader *reader, struct cursor *in);
void aseprite_read_user_data(json_t *slice, struct cursor *in);

#endif
