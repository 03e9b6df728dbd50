/* A BMFont file as a row of records, whichever of its three encodings it has. Private to source/.
 */
#ifndef SOURCE_FONT_FILE_H
#define SOURCE_FONT_FILE_H
#include "base/buffer.h"

/* The first five are numbered as the blocks of the binary encoding are. */
enum font_tag { TAG_OTHER, TAG_INFO, TAG_COMMON, TAG_PAGE, TAG_CHAR, TAG_KERNING, TAG_DISTANCE };

enum font_value {
    FONT_SIZE,
    FONT_PADDING,
    FONT_SPACING = FONT_PADDING + 4,
    FONT_OUTLINE = FONT_SPACING + 2,
    FONT_LINE_HEIGHT,
    FONT_BASE,
    FONT_PAGE_WIDTH,
    FONT_PAGE_HEIGHT,
    FONT_PACKED,
    FONT_PAGE,
    FONT_X,
    FONT_Y,
    FONT_WIDTH,
    FONT_HEIGHT,
    FONT_X_OFFSET,
    FONT_Y_OFFSET,
    FONT_ADVANCE,
    FONT_CHANNELS,
    FONT_KERNING,
    FONT_DISTANCE_RANGE,
    FONT_VALUE_COUNT
};

enum { FONT_MAX_PAGES = 256 };

struct font_record {
    enum font_tag tag;
    int line;                        /* 0 in a binary file. */
    double values[FONT_VALUE_COUNT]; /* 0 where absent. */
    /* A char's code point, or a kerning's two. They are never rewritten. */
    uint32_t codes[2];
    const char *file; /* Of a page. Borrowed for the visit. */
};

struct font_walk {
    bool (*visit)(void *context, struct font_record *record, struct error *err);
    void *context;
    struct buffer *out; /* Or NULL. Gets the file again, with what the visits changed. */
};

/* Each visits the records of known tags in order. A NUL follows the bytes. */
typedef bool font_encoding(struct bytes file, const struct font_walk *walk, struct error *err);
font_encoding font_walk_text, font_walk_xml, font_walk_binary;

/* NULL for some other kind of .fnt, such as a Windows font. */
font_encoding *font_encoding_of(struct bytes file);

/* A named run of values, and where a binary record keeps it. */
struct font_key {
    const char *name;
    enum font_tag tag;
    enum font_value first;
    int count;
    bool is_required;
    int offset;
    enum { STORED_U8, STORED_U16, STORED_S16 } stored;
};

extern const struct font_key font_keys[]; /* Ends with one that has no name. */

#endif
