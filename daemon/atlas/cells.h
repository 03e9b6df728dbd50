/* Block formats need each sprite in a cell of whole blocks. Cells are packed like sprites with no
 * padding, and so every place stays a multiple of the alignment. Without alignment, a cell is its
 * sprite and these functions change nothing. */
#ifndef ATLAS_CELLS_H
#define ATLAS_CELLS_H
#include "atlas/place.h"

static inline bool has_cells(const struct page_rules *rules)
{
    return rules->align > 1;
}

/* For pack_atlas and the layout. */
static inline struct page_rules cell_rules(const struct page_rules *rules)
{
    struct page_rules cells = *rules;
    if (has_cells(rules)) {
        cells.padding = 0;
        cells.max = rules->pot ? rules->max : rules->max / rules->align * rules->align;
    }
    return cells;
}

static inline struct size cell_size(const struct page_rules *rules, struct size sprite)
{
    if (!has_cells(rules))
        return sprite;
    return (struct size){ round_up(sprite.width + rules->padding, rules->align) + rules->guard,
                          round_up(sprite.height + rules->padding, rules->align) + rules->guard };
}

/* From a cell's place to its sprite's with +1, and back with -1. */
static inline struct place cell_inset(const struct page_rules *rules, struct place place,
                                      int direction)
{
    int inset = has_cells(rules) ? direction * rules->padding / 2 : 0;
    return (struct place){ place.page, place.x + inset, place.y + inset, place.rotated };
}

/* The longest side of a sprite that fits on a page; it may be 0 or less. */
static inline int largest_sprite(const struct page_rules *rules)
{
    int limit = page_limit(rules);
    return has_cells(rules) ? limit / rules->align * rules->align - rules->guard - rules->padding
                            : limit;
}

static inline int page_side_holding(const struct page_rules *rules, int side)
{
    if (rules->pot) {
        /* Room for PVRTC's two blocks and for every mip level, within any device's limit. */
        enum { ALWAYS_ENOUGH = 16 };
        int pot = 1;
        while (pot < MAX(side, MIN(rules->align + rules->guard, ALWAYS_ENOUGH)))
            pot *= 2;
        return pot;
    }
    /* Rather than outgrow the largest page, end in a part block, which a GPU allows at the edge. */
    int whole = has_cells(rules) ? round_up(side, rules->align) : side;
    return side > rules->max ? whole : MIN(whole, rules->max);
}

/* The smallest page that the rules allow round that size, however large. */
static inline struct size page_holding(const struct page_rules *rules, struct size size)
{
    if (rules->square)
        size.width = size.height = MAX(size.width, size.height);
    return (struct size){ page_side_holding(rules, size.width),
                          page_side_holding(rules, size.height) };
}

#endif
