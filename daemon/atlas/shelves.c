#include "atlas/shelves.h"

#include <stdlib.h>
#include <string.h>

#include "atlas/slot.h"
#include "base/memory.h"

struct move {
    int shape, item;
    int page, x, y;
};

void shelves_init(struct shelves *shelves, const struct pack_item *items, size_t count, bool rotate,
                  bool transpose)
{
    *shelves = (struct shelves){ .tries = 1,
                                 .seed = count + transpose,
                                 .transpose = transpose,
                                 .moves = xcalloc(count, sizeof *shelves->moves),
                                 .best_shelf = xcalloc(count, sizeof *shelves->best_shelf),
                                 .gaps = xcalloc(count + 1, sizeof *shelves->gaps) };
    stock_init(&shelves->stock, items, count, rotate, transpose);
}

void shelves_free(struct shelves *shelves)
{
    stock_free(&shelves->stock);
    free(shelves->moves);
    free(shelves->best_shelf);
    free(shelves->gaps);
}

int shelves_random(struct shelves *shelves, int bound)
{
    shelves->seed = shelves->seed * UINT64_C(6364136223846793005) + 1;
    return (int)((shelves->seed >> 32) * (uint64_t)bound >> 32);
}

static void put_down(struct shelves *shelves, struct move move)
{
    move.item = stock_take(&shelves->stock, move.shape);
    shelves->moves[shelves->move_count++] = move;
}

static void undo_to(struct shelves *shelves, size_t move_count)
{
    while (shelves->move_count > move_count)
        stock_put_back(&shelves->stock, shelves->moves[--shelves->move_count].shape);
}

/* The tallest shape that fits; by chance, one a little further down the list. */
static int choose(struct shelves *shelves, struct rect gap, bool by_chance)
{
    const struct stock *stock = &shelves->stock;
    struct size size = { gap.width, gap.height };
    int shape = stock_find(stock, 0, size);
    if (shape == NO_SHAPE || !by_chance || shelves_random(shelves, 2))
        return shape;
    int reach = 2 << shelves_random(shelves, 5);
    int other = stock_find(stock, shape + 1 + shelves_random(shelves, reach), size);
    return other == NO_SHAPE ? shape : other;
}

/* Starts with `shape` in the shelf's corner. Returns the area that was put down. */
static int64_t fill_shelf(struct shelves *shelves, struct rect shelf, int shape, bool by_chance)
{
    int64_t area = 0;
    size_t gap_count = 0;
    for (struct rect gap = shelf;; shape = choose(shelves, gap, by_chance)) {
        if (shape != NO_SHAPE) {
            struct size size = shelves->stock.shapes[shape].size;
            put_down(shelves, (struct move){ .shape = shape, .x = gap.x, .y = gap.y });
            shelves->steps++;
            area += area_of(size);

            /* The corner that is left goes to the gap that it makes larger. */
            struct rect beside = { gap.x + size.width, gap.y, gap.width - size.width, size.height };
            struct rect below = { gap.x, gap.y + size.height, size.width,
                                  gap.height - size.height };
            bool across = (int64_t)below.height * gap.width > (int64_t)beside.width * gap.height;
            if (across)
                below.width = gap.width;
            else
                beside.height = gap.height;
            shelves->gaps[gap_count++] = across ? below : beside;
            shelves->gaps[gap_count++] = across ? beside : below;
        }
        do {
            if (gap_count == 0)
                return area;
            gap = shelves->gaps[--gap_count];
        } while (rect_is_empty(gap));
    }
}

/* Leaves the best shelf for the top of `room` in best_shelf, and returns its number of moves. */
static size_t plan_shelf(struct shelves *shelves, struct rect room, int least_percent)
{
    const struct shape *shapes = shelves->stock.shapes;
    int tallest = choose(shelves, room, false);
    if (tallest == NO_SHAPE)
        return 0;
    int twin = shapes[tallest].twin;
    if (shapes[twin].size.width > room.width || shapes[twin].size.height > room.height)
        twin = tallest;

    size_t start = shelves->move_count;
    size_t best_count = 0;
    int64_t best_length = -1;
    for (int try = 0; try < shelves->tries && best_length < room.width; try++) {
        /* The tallest always leads, or the awkward ones would all be left for the end. */
        int leader = try % 2 ? twin : tallest;
        struct rect shelf = { room.x, room.y, room.width, shapes[leader].size.height };
        int64_t length = fill_shelf(shelves, shelf, leader, try > (twin != tallest)) / shelf.height;
        if (length > best_length &&
            (shelves->stock.left == 0 || length * 100 >= (int64_t)room.width * least_percent)) {
            best_length = length;
            best_count = shelves->move_count - start;
            memcpy(shelves->best_shelf, shelves->moves + start, best_count * sizeof(struct move));
        }
        undo_to(shelves, start);
    }
    return best_count;
}

struct size shelves_fill(struct shelves *shelves, int page, struct size bin, int least_percent)
{
    if (shelves->transpose)
        bin = turned(bin);
    struct size used = { 0, 0 };
    for (;;) {
        struct rect room = { 0, used.height, bin.width, bin.height - used.height };
        size_t count = plan_shelf(shelves, room, used.height ? least_percent : 0);
        if (count == 0)
            return shelves->transpose ? turned(used) : used;
        for (size_t i = 0; i < count; i++) {
            struct move move = shelves->best_shelf[i];
            struct size size = shelves->stock.shapes[move.shape].size;
            move.page = page;
            put_down(shelves, move);
            used.width = MAX(used.width, move.x + size.width);
            used.height = MAX(used.height, move.y + size.height);
        }
    }
}

void shelves_write(const struct shelves *shelves, struct pack_item *items)
{
    for (size_t i = 0; i < shelves->move_count; i++) {
        struct move move = shelves->moves[i];
        struct size size = shelves->stock.shapes[move.shape].size;
        bool swap = shelves->transpose;
        items[move.item].place =
            (struct place){ move.page, swap ? move.y : move.x, swap ? move.x : move.y,
                            !size_equal(swap ? turned(size) : size, items[move.item].size) };
    }
}

void shelves_clear(struct shelves *shelves)
{
    undo_to(shelves, 0);
}
