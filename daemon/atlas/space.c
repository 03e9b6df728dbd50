#include "atlas/space.h"

#include <stdlib.h>

#include "atlas/slot.h"
#include "base/memory.h"

enum { BLOCK_HOLES = 64, BANDS = 32, GRADES = 32 };

/* Free rectangles, with one bit each in every word, so that a search rules out 64 at a time. */
struct block {
    uint64_t present;
    uint64_t columns[BANDS], rows[BANDS]; /* Those that reach into each band of the bin. */
    uint64_t wide[GRADES], tall[GRADES];  /* Those with a side of at least each grade. */
    struct rect holes[BLOCK_HOLES];
};

struct rects {
    struct rect *items;
    size_t count, capacity;
};

struct space {
    struct size bin;
    int band_shift;
    struct block *blocks;
    size_t block_count, first_open;
    /* Scratch: the holes that touch the rectangle in hand, their numbers, and holes to be. */
    struct rects near, fresh;
    size_t *near_ids;
};

/* Two grades to each doubling. */
static int grade_of(int side)
{
    if (side < 2)
        return 0;
    int log = 31 - __builtin_clz((unsigned)side);
    return MIN(2 * log - 1 + (side >> (log - 1) & 1), GRADES - 1);
}

static void flip(uint64_t *words, int first, int last, uint64_t bit)
{
    for (int i = first; i <= last; i++)
        words[i] ^= bit;
}

/* Enters a hole in its block's index, or takes it out again. */
static void toggle(struct space *space, size_t id)
{
    struct block *block = &space->blocks[id / BLOCK_HOLES];
    struct rect hole = block->holes[id % BLOCK_HOLES];
    uint64_t bit = UINT64_C(1) << id % BLOCK_HOLES;
    int shift = space->band_shift;
    block->present ^= bit;
    /* With the far edges, so that rectangles that only touch share a band. */
    flip(block->columns, hole.x >> shift, (hole.x + hole.width) >> shift, bit);
    flip(block->rows, hole.y >> shift, (hole.y + hole.height) >> shift, bit);
    flip(block->wide, 0, grade_of(hole.width), bit);
    flip(block->tall, 0, grade_of(hole.height), bit);
    space->first_open = MIN(space->first_open, id / BLOCK_HOLES);
}

static void add_hole(struct space *space, struct rect hole)
{
    size_t open = space->first_open;
    while (open < space->block_count && space->blocks[open].present == UINT64_MAX)
        open++;
    if (open == space->block_count)
        ARRAY_PUSH(space->blocks, space->block_count, (struct block){ 0 });
    space->first_open = open;
    int index = __builtin_ctzll(~space->blocks[open].present);
    space->blocks[open].holes[index] = hole;
    toggle(space, open * BLOCK_HOLES + index);
}

struct space *space_new(struct size bin)
{
    struct space *space = xcalloc(1, sizeof *space);
    space->bin = bin;
    while (MAX(bin.width, bin.height) >> space->band_shift >= BANDS)
        space->band_shift++;
    add_hole(space, (struct rect){ 0, 0, bin.width, bin.height });
    return space;
}

void space_free(struct space *space)
{
    free(space->blocks);
    free(space->near.items);
    free(space->near_ids);
    free(space->fresh.items);
    free(space);
}

static void append(struct rects *list, struct rect rect)
{
    if (list->count == list->capacity)
        list->items = array_grow(list->items, list->capacity++, sizeof rect);
    list->items[list->count++] = rect;
}

static bool any_contains(const struct rects *list, struct rect rect)
{
    for (size_t i = 0; i < list->count; i++)
        if (rect_contains(list->items[i], rect))
            return true;
    return false;
}

static uint64_t any_of(const uint64_t *words, int first, int last)
{
    uint64_t bits = 0;
    for (int i = first; i <= last; i++)
        bits |= words[i];
    return bits;
}

/* Lists the holes that overlap the rectangle or share part of an edge with it. */
static void find_near(struct space *space, struct rect rect)
{
    int shift = space->band_shift;
    space->near.count = space->fresh.count = 0;
    for (size_t b = 0; b < space->block_count; b++) {
        const struct block *block = &space->blocks[b];
        uint64_t bits = any_of(block->rows, rect.y >> shift, (rect.y + rect.height) >> shift);
        if (bits)
            bits &= any_of(block->columns, rect.x >> shift, (rect.x + rect.width) >> shift);
        for (; bits; bits &= bits - 1) {
            int index = __builtin_ctzll(bits);
            struct rect shared = rect_intersect(block->holes[index], rect);
            if (shared.width < 0 || shared.height < 0 || shared.width + shared.height == 0)
                continue;
            if (space->near.count == space->near.capacity)
                space->near_ids = array_grow(space->near_ids, space->near.count, sizeof(size_t));
            space->near_ids[space->near.count] = b * BLOCK_HOLES + index;
            append(&space->near, block->holes[index]);
        }
    }
}

/* Adds to a list in which no rectangle contains another. */
static void keep_if_largest(struct rects *list, struct rect rect)
{
    if (rect_is_empty(rect) || any_contains(list, rect))
        return;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (!rect_contains(rect, list->items[i]))
            list->items[kept++] = list->items[i];
    list->count = kept;
    append(list, rect);
}

bool space_take(struct space *space, struct rect rect)
{
    if (rect.x < 0 || rect.y < 0 || rect.x > space->bin.width - rect.width ||
        rect.y > space->bin.height - rect.height)
        return false;
    find_near(space, rect);
    if (!any_contains(&space->near, rect))
        return false;

    int right = rect.x + rect.width;
    int bottom = rect.y + rect.height;
    size_t kept = 0;
    for (size_t i = 0; i < space->near.count; i++) {
        struct rect hole = space->near.items[i];
        if (rect_is_empty(rect_intersect(hole, rect))) {
            space->near.items[kept++] = hole;
            continue;
        }
        toggle(space, space->near_ids[i]);
        keep_if_largest(&space->fresh,
                        (struct rect){ hole.x, hole.y, rect.x - hole.x, hole.height });
        keep_if_largest(&space->fresh,
                        (struct rect){ hole.x, hole.y, hole.width, rect.y - hole.y });
        keep_if_largest(&space->fresh,
                        (struct rect){ right, hole.y, hole.x + hole.width - right, hole.height });
        keep_if_largest(&space->fresh,
                        (struct rect){ hole.x, bottom, hole.width, hole.y + hole.height - bottom });
    }
    space->near.count = kept;
    for (size_t i = 0; i < space->fresh.count; i++)
        if (!any_contains(&space->near, space->fresh.items[i]))
            add_hole(space, space->fresh.items[i]);
    return true;
}

/* The longest rectangle that runs through two others, down or across; empty if they are apart. */
static struct rect join(struct rect a, struct rect b, bool down)
{
    struct rect joint = rect_intersect(a, b);
    if (joint.width < 0 || joint.height < 0)
        return joint;
    if (down)
        return (struct rect){ joint.x, MIN(a.y, b.y), joint.width,
                              a.height + b.height - joint.height };
    return (struct rect){ MIN(a.x, b.x), joint.y, a.width + b.width - joint.width, joint.height };
}

void space_give(struct space *space, struct rect rect)
{
    find_near(space, rect);
    /* A new hole is part of the rectangle and, on each of four sides, part of one old hole. So
     * four rounds, one for each side, reach them all. */
    struct rects before = { 0 };
    append(&space->fresh, rect);
    for (int round = 0; round < 4; round++) {
        before.count = 0;
        for (size_t i = 0; i < space->fresh.count; i++)
            append(&before, space->fresh.items[i]);
        for (size_t n = 0; n < space->near.count; n++) {
            struct rect hole = space->near.items[n];
            bool on_side[] = { hole.y + hole.height == rect.y, hole.y == rect.y + rect.height,
                               hole.x + hole.width == rect.x, hole.x == rect.x + rect.width };
            for (size_t i = 0; on_side[round] && i < before.count; i++)
                keep_if_largest(&space->fresh, join(before.items[i], hole, round < 2));
        }
    }
    free(before.items);

    for (size_t i = 0; i < space->near.count; i++)
        if (any_contains(&space->fresh, space->near.items[i]))
            toggle(space, space->near_ids[i]);
    for (size_t i = 0; i < space->fresh.count; i++)
        add_hole(space, space->fresh.items[i]);
}

/* Lowers *least, and sets *place, for each hole that fits more snugly. */
static void find_snuggest(const struct space *space, struct size size, bool rotated, int64_t *least,
                          struct place *place)
{
    int wide = grade_of(size.width);
    int tall = grade_of(size.height);
    for (size_t b = 0; b < space->block_count; b++) {
        const struct block *block = &space->blocks[b];
        for (uint64_t bits = block->wide[wide] & block->tall[tall]; bits; bits &= bits - 1) {
            struct rect hole = block->holes[__builtin_ctzll(bits)];
            int64_t across = hole.width - size.width;
            int64_t down = hole.height - size.height;
            int64_t slack = MIN(across, down) * (INT64_C(1) << 32) + MAX(across, down);
            if (across >= 0 && down >= 0 && slack < *least) {
                *least = slack;
                *place = (struct place){ place->page, hole.x, hole.y, rotated };
                if (slack == 0)
                    return;
            }
        }
    }
}

bool space_insert(struct space *space, struct size slot, bool rotate, struct place *place)
{
    int64_t least = INT64_MAX;
    find_snuggest(space, slot, false, &least, place);
    if (rotate && slot.width != slot.height && least > 0)
        find_snuggest(space, turned(slot), true, &least, place);
    return least < INT64_MAX && space_take(space, place_rect(*place, slot));
}
