/* An outline is a round of chords. Dynamic programming finds each loop's best round of each length,
 * and then the best way to share the vertices between the loops. */
#include "image/outline/fit.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "image/outline.h"
#include "image/outline/chords.h"

enum {
    MAX_REPAIRS = 8,
    /* A vertex must save this much area, and this part of the whole. */
    LEAST_PRICE = 4,
    PRICE_DIVISOR = 8192,
    LANES = 4,
};

typedef int lanes __attribute__((vector_size(LANES * sizeof(int)), aligned(4), may_alias));

/* The tables hold the least waste from the end of `start`, by the number of chords taken. */
struct rounds {
    struct chords chords;
    int64_t area, price; /* Of the loop, and of a vertex. */
    int start, width;
    int *to_chord; /* A row for each, to its end. The start's is for the whole round. */
    int *to_point; /* A row for each point of the loop. */
    int length;    /* Of the round that is chosen. */
    int path[OUTLINE_MAX_VERTICES];
};

static int *chord_row(const struct rounds *rounds, int chord)
{
    return rounds->to_chord + (size_t)chord * rounds->width;
}

static int *point_row(const struct rounds *rounds, int point)
{
    return rounds->to_point + (size_t)point * rounds->width;
}

/* How many points of the loop lie between the start's end and this one. */
static int position_of(const struct rounds *rounds, int point)
{
    int position = point - rounds->chords.chords[rounds->start].to;
    return position < 0 ? position + rounds->chords.loop.count : position;
}

static inline void take_least(int *least, const int *wastes, int extra, int count)
{
    for (int i = 0; i < count; i += LANES) {
        lanes old = *(lanes *)(least + i), sum = *(const lanes *)(wastes + i) + extra;
        lanes change = sum - old;
        *(lanes *)(least + i) = old + (change & change >> 31);
    }
}

/* The row from which a join goes on, or NULL if it would pass the start. */
static const int *row_before(const struct rounds *rounds, const struct join *join,
                             const struct chord *later)
{
    const struct chord *earlier = &rounds->chords.chords[join->earlier];
    if (join->earlier == rounds->start)
        return point_row(rounds, earlier->to);
    int end = position_of(rounds, earlier->to);
    bool is_before =
        position_of(rounds, earlier->from) < end && end < position_of(rounds, later->from);
    return is_before ? chord_row(rounds, join->earlier) : NULL;
}

static void forbid_all(int *wastes, int count)
{
    for (int i = 0; i < count; i += LANES)
        *(lanes *)(wastes + i) = (lanes){ 0 } + WASTE_FORBIDDEN;
}

static void reach_chord(struct rounds *rounds, int index)
{
    const struct chord *chord = &rounds->chords.chords[index];
    int *row = chord_row(rounds, index), count = rounds->width - LANES;
    forbid_all(row, rounds->width);
    take_least(row + 1, point_row(rounds, chord->from), chord->waste, count);
    for (int i = chord->first_join; i < chord->last_join; i++) {
        const struct join *join = &rounds->chords.joins[i];
        const int *before = row_before(rounds, join, chord);
        if (before)
            take_least(row + 1, before, MIN(join->waste + chord->waste, WASTE_FORBIDDEN), count);
    }
}

static void search(struct rounds *rounds)
{
    const struct chord *chords = rounds->chords.chords, *start = &chords[rounds->start];
    int count = rounds->chords.count, first = 0;
    forbid_all(rounds->to_point, rounds->chords.loop.count * rounds->width);
    point_row(rounds, start->to)[0] = 0;
    while (chords[first].from != start->to)
        first++;
    for (int i = first; chords[i].from != start->from; i = wrap_index(i + 1, count))
        if (position_of(rounds, chords[i].from) < position_of(rounds, chords[i].to)) {
            reach_chord(rounds, i);
            take_least(point_row(rounds, chords[i].to), chord_row(rounds, i), 0, rounds->width);
        }
    reach_chord(rounds, rounds->start);
}

/* The chord before this one, on the best path that gets to its end with `length` chords. */
static int chord_before(const struct rounds *rounds, int index, int length)
{
    const struct chord *chords = rounds->chords.chords, *chord = &chords[index];
    int waste = chord_row(rounds, index)[length] - chord->waste;
    for (int i = chord->first_join; i < chord->last_join; i++) {
        const struct join *join = &rounds->chords.joins[i];
        const int *before = row_before(rounds, join, chord);
        if (before && before[length - 1] + join->waste == waste)
            return join->earlier;
    }
    for (int i = 0;; i++) {
        assert(i < rounds->chords.count);
        if (chords[i].to == chord->from && chord_row(rounds, i)[length - 1] == waste &&
            position_of(rounds, chords[i].from) < position_of(rounds, chord->from))
            return i;
    }
}

static void trace_path(struct rounds *rounds, int length)
{
    rounds->path[length - 1] = rounds->start;
    for (int i = length - 1; i > 0; i--)
        rounds->path[i - 1] = chord_before(rounds, rounds->path[i], i + 1);
}

/* Only a hole can do without vertices. */
static int64_t waste_of(const struct rounds *rounds, int length)
{
    if (length >= OUTLINE_MIN_VERTICES)
        return chord_row(rounds, rounds->start)[length] + rounds->price * length;
    return !length && rounds->area <= 0 ? -rounds->area : WASTE_FORBIDDEN;
}

/* Sets each loop's length. */
static bool share_vertices(struct rounds *loops, int count, int max_vertices)
{
    uint8_t lengths[POLYGON_MAX_LOOPS][OUTLINE_MAX_VERTICES + 1] = { 0 };
    int64_t least[OUTLINE_MAX_VERTICES + 1] = { 0 };
    for (int i = 0; i < count; i++)
        for (int total = max_vertices; total >= 0; total--) {
            least[total] += waste_of(&loops[i], 0);
            for (int length = OUTLINE_MIN_VERTICES; length <= total; length++) {
                int64_t waste = least[total - length] + waste_of(&loops[i], length);
                if (waste < least[total]) {
                    least[total] = waste;
                    lengths[i][total] = length;
                }
            }
        }
    for (int i = count - 1, left = max_vertices; i >= 0; i--)
        left -= loops[i].length = lengths[i][left];
    return least[max_vertices] < WASTE_FORBIDDEN;
}

/* To the far side of the last round, where the old start had the least say. A hole that was left
 * out may have been so only for its start. */
static void move_start(struct rounds *rounds)
{
    int length = rounds->length ? rounds->length : 4;
    if (waste_of(rounds, length) >= WASTE_FORBIDDEN)
        return;
    trace_path(rounds, length);
    rounds->start = rounds->path[(length - 1) / 2];
}

/* A search needs a chord that is in the round, so a first one is made to find a good one. */
static bool choose_rounds(struct rounds *loops, int count, int max_vertices)
{
    for (int i = 0; i < count; i++) {
        loops[i].start = 0;
        search(&loops[i]);
    }
    if (!share_vertices(loops, count, max_vertices))
        return false;
    for (int i = 0; i < count; i++) {
        move_start(&loops[i]);
        search(&loops[i]);
    }
    return share_vertices(loops, count, max_vertices);
}

/* Where a vertex of the fitted polygon came from: it starts the edge along `chord`. */
struct origin {
    struct rounds *rounds;
    int earlier, chord;
};

static void assemble(struct polygon *fitted, struct origin *origins, struct rounds *loops,
                     int count)
{
    int end = fitted->loop_count = fitted->starts[0] = 0;
    for (struct rounds *rounds = loops; rounds < loops + count; rounds++) {
        if (!rounds->length)
            continue;
        trace_path(rounds, rounds->length);
        for (int i = 0; i < rounds->length; i++, end++) {
            int earlier = rounds->path[wrap_index(i - 1, rounds->length)];
            origins[end] = (struct origin){ rounds, earlier, rounds->path[i] };
            fitted->points[end] = chords_meet(&rounds->chords, earlier, rounds->path[i]);
        }
        fitted->starts[++fitted->loop_count] = end;
    }
}

/* The square of how far a vertex stands out from the nearer of its chords. */
static int64_t overhang(struct origin origin, struct point vertex)
{
    const struct chords *chords = &origin.rounds->chords;
    return MIN(distance_squared(vertex, chords->loop.points[chords->chords[origin.earlier].to]),
               distance_squared(vertex, chords->loop.points[chords->chords[origin.chord].from]));
}

/* Those near it go too, or the next search would find nearly the same. */
static void forbid_vertex(struct origin origin, struct point vertex)
{
    struct chords *chords = &origin.rounds->chords;
    int64_t radius = overhang(origin, vertex) / 4;
    if (chords->chords[origin.earlier].to == chords->chords[origin.chord].from)
        chords->chords[origin.chord].waste = WASTE_FORBIDDEN;
    for (int later = 0; later < chords->count; later++)
        for (int i = chords->chords[later].first_join; i < chords->chords[later].last_join; i++) {
            struct join *join = &chords->joins[i];
            if (distance_squared(vertex, chords_meet(chords, join->earlier, later)) <= radius)
                join->waste = WASTE_FORBIDDEN;
        }
}

/* Each edge is clear of the contour, but two may want the same free space. True if any did. */
static bool forbid_crossings(const struct polygon *fitted, const struct origin *origins)
{
    bool any = false;
    for (int edge = 0; edge < polygon_point_count(fitted); edge++) {
        int next = polygon_next(fitted, edge), other = polygon_find_crossing(fitted, edge, next);
        if (other < edge)
            continue;
        int ends[] = { edge, next, other, polygon_next(fitted, other) }, culprit = edge;
        int64_t nearest = INT64_MAX;
        for (int i = 0; i < 4; i++) {
            /* Of those that stand out, the one that is the least way across the other edge. */
            const struct point *points = fitted->points, vertex = points[ends[i]];
            struct point from = points[ends[i < 2 ? 2 : 0]], to = points[ends[i < 2 ? 3 : 1]];
            int64_t area = turn(from, to, vertex);
            int64_t distance = area * area / (distance_squared(from, to) + 1);
            if (distance < nearest && overhang(origins[ends[i]], vertex)) {
                nearest = distance;
                culprit = ends[i];
            }
        }
        forbid_vertex(origins[culprit], fitted->points[culprit]);
        any = true;
    }
    return any;
}

bool polygon_fit(struct polygon *fitted, const struct polygon *contour, struct size size,
                 int max_vertices)
{
    int count = contour->loop_count, width = round_up(max_vertices, LANES) + LANES;
    int64_t price = MAX(LEAST_PRICE, polygon_area(contour) / PRICE_DIVISOR);
    struct rounds *loops = xcalloc(count, sizeof *loops);
    bool has_chords = true;
    for (int i = 0; has_chords && i < count; i++) {
        has_chords = chords_find(&loops[i].chords, contour, i, size);
        loops[i].area = loop_area(loops[i].chords.loop);
        loops[i].price = price;
        loops[i].width = width;
        loops[i].to_chord = xcalloc(loops[i].chords.count, width * sizeof(int));
        loops[i].to_point = xcalloc(loops[i].chords.loop.count, width * sizeof(int));
    }
    bool is_found = false;
    for (int repairs = 0; has_chords && !is_found && repairs <= MAX_REPAIRS; repairs++) {
        struct origin origins[OUTLINE_MAX_VERTICES];
        if (!choose_rounds(loops, count, max_vertices))
            break;
        assemble(fitted, origins, loops, count);
        is_found = !forbid_crossings(fitted, origins);
    }
    for (int i = 0; i < count; i++) {
        chords_free(&loops[i].chords);
        free(loops[i].to_chord);
        free(loops[i].to_point);
    }
    free(loops);
    if (is_found)
        polygon_drop_misplaced(fitted);
    return is_found;
}
