#include "lossy/cells.h"

#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"

enum { SLOT_BITS = 16, SLOT_COUNT = 1 << SLOT_BITS };
enum { CELLS_MAX = 1 << 14 };

struct counter {
    const struct original *original;
    const struct slopes *slopes;
    struct cells *cells;
    uint8_t *is_counted; /* For each pixel. */
    struct buffer uses;
    size_t group_start;
    int dropped_bits;
    uint32_t key_mask;
    uint16_t slots[SLOT_COUNT]; /* A cell's number from 1, or 0. */
};

static struct use *uses_of(const struct counter *counter)
{
    return (void *)counter->uses.data;
}

static size_t use_count(const struct counter *counter)
{
    return counter->uses.size / sizeof(struct use);
}

static inline uint32_t key_of(const struct counter *counter, const uint8_t *colour)
{
    uint32_t key =
        (uint32_t)colour[0] | colour[1] << 8 | colour[2] << 16 | (uint32_t)colour[3] << 24;
    if (colour[3] == 255)
        return (key & counter->key_mask) | 0xff000000;
    if (!counter->dropped_bits)
        return key;
    if (!counter->original->is_premultiplied) {
        uint32_t red_and_blue = (key & 0xff00ff) * colour[3] >> 8 & 0xff00ff;
        key = (key & 0xff000000) | red_and_blue | (colour[1] * colour[3] & 0xff00);
    }
    return key & counter->key_mask; /* Whose alpha is then never 255. */
}

static inline uint16_t *slot_of(struct counter *counter, uint32_t key)
{
    uint32_t slot = key * 0x9e3779b1U >> (32 - SLOT_BITS);
    while (counter->slots[slot] && counter->cells->items[counter->slots[slot] - 1].key != key)
        slot = (slot + 1) % SLOT_COUNT;
    return &counter->slots[slot];
}

static void merge(struct cell *into, const struct cell *cell)
{
    into->squares += cell_error(cell, into->origin) * (float)cell->pixels;
    into->offsets += (cell_mean(cell) - into->origin) * (float)cell->pixels;
    into->pixels += cell->pixels;
    into->sloped_pixels += cell->sloped_pixels;
}

/* Drops two more bits from the keys: from alpha and blue, or from green and red. */
static void coarsen(struct counter *counter)
{
    struct cells *cells = counter->cells;
    uint32_t lowest_bits = counter->dropped_bits % 4 ? 0x00000101 : 0x01010000;
    counter->key_mask &= ~(lowest_bits << counter->dropped_bits / 4);
    counter->dropped_bits += 2;
    memset(counter->slots, 0, sizeof counter->slots);

    uint16_t *renumbered = xcalloc(cells->count, sizeof *renumbered);
    int count = 0;
    for (int i = 0; i < cells->count; i++) {
        struct cell cell = cells->items[i];
        cell.key = key_of(counter, cell.colour);
        uint16_t *slot = slot_of(counter, cell.key);
        if (*slot) {
            merge(&cells->items[*slot - 1], &cell);
        } else {
            cells->items[count] = cell;
            *slot = ++count;
        }
        renumbered[i] = *slot - 1;
    }
    cells->count = count;
    struct use *uses = uses_of(counter);
    for (size_t i = 0; i < use_count(counter); i++)
        uses[i].cell = renumbered[uses[i].cell];
    free(renumbered);
}

/* There is room for another use. */
static inline void add_run(struct counter *counter, const uint8_t *colour, int length,
                           bool is_sloped)
{
    struct cells *cells = counter->cells;
    while (cells->count == CELLS_MAX)
        coarsen(counter);
    uint32_t key = key_of(counter, colour);
    uint16_t *slot = slot_of(counter, key);
    float4 point = point_of(colour, counter->original->is_premultiplied);
    if (!*slot) {
        cells->items[cells->count] = (struct cell){ .key = key, .origin = point };
        memcpy(cells->items[cells->count].colour, colour, 4);
        *slot = ++cells->count;
    }
    struct cell *cell = &cells->items[*slot - 1];
    if (!cell->pixels || cell->last_use < counter->group_start) {
        cell->last_use = use_count(counter);
        uses_of(counter)[cell->last_use] = (struct use){ *slot - 1, 0 };
        counter->uses.size += sizeof(struct use);
    }
    uses_of(counter)[cell->last_use].pixels += length;
    float4 offset = point - cell->origin;
    cell->pixels += length;
    cell->sloped_pixels += is_sloped * length;
    cell->offsets += offset * (float)length;
    cell->squares += point_dot(offset, offset) * (float)length;
}

static void count_span(struct counter *counter, int y, int start, int end)
{
    const uint8_t *row = image_at(counter->original->image, 0, y);
    const uint8_t *steps = slopes_at(counter->slopes, y);
    for (size_t x = start, next = x + 1; x < (size_t)end; x = next++) {
        const uint8_t *colour = row + 4 * x;
        while (next < (size_t)end && pixel_load(row + 4 * next) == pixel_load(colour))
            next++;
        if (colour[3])
            add_run(counter, colour, (int)(next - x), steps[(x + next) / 2 / SLOPE_BLOCK]);
        else
            counter->cells->has_clear = true;
    }
}

static bool count_group(struct counter *counter, struct rect rect, struct error *err)
{
    counter->group_start = use_count(counter);
    int right = rect.x + rect.width;
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        if (!buffer_reserve(&counter->uses, rect.width * sizeof(struct use), err))
            return false;
        uint8_t *marks = counter->is_counted + (size_t)y * counter->original->image->width;
        uint8_t *start = marks + rect.x;
        while ((start = memchr(start, false, marks + right - start))) {
            uint8_t *end = memchr(start, true, marks + right - start);
            end = end ? end : marks + right;
            count_span(counter, y, (int)(start - marks), (int)(end - marks));
            memset(start, true, end - start);
            start = end;
        }
    }
    return true;
}

bool cells_count(const struct original *original, const struct slopes *slopes, struct cells *cells,
                 struct error *err)
{
    struct rect page = { 0, 0, original->image->width, original->image->height };
    *cells = (struct cells){
        .items = xcalloc(CELLS_MAX, sizeof *cells->items),
        .starts = xcalloc(original->sprite_count + 2, sizeof *cells->starts),
        .group_count = original->sprite_count + 1,
    };
    struct counter *counter = xcalloc(1, sizeof *counter);
    counter->original = original;
    counter->slopes = slopes;
    counter->cells = cells;
    counter->key_mask = UINT32_MAX;
    counter->is_counted = calloc(page.height, page.width);
    bool ok = counter->is_counted;
    if (!ok)
        error_set(err, ENOMEM, "cannot count the colours of a page");
    for (size_t i = 0; ok && i < cells->group_count; i++) {
        ok = count_group(counter, i < original->sprite_count ? original->sprites[i] : page, err);
        cells->starts[i + 1] = use_count(counter);
    }
    cells->uses = uses_of(counter);
    cells->are_exact = !counter->dropped_bits;
    free(counter->is_counted);
    free(counter);
    if (!ok)
        cells_free(cells);
    return ok;
}

void cells_free(struct cells *cells)
{
    free(cells->items);
    free(cells->uses);
    free(cells->starts);
    *cells = (struct cells){ 0 };
}
