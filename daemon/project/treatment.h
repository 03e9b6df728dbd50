/* What rules can say of a file: the keys, and how their values are read. */
#ifndef PROJECT_TREATMENT_H
#define PROJECT_TREATMENT_H
#include "base/error.h"
#include "image/sprite_spec.h"
#include "protocol/wire.h"

enum choice { CHOICE_UNSAID, CHOICE_YES, CHOICE_NO };

enum layering { LAYERS_FLAT, LAYERS_TOP, LAYERS_ALL };

struct resize {
    enum { RESIZE_BY_SCALE, RESIZE_TO_WIDTH, RESIZE_TO_HEIGHT, RESIZE_EXACTLY, RESIZE_NO } mode;
    double ratio; /* Of the screen's width or height. */
    struct size size;
};

/* A picture cut into cells; all zero for none. */
struct grid {
    struct size cell;
    int margin, spacing;
};

/* Columns and rows, counted as Tiled does: with no margin needed at the far edges. */
static inline struct size grid_count(struct grid grid, struct size picture)
{
    return (struct size){
        (picture.width - grid.margin + grid.spacing) / (grid.cell.width + grid.spacing),
        (picture.height - grid.margin + grid.spacing) / (grid.cell.height + grid.spacing)
    };
}

static inline struct rect grid_cell(struct grid grid, int column, int row)
{
    return (struct rect){ grid.margin + column * (grid.cell.width + grid.spacing),
                          grid.margin + row * (grid.cell.height + grid.spacing), grid.cell.width,
                          grid.cell.height };
}

/* Numbers that a rule may or may not give. */
struct measures {
    int count;
    double values[6];
};

/* The count of a slice that is given as left, top, 0, 0, and its middle's width and height. */
enum { SLICE_BY_MIDDLE = 6 };

struct maps_rule {
    struct map_suffixes suffixes;
    bool is_off; /* The file has no maps, and is none. */
};

enum { RULE_NAME_SIZE = 128, RULE_ANIMATIONS_SIZE = 1024 };

/* All zero is what a file gets with no rule. Lengths are in art units. */
struct treatment {
    char atlas[RULE_NAME_SIZE]; /* May hold "{dir}", or be "none". */
    char alternates[RULE_NAME_SIZE];
    char animations[RULE_ANIMATIONS_SIZE]; /* See project/ranges.h. */
    size_t alternates_scope;     /* The set is among the names that start with so many bytes. */
    char prefix[RULE_NAME_SIZE]; /* Put before a frame's name, */
    int strip;                   /* once it has lost so many folders. */
    int trim_threshold;          /* The least alpha that trimming keeps; 0 for any. */
    struct resize resize;
    double scale, fps;
    enum choice compression, trim, animation, ignore, data, extension;
    enum { FILTER_UNSAID = FILTER_MITCHELL, FILTER_PIXEL = FILTER_NEAREST + 1 } filter;
    enum { WRAP_CLAMP, WRAP_REPEAT } wrap;
    enum { NAME_UNSAID, NAME_PATH, NAME_FILE } naming;
    enum { AS_UNSAID, AS_FRAME, AS_FILE, AS_BOTH } as;
    enum { ICC_CONVERT, ICC_IGNORE } icc;
    enum layering layers;
    bool has_rules_by_frame; /* Some rules are for single frames, and are not in this. */
    struct grid grid;
    struct maps_rule maps;
    struct measures pivot;    /* x, y */
    struct measures slice;    /* left, top, right, bottom; or see SLICE_BY_MIDDLE */
    struct measures realrect; /* left, top, right, bottom, with y up; then factors for x and y */
};

static inline bool keeps_source_pixels(const struct treatment *treatment)
{
    return treatment->resize.mode == RESIZE_NO || treatment->filter == FILTER_PIXEL;
}

/* How long one step of an animation lasts. 0 stands for the default speed. */
static inline int milliseconds_at(double fps)
{
    return (int)(1000 / (fps ? fps : 10) + 0.5);
}

/* Keys are numbered from 0, and sets of them have bit `1 << key` for each. */
enum { KEY_REALRECT, TREATMENT_MOST_KEYS = 32 };

const char *treatment_key_name(int key);      /* NULL past the last. */
unsigned treatment_key_bit(const char *name); /* Of one that exists. */
bool treatment_set(struct treatment *treatment, int key, const char *value, struct error *err);
void treatment_copy(struct treatment *to, const struct treatment *from, unsigned key_set);

#endif
