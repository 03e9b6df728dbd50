#include "image/outline/tighten.h"

#include <stdlib.h>

#include "base/memory.h"
#include "image/outline.h"

enum { MAX_PASSES = 12, MAX_REPEATS = 8, BLOCKERS = 4 };

struct vertex {
    int previous, next;
    bool is_settled; /* No move of the edge that starts here helped, and none near it has moved. */
    /* Pixels that stopped that edge lately. They stop most moves, and spare a look at the rest. */
    struct point blockers[BLOCKERS];
    unsigned blocker_count;
};

struct tightening {
    struct polygon *polygon;
    const struct bitmap *needed;
    struct vertex vertices[OUTLINE_MAX_VERTICES];
};

/* A triangle that a move uncovers, beside an edge. */
struct loss {
    struct point corners[3];
    struct vertex *edge;
};

/* Moves a vertex, and adds what its two edges give up. */
static struct loss *move_vertex(struct tightening *t, int index, struct point to, struct loss *loss)
{
    struct vertex *vertex = &t->vertices[index];
    struct point *points = t->polygon->points, from = points[index];
    if (turn(points[vertex->previous], from, to) > 0)
        *loss++ =
            (struct loss){ { points[vertex->previous], from, to }, &t->vertices[vertex->previous] };
    if (turn(from, points[vertex->next], to) > 0)
        *loss++ = (struct loss){ { from, points[vertex->next], to }, vertex };
    points[index] = to;
    return loss;
}

static bool are_unneeded(const struct tightening *t, const struct loss *losses,
                         const struct loss *end)
{
    for (const struct loss *loss = losses; loss < end; loss++)
        for (unsigned i = 0; i < MIN(loss->edge->blocker_count, BLOCKERS); i++)
            if (pixel_reaches(loss->edge->blockers[i], loss->corners))
                return false;
    for (const struct loss *loss = losses; loss < end; loss++) {
        struct point pixel;
        if (bitmap_reaches(t->needed, loss->corners, &pixel)) {
            loss->edge->blockers[loss->edge->blocker_count++ % BLOCKERS] = pixel;
            return false;
        }
    }
    return true;
}

static bool is_inside(const struct bitmap *bitmap, struct point point)
{
    return point.x >= 0 && point.x <= bitmap->width && point.y >= 0 && point.y <= bitmap->height;
}

/* Moves the ends of an edge, if that saves area and does no harm. */
static bool try_move(struct tightening *t, int a, struct point new_a, struct point new_b)
{
    struct point *points = t->polygon->points;
    int before = t->vertices[a].previous, b = t->vertices[a].next, after = t->vertices[b].next;
    struct point old_a = points[a], old_b = points[b];
    int64_t old_area =
        turn(points[before], old_a, old_b) + turn(points[before], old_b, points[after]);
    int64_t new_area =
        turn(points[before], new_a, new_b) + turn(points[before], new_b, points[after]);
    if (new_area >= old_area || !is_inside(t->needed, new_a) || !is_inside(t->needed, new_b))
        return false;

    /* The end that goes outwards goes first, so that nothing is given up only to be taken back. */
    struct loss losses[4], *end = losses;
    if (turn(old_a, old_b, new_a) <= 0)
        end = move_vertex(t, b, new_b, move_vertex(t, a, new_a, end));
    else
        end = move_vertex(t, a, new_a, move_vertex(t, b, new_b, end));
    if (are_unneeded(t, losses, end) && polygon_find_crossing(t->polygon, before, a) < 0 &&
        polygon_find_crossing(t->polygon, a, b) < 0 &&
        polygon_find_crossing(t->polygon, b, after) < 0)
        return true;
    points[a] = old_a;
    points[b] = old_b;
    return false;
}

/* A point `distance` further along the line from `from` through `to`, across or down, whichever is
 * more. It is rounded to the line's left if `side` is 1, and to its right if -1. */
static struct point slide(struct point from, struct point to, int distance, int side)
{
    struct point along = point_minus(to, from);
    int length = MAX(abs(along.x), abs(along.y));
    int x = distance * along.x, y = distance * along.y;
    return (struct point){
        to.x + (side * along.y > 0 ? divide_up(x, length) : divide_down(x, length)),
        to.y + (side * along.x < 0 ? divide_up(y, length) : divide_down(y, length)),
    };
}

/* Slides an edge's ends along the edges beside it, which shifts or tilts it alone. */
static bool try_slides(struct tightening *t, int a, int distance)
{
    static const struct {
        int a, b;
    } ways[] = { { 1, 1 },  { -1, -1 }, { 1, 0 },  { -1, 0 }, { 0, 1 },  { 0, -1 },
                 { 1, -1 }, { -1, 1 },  { 2, -1 }, { -2, 1 }, { 1, -2 }, { -1, 2 },
                 { 2, 1 },  { -2, -1 }, { 1, 2 },  { -1, -2 } };
    const struct point *points = t->polygon->points;
    int b = t->vertices[a].next;
    struct point as[5], bs[5];
    for (int i = 0; i < 5; i++) {
        as[i] = slide(points[t->vertices[a].previous], points[a], (i - 2) * distance, 1);
        bs[i] = slide(points[t->vertices[b].next], points[b], (i - 2) * distance, -1);
    }
    for (size_t i = 0; i < ARRAY_LEN(ways); i++)
        if (try_move(t, a, as[ways[i].a + 2], bs[ways[i].b + 2]))
            return true;
    return false;
}

static bool try_nudges(struct tightening *t, int a)
{
    static const struct point steps[] = { { 0, 0 }, { 1, 0 },  { -1, 0 }, { 0, 1 },  { 0, -1 },
                                          { 1, 1 }, { -1, 1 }, { 1, -1 }, { -1, -1 } };
    struct point from = t->polygon->points[a], to = t->polygon->points[t->vertices[a].next];
    for (size_t i = 0; i < ARRAY_LEN(steps); i++)
        for (size_t j = 0; j < ARRAY_LEN(steps); j++)
            if (try_move(t, a, point_minus(from, steps[i]), point_minus(to, steps[j])))
                return true;
    return false;
}

static bool tighten_edge(struct tightening *t, int edge)
{
    const struct point *points = t->polygon->points;
    struct point along = point_minus(points[t->vertices[edge].next], points[edge]);
    bool has_moved = false;
    for (int distance = MAX(abs(along.x), abs(along.y)) / 6; distance > 1; distance /= 2)
        for (int i = 0; i < MAX_REPEATS && try_slides(t, edge, distance); i++)
            has_moved = true;
    for (int i = 0; i < MAX_REPEATS && try_nudges(t, edge); i++)
        has_moved = true;
    return has_moved;
}

void polygon_tighten(struct polygon *polygon, const struct bitmap *needed)
{
    struct tightening t = { .polygon = polygon, .needed = needed };
    int count = polygon_point_count(polygon);
    for (int i = 0; i < count; i++) {
        t.vertices[i].previous = polygon_previous(polygon, i);
        t.vertices[i].next = polygon_next(polygon, i);
    }
    for (int pass = 0; pass < MAX_PASSES; pass++)
        for (int i = 0; i < count; i++) {
            struct vertex *edge = &t.vertices[i];
            if (!edge->is_settled && tighten_edge(&t, i))
                t.vertices[edge->previous].is_settled = t.vertices[edge->next].is_settled = false;
            else
                edge->is_settled = true;
        }
}
