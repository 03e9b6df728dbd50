/* Closed loops with the inside on their right: pieces run clockwise, and holes the other way. */
#ifndef IMAGE_OUTLINE_POLYGON_H
#define IMAGE_OUTLINE_POLYGON_H
#include "image/outline/bitmap.h"

enum { POLYGON_MAX_LOOPS = 128, POLYGON_MAX_POINTS = 4096 };

struct polygon {
    int loop_count;
    int starts[POLYGON_MAX_LOOPS + 1]; /* Of each loop's points, and then their end. */
    struct point points[POLYGON_MAX_POINTS];
};

struct loop {
    const struct point *points;
    int count;
};

static inline int polygon_point_count(const struct polygon *polygon)
{
    return polygon->starts[polygon->loop_count];
}

static inline struct loop polygon_loop(const struct polygon *polygon, int index)
{
    return (struct loop){ polygon->points + polygon->starts[index],
                          polygon->starts[index + 1] - polygon->starts[index] };
}

/* For an index at most one step outside. */
static inline struct point loop_point(struct loop loop, int index)
{
    return loop.points[wrap_index(index, loop.count)];
}

/* The index of the point after or before one in its loop. An edge has its first point's index. */
int polygon_next(const struct polygon *polygon, int point);
int polygon_previous(const struct polygon *polygon, int point);

/* Areas are doubled throughout, to be whole. A hole's is negative. */
int64_t loop_area(struct loop loop);
int64_t polygon_area(const struct polygon *polygon);

/* Drops pieces that lie inside the rest, and holes that lie outside it. True if there were any. */
bool polygon_drop_misplaced(struct polygon *polygon);

/* An edge that has more in common with the segment than the points at its ends, or -1. */
int polygon_find_crossing(const struct polygon *polygon, int from, int to);
/* Whether two segments, between points with these indices, have. */
bool polygon_segments_cross(const struct polygon *polygon, int a, int b, int c, int d);

/* Whether it holds the reach of each set pixel, as far as that is in the bitmap. No edges may cross
 * and no loop be misplaced. */
bool polygon_covers(const struct polygon *polygon, const struct bitmap *bitmap);

#endif
