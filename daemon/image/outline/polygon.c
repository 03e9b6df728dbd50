#include "image/outline/polygon.h"

#include <string.h>

static int loop_of(const struct polygon *polygon, int point)
{
    int loop = 0;
    while (polygon->starts[loop + 1] <= point)
        loop++;
    return loop;
}

int polygon_next(const struct polygon *polygon, int point)
{
    const int *start = polygon->starts + loop_of(polygon, point);
    return point + 1 < start[1] ? point + 1 : start[0];
}

int polygon_previous(const struct polygon *polygon, int point)
{
    const int *start = polygon->starts + loop_of(polygon, point);
    return (point > start[0] ? point : start[1]) - 1;
}

int64_t loop_area(struct loop loop)
{
    int64_t area = 0;
    for (int i = 0; i < loop.count; i++)
        area += cross(loop.points[i], loop_point(loop, i + 1));
    return area;
}

int64_t polygon_area(const struct polygon *polygon)
{
    int64_t area = 0;
    for (int i = 0; i < polygon->loop_count; i++)
        area += loop_area(polygon_loop(polygon, i));
    return area;
}

static int winding_number(struct loop loop, struct point point)
{
    int winding = 0;
    for (int i = 0; i < loop.count; i++) {
        struct point from = loop.points[i], to = loop_point(loop, i + 1);
        if (from.y <= point.y && to.y > point.y)
            winding += turn(from, to, point) > 0;
        else if (from.y > point.y && to.y <= point.y)
            winding -= turn(from, to, point) < 0;
    }
    return winding;
}

static bool is_misplaced(const struct polygon *polygon, int index)
{
    struct loop loop = polygon_loop(polygon, index);
    int winding = 0;
    for (int i = 0; i < polygon->loop_count; i++)
        if (i != index)
            winding += winding_number(polygon_loop(polygon, i), loop.points[0]);
    return loop_area(loop) < 0 ? winding < 1 : winding > 0;
}

static void drop_loop(struct polygon *polygon, int index)
{
    int *starts = polygon->starts, count = starts[index + 1] - starts[index];
    memmove(polygon->points + starts[index], polygon->points + starts[index + 1],
            (polygon_point_count(polygon) - starts[index + 1]) * sizeof *polygon->points);
    polygon->loop_count--;
    for (int i = index; i <= polygon->loop_count; i++)
        starts[i] = starts[i + 1] - count;
}

bool polygon_drop_misplaced(struct polygon *polygon)
{
    int count = polygon->loop_count;
    for (int i = count - 1; i >= 0; i--)
        if (is_misplaced(polygon, i))
            drop_loop(polygon, i);
    return polygon->loop_count < count;
}

/* Whether a point that is not one of a segment's ends lies on it. */
static bool touches(const struct point *points, int point, int from, int to)
{
    struct point back = point_minus(points[from], points[point]);
    struct point on = point_minus(points[to], points[point]);
    return point != from && point != to && cross(back, on) == 0 && dot(back, on) <= 0;
}

static inline bool segments_cross(const struct point *p, int a, int b, int c, int d)
{
    int64_t sides = turn(p[a], p[b], p[c]) * turn(p[a], p[b], p[d]);
    if (sides > 0)
        return false;
    if (sides < 0 && turn(p[c], p[d], p[a]) * turn(p[c], p[d], p[b]) < 0)
        return true;
    return touches(p, a, c, d) || touches(p, b, c, d) || touches(p, c, a, b) || touches(p, d, a, b);
}

bool polygon_segments_cross(const struct polygon *polygon, int a, int b, int c, int d)
{
    return segments_cross(polygon->points, a, b, c, d);
}

int polygon_find_crossing(const struct polygon *polygon, int from, int to)
{
    for (int loop = 0; loop < polygon->loop_count; loop++) {
        int start = polygon->starts[loop], end = polygon->starts[loop + 1];
        for (int edge = end - 1, next = start; next < end; edge = next++)
            if (segments_cross(polygon->points, from, to, edge, next))
                return edge;
    }
    return -1;
}

static bool is_on_border(const struct bitmap *bitmap, struct point a, struct point b)
{
    return (a.x == b.x && (a.x == 0 || a.x == bitmap->width)) ||
           (a.y == b.y && (a.y == 0 || a.y == bitmap->height));
}

/* The set pixels whose centres are left of an edge that runs down. */
static int64_t count_left(const struct bitmap *bitmap, struct point top, struct point bottom)
{
    int64_t count = 0;
    struct point along = point_minus(bottom, top);
    for (int y = 0; y < along.y; y++) {
        int64_t x = divide_down((int64_t)along.x * (2 * y + 1) + along.y, 2 * along.y);
        count += bitmap_count_row(bitmap, top.y + y, top.x + (int)x);
    }
    return count;
}

/* If no pixel reaches an edge, each is wholly inside or outside, and it is enough to count. */
bool polygon_covers(const struct polygon *polygon, const struct bitmap *bitmap)
{
    int64_t inside = 0;
    for (int i = 0; i < polygon_point_count(polygon); i++) {
        struct point from = polygon->points[i], to = polygon->points[polygon_next(polygon, i)], hit;
        if (!is_on_border(bitmap, from, to) &&
            bitmap_reaches(bitmap, (struct point[]){ from, to, to }, &hit))
            return false;
        inside += count_left(bitmap, from, to) - count_left(bitmap, to, from);
    }
    return inside == bitmap_count(bitmap);
}
