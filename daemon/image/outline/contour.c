#include "image/outline/contour.h"

#include <stdlib.h>

/* Walks round from the top left corner of a bit, and marks in `seen` the bits whose tops it passes.
 * Bits that meet only at a corner are of one piece. */
static bool trace_loop(struct polygon *contour, const struct bitmap *bitmap, struct bitmap *seen,
                       struct point start, int64_t least_hole)
{
    /* Clockwise from the right. */
    static const struct point steps[] = { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } };
    static const struct point ahead_right[] = { { 0, 0 }, { -1, 0 }, { -1, -1 }, { 0, -1 } };
    int first = polygon_point_count(contour), end = first;
    unsigned heading = 0, last_heading = 3;
    struct point at = start;
    do {
        if (heading != last_heading) {
            if (end == POLYGON_MAX_POINTS)
                return false;
            contour->points[end++] = at;
        }
        if (heading == 0)
            bitmap_set(seen, at.x, at.y);
        at = (struct point){ at.x + steps[heading].x, at.y + steps[heading].y };
        last_heading = heading;
        struct point left = ahead_right[(heading + 3) % 4], right = ahead_right[heading];
        if (bitmap_get(bitmap, at.x + left.x, at.y + left.y))
            heading = (heading + 3) % 4;
        else if (!bitmap_get(bitmap, at.x + right.x, at.y + right.y))
            heading = (heading + 1) % 4;
    } while (heading != 0 || !point_equal(at, start));

    int64_t area = loop_area((struct loop){ contour->points + first, end - first });
    if (area < 0 && -area < least_hole)
        return true;
    if (contour->loop_count == POLYGON_MAX_LOOPS)
        return false;
    contour->starts[++contour->loop_count] = end;
    return true;
}

bool contour_trace(struct polygon *contour, const struct bitmap *bitmap, int64_t least_hole)
{
    struct bitmap seen;
    bool ok = bitmap_create(&seen, bitmap->width, bitmap->height);
    contour->loop_count = contour->starts[0] = 0;
    for (int y = 0; ok && y < bitmap->height; y++)
        for (int i = 0; ok && i <= bitmap->width / 64; i++) {
            uint64_t tops = bitmap_row(bitmap, y)[i] & ~(y ? bitmap_row(bitmap, y - 1)[i] : 0);
            while (ok && (tops &= ~bitmap_row(&seen, y)[i]))
                ok = trace_loop(contour, bitmap, &seen,
                                (struct point){ 64 * i + __builtin_ctzll(tops), y }, least_hole);
        }
    free(seen.words);
    if (ok)
        polygon_drop_misplaced(contour);
    return ok;
}

static bool can_fill(const struct polygon *contour, struct point a, struct point b, struct point c,
                     int64_t largest)
{
    /* Little fits in a dent this small, and the outline is checked in the end. */
    enum { SURELY_EMPTY = 32 };
    int64_t area = -turn(a, b, c);
    if (area < 0 || area > largest)
        return false;
    for (int i = 0; area > SURELY_EMPTY && i < polygon_point_count(contour); i++) {
        struct point p = contour->points[i];
        if (turn(a, b, p) < 0 && turn(b, c, p) < 0 && turn(c, a, p) <= 0)
            return false;
    }
    return true;
}

static void fill_once(struct polygon *contour, int64_t largest)
{
    struct point *points = contour->points;
    int starts[POLYGON_MAX_LOOPS + 1] = { 0 }, end = 0;
    for (int loop = 0; loop < contour->loop_count; loop++) {
        int first = end, stop = contour->starts[loop + 1];
        for (int i = contour->starts[loop]; i <= stop; i++) {
            struct point next = points[i < stop ? i : first];
            while (end - first >= 2 && end - first + stop - i > 3 &&
                   can_fill(contour, points[end - 2], points[end - 1], next, largest))
                end--;
            if (i < stop)
                points[end++] = next;
        }
        starts[loop + 1] = end;
    }
    for (int loop = 0; loop <= contour->loop_count; loop++)
        contour->starts[loop] = starts[loop];
}

void contour_fill_dents(struct polygon *contour, int64_t largest)
{
    for (int64_t area = 2; area < largest; area *= 3)
        fill_once(contour, area);
    fill_once(contour, largest);
}
