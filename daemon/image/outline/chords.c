#include "image/outline/chords.h"

#include <stdlib.h>

#include "base/memory.h"

enum {
    WHOLE = 1 << 16,
    /* Many points in a line, as on a comb, can give more than there is time for. */
    MAX_CHORDS = 1 << 15,
    MAX_RAYS = 1 << 11,
    MAX_JOINS = 1 << 16,
};

/* `swept[i]` is the sum that gives the loop's area, over its first i edges. */
static int64_t waste_between(struct loop loop, const int64_t *swept, int from, int to)
{
    int64_t along = swept[to] - swept[from] + (to < from ? swept[loop.count] : 0);
    return cross(loop.points[from], loop.points[to]) - along;
}

static bool leaves_outside(struct loop loop, int at, struct point to)
{
    return leaves_right(loop_point(loop, at + 1), loop.points[at], loop_point(loop, at - 1), to);
}

static int64_t room_along(int at, int step, int side)
{
    return !step ? INT64_MAX : divide_up((int64_t)(step > 0 ? side - at : at) * WHOLE, abs(step));
}

/* How far the line from `from` goes on past `to` before it leaves the image. */
static int64_t room_past(struct point from, struct point to, struct size size)
{
    int64_t across = room_along(to.x, to.x - from.x, size.width);
    int64_t down = room_along(to.y, to.y - from.y, size.height);
    return MIN(across, down);
}

/* A few edges of the contour and the box round them, which most lines miss. */
struct stretch {
    struct point before; /* Where the first edge starts. */
    const struct point *points, *end;
    struct point middle, size; /* The middle is doubled. */
};

/* Ends with one that has no points. */
static struct stretch *list_stretches(const struct polygon *contour)
{
    enum { EDGES = 10 };
    int most = polygon_point_count(contour) / EDGES + contour->loop_count;
    struct stretch *stretches = xcalloc(most + 1, sizeof *stretches), *stretch = stretches;
    for (int index = 0; index < contour->loop_count; index++) {
        struct loop loop = polygon_loop(contour, index);
        for (int i = 0; i < loop.count; i += EDGES, stretch++) {
            struct point low = stretch->before = loop_point(loop, i - 1), high = low;
            stretch->points = loop.points + i;
            stretch->end = loop.points + MIN(i + EDGES, loop.count);
            for (const struct point *point = stretch->points; point < stretch->end; point++) {
                low = (struct point){ MIN(low.x, point->x), MIN(low.y, point->y) };
                high = (struct point){ MAX(high.x, point->x), MAX(high.y, point->y) };
            }
            stretch->middle = (struct point){ low.x + high.x, low.y + high.y };
            stretch->size = point_minus(high, low);
        }
    }
    return stretches;
}

/* Shortens a chord's extensions to where an edge crosses its line, from its left to its right.
 * False if that is within the chord. */
static bool clip_at(struct chord *chord, struct point from, struct point along, struct point left,
                    struct point right)
{
    struct point edge = point_minus(right, left);
    int64_t at = cross(point_minus(left, from), edge), whole = cross(along, edge);
    if (at > 0 && at < whole)
        return false;
    int64_t *room = at <= 0 ? &chord->behind : &chord->ahead;
    int64_t distance = (at <= 0 ? -at : at - whole) * WHOLE;
    if (distance < *room * whole)
        *room = distance / whole;
    return true;
}

static bool clip(struct chord *chord, struct point from, struct point to,
                 const struct stretch *stretch)
{
    struct point along = point_minus(to, from), across = { abs(along.y), abs(along.x) };
    int64_t level = cross(along, from);
    for (; stretch->points; stretch++) {
        if (llabs(cross(along, stretch->middle) - 2 * level) > dot(across, stretch->size))
            continue;
        struct point last = stretch->before;
        bool was_left = cross(along, last) < level;
        for (const struct point *point = stretch->points; point < stretch->end; last = *point++) {
            if ((cross(along, *point) < level) == was_left)
                continue;
            if (!clip_at(chord, from, along, was_left ? last : *point, was_left ? *point : last))
                return false;
            was_left = !was_left;
        }
    }
    return true;
}

/* The loop's own edges are always taken, so that there is a way round. */
static void add_chord(struct chords *chords, const struct stretch *stretches, struct chord chord)
{
    struct point from = chords->loop.points[chord.from], to = chords->loop.points[chord.to];
    chord.behind = room_past(to, from, chords->size);
    chord.ahead = room_past(from, to, chords->size);
    bool is_clear = clip(&chord, from, to, stretches);
    if (!is_clear)
        chord.ahead = chord.behind = 0;
    if (is_clear || chord.to == wrap_index(chord.from + 1, chords->loop.count))
        ARRAY_PUSH(chords->chords, chords->count, chord);
}

static void add_chords_from(struct chords *chords, const struct stretch *stretches,
                            const int64_t *swept, int from)
{
    struct loop loop = chords->loop;
    struct point start = loop.points[from];
    add_chord(chords, stretches, (struct chord){ .from = from, .to = (from + 1) % loop.count });
    /* The point so far that hides the most. One that is behind it needs no closer look. */
    struct point horizon = loop_point(loop, from + 1);
    for (int i = 2; i < loop.count; i++) {
        int to = from + i - (from + i < loop.count ? 0 : loop.count);
        struct point end = loop.points[to];
        if (turn(start, horizon, end) > 0)
            continue;
        int64_t waste = waste_between(loop, swept, from, to);
        if (waste < 0 || waste >= WASTE_FORBIDDEN || point_equal(start, end) ||
            !leaves_outside(loop, from, end))
            continue;
        horizon = end;
        if (leaves_outside(loop, to, start))
            add_chord(chords, stretches, (struct chord){ .from = from, .to = to, .waste = waste });
    }
}

/* A chord's line past one of its ends. */
struct ray {
    int chord, index;
    struct point start, along;
    int64_t room;
    struct point low, high; /* The box round it. */
};

static struct ray ray_of(const struct chords *chords, int chord, int from, int to, int64_t room)
{
    struct point start = chords->loop.points[to];
    struct point along = point_minus(start, chords->loop.points[from]);
    struct point end = { start.x + along.x * room / WHOLE, start.y + along.y * room / WHOLE };
    return (struct ray){ chord,
                         to,
                         start,
                         along,
                         room,
                         { MIN(start.x, end.x) - 1, MIN(start.y, end.y) - 1 },
                         { MAX(start.x, end.x) + 1, MAX(start.y, end.y) + 1 } };
}

static void add_join(struct chords *chords, const int64_t *swept, const struct ray *on,
                     const struct ray *back)
{
    struct point gap = point_minus(back->start, on->start);
    int64_t whole = cross(on->along, back->along), sign = whole < 0 ? -1 : 1;
    int64_t ahead = sign * cross(gap, back->along), behind = sign * cross(gap, on->along);
    whole *= sign;
    if ((ahead | behind) < 0 || !whole || on->index == back->index ||
        ahead * WHOLE > on->room * whole || behind * WHOLE > back->room * whole)
        return;
    int64_t waste =
        waste_between(chords->loop, swept, on->index, back->index) - sign * ahead * behind / whole;
    if (waste >= 0 && waste < WASTE_FORBIDDEN)
        ARRAY_PUSH(chords->joins, chords->join_count, (struct join){ on->chord, waste });
}

static bool add_joins(struct chords *chords, const int64_t *swept)
{
    struct ray *rays = xcalloc(chords->count, sizeof *rays), *end = rays;
    for (int i = 0; i < chords->count; i++) {
        const struct chord *chord = &chords->chords[i];
        if (chord->ahead)
            *end++ = ray_of(chords, i, chord->from, chord->to, chord->ahead);
    }
    bool ok = end - rays <= MAX_RAYS;
    for (int i = 0; ok && i < chords->count; i++) {
        struct chord *chord = &chords->chords[i];
        struct ray back = ray_of(chords, i, chord->to, chord->from, chord->behind);
        chord->first_join = chords->join_count;
        for (const struct ray *on = rays; back.room && on < end; on++)
            if (((on->high.x - back.low.x) | (back.high.x - on->low.x) | (on->high.y - back.low.y) |
                 (back.high.y - on->low.y)) >= 0)
                add_join(chords, swept, on, &back);
        chord->last_join = chords->join_count;
        ok = chords->join_count <= MAX_JOINS;
    }
    free(rays);
    return ok;
}

bool chords_find(struct chords *chords, const struct polygon *contour, int index, struct size size)
{
    struct loop loop = polygon_loop(contour, index);
    *chords = (struct chords){ .loop = loop, .size = size };
    int64_t *swept = xcalloc(loop.count + 1, sizeof *swept);
    for (int i = 0; i < loop.count; i++)
        swept[i + 1] = swept[i] + cross(loop.points[i], loop_point(loop, i + 1));
    struct stretch *stretches = list_stretches(contour);
    for (int i = 0; i < loop.count && chords->count <= MAX_CHORDS; i++)
        add_chords_from(chords, stretches, swept, i);
    bool ok = chords->count <= MAX_CHORDS && add_joins(chords, swept);
    free(stretches);
    free(swept);
    return ok;
}

void chords_free(struct chords *chords)
{
    free(chords->chords);
    free(chords->joins);
}

struct point chords_meet(const struct chords *chords, int earlier, int later)
{
    const struct point *points = chords->loop.points;
    const struct chord *a = &chords->chords[earlier], *b = &chords->chords[later];
    struct point start = points[a->to];
    if (a->to == b->from)
        return start;
    struct point along = point_minus(start, points[a->from]);
    struct point other = point_minus(points[b->to], points[b->from]);
    int64_t whole = llabs(cross(along, other));
    int64_t ahead = llabs(cross(point_minus(points[b->from], start), other));
    int64_t x = start.x + divide_down(2 * ahead * along.x + whole, 2 * whole);
    int64_t y = start.y + divide_down(2 * ahead * along.y + whole, 2 * whole);
    return (struct point){ MAX(0, MIN(x, chords->size.width)),
                           MAX(0, MIN(y, chords->size.height)) };
}
