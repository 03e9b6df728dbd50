/* Sizes and rectangles in whole pixels, y down. */
#ifndef BASE_GEOMETRY_H
#define BASE_GEOMETRY_H
#include <stdbool.h>
#include <stdint.h>
#include <sys/param.h> /* MIN, MAX */

struct size {
    int width, height;
};

struct rect {
    int x, y, width, height;
};

static inline int round_up(int number, int step)
{
    return (number + step - 1) / step * step;
}

/* For an index at most one step outside. */
static inline int wrap_index(int index, int count)
{
    return index < 0 ? count - 1 : index == count ? 0 : index;
}

static inline int64_t size_area(struct size size)
{
    return (int64_t)size.width * size.height;
}

static inline bool size_equal(struct size a, struct size b)
{
    return a.width == b.width && a.height == b.height;
}

static inline bool rect_is_empty(struct rect rect)
{
    return rect.width <= 0 || rect.height <= 0;
}

static inline bool rect_contains(struct rect outer, struct rect inner)
{
    return inner.x >= outer.x && inner.x + inner.width <= outer.x + outer.width &&
           inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height;
}

static inline struct rect rect_grow(struct rect rect, int margin)
{
    return (struct rect){ rect.x - margin, rect.y - margin, rect.width + 2 * margin,
                          rect.height + 2 * margin };
}

/* Empty if they do not overlap. */
static inline struct rect rect_intersect(struct rect a, struct rect b)
{
    int x = MAX(a.x, b.x);
    int y = MAX(a.y, b.y);
    return (struct rect){ x, y, MIN(a.x + a.width, b.x + b.width) - x,
                          MIN(a.y + a.height, b.y + b.height) - y };
}

/* The smallest that holds both. One that is empty counts for nothing. */
static inline struct rect rect_around(struct rect a, struct rect b)
{
    if (rect_is_empty(b))
        return a;
    if (rect_is_empty(a))
        return b;
    int x = MIN(a.x, b.x), y = MIN(a.y, b.y);
    return (struct rect){ x, y, MAX(a.x + a.width, b.x + b.width) - x,
                          MAX(a.y + a.height, b.y + b.height) - y };
}

#endif
