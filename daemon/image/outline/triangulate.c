/* Takes diagonals, the shortest first, until no more fit. That needs no special case for holes or
 * pieces, and avoids long thin triangles, which a GPU draws slowly. */
#include "image/outline/triangulate.h"

#include <assert.h>
#include <stdlib.h>

struct diagonal {
    uint32_t length; /* Squared. */
    uint8_t from, to;
};

static int compare_diagonals(const void *left, const void *right)
{
    const struct diagonal *a = left, *b = right;
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    return a->from != b->from ? a->from - b->from : a->to - b->to;
}

static int list_diagonals(const struct polygon *polygon, struct diagonal *diagonals)
{
    const struct point *points = polygon->points;
    int count = 0;
    for (int from = 0; from < polygon_point_count(polygon); from++) {
        int previous = polygon_previous(polygon, from), next = polygon_next(polygon, from);
        for (int to = 0; to < from; to++)
            if (to != previous && to != next &&
                leaves_right(points[previous], points[from], points[next], points[to]))
                diagonals[count++] =
                    (struct diagonal){ distance_squared(points[from], points[to]), from, to };
    }
    qsort(diagonals, count, sizeof *diagonals, compare_diagonals);
    return count;
}

/* Sets bit b of sides[a] if a triangle has a side from a to b. */
static void find_sides(const struct polygon *polygon, uint64_t *sides)
{
    struct diagonal diagonals[OUTLINE_MAX_VERTICES * OUTLINE_MAX_VERTICES / 2];
    int count = list_diagonals(polygon, diagonals), taken = 0;
    for (int i = 0; i < count; i++) {
        int from = diagonals[i].from, to = diagonals[i].to, j = 0;
        while (j < taken &&
               !polygon_segments_cross(polygon, from, to, diagonals[j].from, diagonals[j].to))
            j++;
        if (j < taken || polygon_find_crossing(polygon, from, to) >= 0)
            continue;
        diagonals[taken++] = diagonals[i];
        sides[from] |= UINT64_C(1) << to;
        sides[to] |= UINT64_C(1) << from;
    }
    for (int i = 0; i < polygon_point_count(polygon); i++)
        sides[i] |= UINT64_C(1) << polygon_next(polygon, i);
}

/* Three sides may also close round other triangles, so it is the nearest that counts. */
static int third_corner(const struct point *points, const uint64_t *sides, int a, int b)
{
    int corner = -1;
    int64_t least = INT64_MAX;
    for (uint64_t rest = sides[b]; rest; rest &= rest - 1) {
        int c = __builtin_ctzll(rest);
        int64_t area = turn(points[a], points[b], points[c]);
        if (sides[c] >> a & 1 && area > 0 && area < least) {
            least = area;
            corner = c;
        }
    }
    assert(corner >= 0);
    return corner;
}

void polygon_triangulate(const struct polygon *polygon, struct outline *outline)
{
    uint64_t sides[OUTLINE_MAX_VERTICES] = { 0 };
    find_sides(polygon, sides);
    *outline = (struct outline){ .vertex_count = polygon_point_count(polygon) };
    for (int a = 0; a < outline->vertex_count; a++) {
        outline->vertices[a] =
            (struct outline_vertex){ polygon->points[a].x, polygon->points[a].y };
        for (uint64_t rest = sides[a]; rest; rest &= rest - 1) {
            int b = __builtin_ctzll(rest), c = third_corner(polygon->points, sides, a, b);
            if (a < b && a < c) {
                uint8_t *triangle = outline->triangles[outline->triangle_count++];
                triangle[0] = a;
                triangle[1] = b;
                triangle[2] = c;
            }
        }
    }
}
