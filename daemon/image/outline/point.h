/* Exact geometry on the corners of pixels, y down. */
#ifndef IMAGE_OUTLINE_POINT_H
#define IMAGE_OUTLINE_POINT_H
#include "base/geometry.h"

struct point {
    int x, y;
};

static inline struct point point_minus(struct point a, struct point b)
{
    return (struct point){ a.x - b.x, a.y - b.y };
}

static inline bool point_equal(struct point a, struct point b)
{
    return a.x == b.x && a.y == b.y;
}

static inline int64_t cross(struct point a, struct point b)
{
    return (int64_t)a.x * b.y - (int64_t)a.y * b.x;
}

static inline int64_t dot(struct point a, struct point b)
{
    return (int64_t)a.x * b.x + (int64_t)a.y * b.y;
}

static inline int64_t distance_squared(struct point a, struct point b)
{
    return dot(point_minus(a, b), point_minus(a, b));
}

/* Twice the triangle's area: positive if it runs clockwise, so that c is to the right of ab. */
static inline int64_t turn(struct point a, struct point b, struct point c)
{
    return cross(point_minus(b, a), point_minus(c, a));
}

/* Whether a step from `at` towards `to` goes to the right of a path through `at`, or along it. */
static inline bool leaves_right(struct point before, struct point at, struct point after,
                                struct point to)
{
    bool of_first = turn(before, at, to) >= 0, of_second = turn(at, after, to) >= 0;
    return turn(before, at, after) > 0 ? of_first && of_second : of_first || of_second;
}

/* For a positive divisor. */
static inline int64_t divide_down(int64_t number, int64_t divisor)
{
    return number / divisor - (number % divisor < 0);
}

static inline int64_t divide_up(int64_t number, int64_t divisor)
{
    return -divide_down(-number, divisor);
}

#endif
