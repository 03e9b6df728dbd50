#include "atlas/stock.h"

#include <limits.h>
#include <stdlib.h>

#include "atlas/slot.h"
#include "base/memory.h"

struct stocked {
    struct size size;
    int group, item;
};

/* A run of slots of one size. */
struct kind {
    int next, end;
    int shape;
};

static int compare_sizes(struct size a, struct size b)
{
    return a.height != b.height ? b.height - a.height : b.width - a.width;
}

static int compare_slots(const void *first, const void *second)
{
    const struct stocked *a = first;
    const struct stocked *b = second;
    int order = compare_sizes(a->size, b->size);
    return order ? order : a->group != b->group ? a->group - b->group : a->item - b->item;
}

static int compare_shapes(const void *a, const void *b)
{
    return compare_sizes(((const struct shape *)a)->size, ((const struct shape *)b)->size);
}

static void set_width(struct stock *stock, int shape, int width)
{
    int *tree = stock->narrowest;
    for (int node = stock->leaves + shape; node && tree[node] != width; node /= 2) {
        tree[node] = width;
        width = MIN(width, tree[node ^ 1]);
    }
}

static void set_in_stock(struct stock *stock, int shape, bool in_stock)
{
    int twin = stock->shapes[shape].twin;
    set_width(stock, shape, in_stock ? stock->shapes[shape].size.width : INT_MAX);
    set_width(stock, twin, in_stock ? stock->shapes[twin].size.width : INT_MAX);
}

static void list_shapes(struct stock *stock, int count, bool rotate)
{
    int kind = -1;
    for (int i = 0; i < count; i++) {
        struct size size = stock->slots[i].size;
        if (i == 0 || !size_equal(size, stock->slots[i - 1].size)) {
            stock->kinds[++kind] = (struct kind){ i, i, NO_SHAPE };
            stock->shapes[stock->shape_count++] = (struct shape){ size, kind, 0 };
            if (rotate && size.width != size.height)
                stock->shapes[stock->shape_count++] = (struct shape){ turned(size), kind, 0 };
        }
        stock->kinds[kind].end++;
    }
    if (rotate)
        qsort(stock->shapes, (size_t)stock->shape_count, sizeof *stock->shapes, compare_shapes);

    for (int i = 0; i < stock->shape_count; i++) {
        int *first = &stock->kinds[stock->shapes[i].kind].shape;
        if (*first == NO_SHAPE)
            *first = i;
        stock->shapes[i].twin = *first;
        stock->shapes[*first].twin = i;
    }
}

void stock_init(struct stock *stock, const struct pack_item *items, size_t count, bool rotate,
                bool transpose)
{
    *stock = (struct stock){ .shapes = xcalloc(2 * count, sizeof *stock->shapes),
                             .slots = xcalloc(count, sizeof *stock->slots),
                             .kinds = xcalloc(count, sizeof *stock->kinds),
                             .leaves = 1 };
    for (size_t i = 0; i < count; i++) {
        struct size size = items[i].size;
        stock->area_left += size_area(size);
        bool turn = rotate ? size.width > size.height : transpose;
        stock->slots[i] = (struct stocked){ turn ? turned(size) : size, items[i].group, (int)i };
    }
    qsort(stock->slots, count, sizeof *stock->slots, compare_slots);
    list_shapes(stock, (int)count, rotate);

    while (stock->leaves < stock->shape_count)
        stock->leaves *= 2;
    stock->narrowest = xcalloc(2 * (size_t)stock->leaves, sizeof *stock->narrowest);
    for (int i = 0; i < 2 * stock->leaves; i++)
        stock->narrowest[i] = INT_MAX;
    for (int i = 0; i < stock->shape_count; i++)
        set_width(stock, i, stock->shapes[i].size.width);
}

void stock_free(struct stock *stock)
{
    free(stock->shapes);
    free(stock->slots);
    free(stock->kinds);
    free(stock->narrowest);
}

int stock_find(const struct stock *stock, int from, struct size gap)
{
    const int *tree = stock->narrowest;
    int count = stock->shape_count - from;
    if (count <= 0 || tree[1] > gap.width ||
        stock->shapes[stock->shape_count - 1].size.height > gap.height)
        return NO_SHAPE;
    if (stock->shapes[from].size.height > gap.height) {
        for (; count > 1; count -= count / 2)
            from += stock->shapes[from + count / 2].size.height > gap.height ? count / 2 : 0;
        from++;
    }

    /* Up and to the right until a subtree has one that is narrow enough, then down to its first. */
    int node = stock->leaves + from;
    while (tree[node] > gap.width) {
        node++;
        node >>= __builtin_ctz((unsigned)node);
        if (node == 1)
            return NO_SHAPE;
    }
    while (node < stock->leaves)
        node = 2 * node + (tree[2 * node] > gap.width);
    return node - stock->leaves;
}

int stock_take(struct stock *stock, int shape)
{
    struct kind *kind = &stock->kinds[stock->shapes[shape].kind];
    int item = stock->slots[kind->next++].item;
    if (kind->next == kind->end)
        set_in_stock(stock, shape, false);
    stock->area_left -= size_area(stock->shapes[shape].size);
    return item;
}

void stock_put_back(struct stock *stock, int shape)
{
    struct kind *kind = &stock->kinds[stock->shapes[shape].kind];
    if (kind->next-- == kind->end)
        set_in_stock(stock, shape, true);
    stock->area_left += size_area(stock->shapes[shape].size);
}
