/* The text of a Spine or libGDX .atlas, in the old syntax or the new. Private to source/spine/. */
#ifndef SOURCE_SPINE_FILE_H
#define SOURCE_SPINE_FILE_H
#include "base/buffer.h"
#include "base/geometry.h"

/* The first four of a region's numbers are its `bounds`, and the next four its `offsets`. Sizes are
 * upright. A run of insets is left, right, top, bottom. */
enum region_number {
    REGION_X,
    REGION_Y,
    REGION_WIDTH,
    REGION_HEIGHT,
    REGION_LEFT,   /* Whitespace that was stripped. */
    REGION_BOTTOM, /* Likewise. */
    REGION_WHOLE_WIDTH,
    REGION_WHOLE_HEIGHT,
    REGION_SPLIT,
    REGION_PAD = REGION_SPLIT + 4,
    REGION_DEGREES = REGION_PAD + 4, /* Counter-clockwise. */
    REGION_NUMBER_COUNT
};

struct region {
    const char *name;
    int line;
    int numbers[REGION_NUMBER_COUNT]; /* 0 where absent, but the whole size is always there. */
};

struct region_page {
    const char *written;
    int line;
    struct size size; /* Zero where it is not stated. */
    double scale;     /* Spine's, or 0. */
    bool is_premultiplied, is_mipmapped, repeats;
    struct region *regions;
    size_t count;
};

struct region_file {
    struct region_page *pages;
    size_t count;
    bool is_placed;     /* Some region has `xy` or `bounds`, which tells it from other formats. */
    bool is_new_syntax; /* Only that says whether a page is premultiplied. */
    bool is_utf16;
    char *text;  /* In UTF-8. */
    char *names; /* What the pages and regions point into. */
};

/* A NUL follows the bytes. The caller frees the file, even on failure. */
bool region_file_read(struct region_file *file, struct bytes bytes, struct error *err);
void region_file_free(struct region_file *file);

/* The text again, with the names, sizes and numbers that its pages and regions have now. No key is
 * added or moved, since old runtimes read keys by their position. */
bool region_file_write(const struct region_file *file, struct buffer *out, struct error *err);

static inline struct size region_size(const struct region *region)
{
    return (struct size){ region->numbers[REGION_WIDTH], region->numbers[REGION_HEIGHT] };
}

/* The texels that hold it. */
static inline struct rect region_rect(const struct region *region)
{
    const int *numbers = region->numbers;
    int is_turned = numbers[REGION_DEGREES] % 180 != 0;
    return (struct rect){ numbers[REGION_X], numbers[REGION_Y], numbers[REGION_WIDTH + is_turned],
                          numbers[REGION_HEIGHT - is_turned] };
}

#endif
