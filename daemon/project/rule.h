/* Rules: which files get which treatment. The same keys serve resize.data and the config. */
#ifndef PROJECT_RULE_H
#define PROJECT_RULE_H
#include "base/digest.h"
#include "image/sprite.h"

enum choice { CHOICE_UNSAID, CHOICE_YES, CHOICE_NO };

struct resize {
    enum { RESIZE_BY_SCALE, RESIZE_TO_WIDTH, RESIZE_TO_HEIGHT, RESIZE_EXACTLY, RESIZE_NO } mode;
    double ratio; /* Of the screen's width or height. */
    struct size size;
};

/* A sheet of cells; all zero for none. */
struct grid {
    struct size cell;
    int margin, spacing;
};

/* Columns and rows, counted as Tiled does: with no margin needed at the far edges. */
static inline struct size grid_count(struct grid grid, struct size sheet)
{
    return (struct size){
        (sheet.width - grid.margin + grid.spacing) / (grid.cell.width + grid.spacing),
        (sheet.height - grid.margin + grid.spacing) / (grid.cell.height + grid.spacing)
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

enum { RULE_NAME_SIZE = 128 };

/* All zero is what a file gets with no rule. Lengths are in art units. */
struct treatment {
    char atlas[RULE_NAME_SIZE]; /* May hold "{dir}", or be "none". */
    char alternates[RULE_NAME_SIZE];
    size_t alternates_scope; /* The set is among the names that start with so many bytes. */
    struct resize resize;
    double scale, fps;
    enum choice compression, trim, animation, ignore, data;
    enum { FILTER_UNSAID = FILTER_MITCHELL, FILTER_PIXEL = FILTER_NEAREST + 1 } filter;
    enum { WRAP_CLAMP, WRAP_REPEAT } wrap;
    enum { NAME_UNSAID, NAME_PATH, NAME_FILE } naming;
    enum { AS_UNSAID, AS_FRAME, AS_FILE, AS_BOTH } as;
    enum { ICC_CONVERT, ICC_IGNORE } icc;
    struct grid grid;
    struct measures pivot;    /* x, y */
    struct measures slice;    /* left, top, right, bottom */
    struct measures realrect; /* left, top, right, bottom, with y up; then factors for x and y */
};

static inline bool keeps_source_pixels(const struct treatment *treatment)
{
    return treatment->resize.mode == RESIZE_NO || treatment->filter == FILTER_PIXEL;
}

struct rule {
    int line;
    char *text;          /* Its fields, as a line of resize.data. */
    char *glob;          /* NULL for all files. */
    char *realrect_name; /* The one image that `realrect` is for, or NULL. */
    unsigned stated;     /* A bit for each key. */
    struct treatment treatment;
};

/* The rules of one file, in order: a shared block that never changes once it has been read. */
struct ruleset {
    char *path; /* For messages. */
    struct rule *rules;
    size_t count;
};

struct ruleset *ruleset_new(const char *path);
/* Valid until the next is added. NULL past the limit. */
struct rule *ruleset_add(struct ruleset *ruleset, int line, struct error *err);
bool rule_set(struct rule *rule, const char *key, const char *value, struct error *err);

/* Reads a resize.data. NULL on failure, with the line. */
struct ruleset *ruleset_parse(const char *path, struct bytes text, struct error *err);

/* `path` starts at the folder that the rule is for. */
bool rule_matches(const struct rule *rule, const char *path);

bool rule_names_for_realrect(const struct rule *rule, const char *path); /* Whatever its glob. */
/* Overwrites what the rule states for that file. True if that was anything. */
bool rule_apply(const struct rule *rule, const char *path, struct treatment *treatment);

#endif
