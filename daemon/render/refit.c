/* Fitting the polygon that another packer gave a frame to the pixels that are made of it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "render/mesh.h"

enum { MOST_ROUNDS = 16 };

/* Of the outline, with the inside on its right. */
struct edge {
    int from, to;
};

struct refit {
    struct mesh *mesh;
    const struct image *shown;
    double reach; /* How far past a pixel's sides it shows. */
    struct {
        double place[2];   /* Where scaling puts it. */
        double outward[2]; /* A move that takes both of its edges out by one. */
        double distance;   /* How many such moves it makes. */
    } vertices[WIRE_MAX_MESH_VERTICES];
    struct edge edges[3 * WIRE_MAX_MESH_TRIANGLES];
    int edge_count;
};

static double number_at(const json_t *array, int index)
{
    return json_number_value(json_array_get(array, (size_t)index));
}

/* The sheet has checked the indices. False if the polygon is past the limits. */
static bool read_polygon(struct refit *refit, const struct part *part)
{
    const json_t *polygon = json_object_get(part->notes, "polygon");
    const json_t *vertices = json_object_get(polygon, "vertices");
    const json_t *indices = json_object_get(polygon, "triangles");
    size_t vertex_count = json_array_size(vertices) / 2, count = json_array_size(indices) / 3;
    if (vertex_count > WIRE_MAX_MESH_VERTICES || count > WIRE_MAX_MESH_TRIANGLES)
        return false;
    struct mesh *mesh = refit->mesh;
    mesh->vertex_count = (int)vertex_count;
    mesh->triangle_count = 0;
    for (int i = 0; i < mesh->vertex_count; i++) {
        double x = fmin(fmax(number_at(vertices, 2 * i), 0), part->source_size.width);
        double y = fmin(fmax(number_at(vertices, 2 * i + 1), 0), part->source_size.height);
        double *place = refit->vertices[i].place;
        place[0] = x * part->size.width / part->source_size.width - part->trimmed.x;
        place[1] = y * part->size.height / part->source_size.height - part->trimmed.y;
        mesh->vertices[i][0] = (int)lround(x);
        mesh->vertices[i][1] = (int)lround(y);
    }
    for (int i = 0; i < (int)count; i++) {
        int a = (int)number_at(indices, 3 * i), b = (int)number_at(indices, 3 * i + 1);
        int c = (int)number_at(indices, 3 * i + 2);
        bool is_clockwise = mesh_turn(mesh, a, b, c) >= 0;
        memcpy(mesh->triangles[mesh->triangle_count++],
               (int[]){ a, is_clockwise ? b : c, is_clockwise ? c : b }, sizeof *mesh->triangles);
    }
    return true;
}

/* Two triangles that share a side run along it in opposite directions, and so cancel. */
static void find_edges(struct refit *refit)
{
    const struct mesh *mesh = refit->mesh;
    int count = mesh->vertex_count;
    int *uses = xcalloc((size_t)count * count, sizeof *uses);
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        int from = mesh->triangles[i / 3][i % 3], to = mesh->triangles[i / 3][(i + 1) % 3];
        uses[from * count + to]++;
        uses[to * count + from]--;
    }
    for (int i = 0; i < count * count; i++)
        for (; uses[i] > 0; uses[i]--)
            refit->edges[refit->edge_count++] = (struct edge){ i / count, i % count };
    free(uses);
}

static void find_outward_moves(struct refit *refit)
{
    for (const struct edge *edge = refit->edges; edge < refit->edges + refit->edge_count; edge++) {
        const double *from = refit->vertices[edge->from].place;
        const double *to = refit->vertices[edge->to].place;
        const double normal[] = { to[1] - from[1], from[0] - to[0] };
        double length = sqrt(normal[0] * normal[0] + normal[1] * normal[1]);
        for (int axis = 0; length > 0 && axis < 2; axis++) {
            refit->vertices[edge->from].outward[axis] += normal[axis] / length;
            refit->vertices[edge->to].outward[axis] += normal[axis] / length;
        }
    }
    for (int i = 0; i < refit->mesh->vertex_count; i++) {
        double *sum = refit->vertices[i].outward;
        /* The bound keeps the tip of a spike from shooting away. */
        double mitre = 2 / fmax(sum[0] * sum[0] + sum[1] * sum[1], 0.5);
        sum[0] *= mitre;
        sum[1] *= mitre;
    }
}

/* Says whether each is just where scaling puts it. */
static bool place_vertices(struct refit *refit)
{
    const int sides[] = { refit->shown->width, refit->shown->height };
    bool is_exact = true;
    for (int i = 0; i < refit->mesh->vertex_count; i++) {
        for (int axis = 0; axis < 2; axis++) {
            double place = refit->vertices[i].place[axis];
            double moved = place + refit->vertices[i].distance * refit->vertices[i].outward[axis];
            refit->mesh->vertices[i][axis] = (int)lround(fmin(fmax(moved, 0), sides[axis]));
            is_exact &= refit->mesh->vertices[i][axis] == place;
        }
    }
    return is_exact;
}

/* For an edge that is not level. */
static double x_at(const int a[2], const int b[2], double y)
{
    double kept = fmin(fmax(y, MIN(a[1], b[1])), MAX(a[1], b[1]));
    return a[0] + (kept - a[1]) * (b[0] - a[0]) / (b[1] - a[1]);
}

static bool edge_clips(const struct refit *refit, struct edge edge)
{
    const struct image *shown = refit->shown;
    const int *a = refit->mesh->vertices[edge.from], *b = refit->mesh->vertices[edge.to];
    const int sides[] = { shown->width, shown->height };
    for (int axis = 0; axis < 2; axis++)
        if (a[axis] == b[axis] && (a[axis] == 0 || a[axis] == sides[axis]))
            return false; /* A quad would end there too. */

    double reach = refit->reach;
    int bottom = MIN((int)ceil(MAX(a[1], b[1]) + reach), shown->height);
    for (int y = MAX((int)floor(MIN(a[1], b[1]) - reach), 0); y < bottom; y++) {
        double upper = a[1] == b[1] ? a[0] : x_at(a, b, y - reach);
        double lower = a[1] == b[1] ? b[0] : x_at(a, b, y + 1 + reach);
        int end = MIN((int)ceil(fmax(upper, lower) + reach), shown->width);
        for (int x = MAX((int)floor(fmin(upper, lower) - reach), 0); x < end; x++)
            if (image_at(shown, x, y)[3])
                return true;
    }
    return false;
}

/* Says whether any did. */
static bool move_clipping_edges(struct refit *refit, double step)
{
    bool must_move[WIRE_MAX_MESH_VERTICES] = { false }, any_clips = false;
    for (const struct edge *edge = refit->edges; edge < refit->edges + refit->edge_count; edge++)
        if (edge_clips(refit, *edge))
            any_clips = must_move[edge->from] = must_move[edge->to] = true;
    for (int i = 0; i < refit->mesh->vertex_count; i++)
        refit->vertices[i].distance += must_move[i] ? step : 0;
    return any_clips;
}

static bool straddles(const struct mesh *mesh, struct edge edge, struct edge line)
{
    int64_t first = mesh_turn(mesh, line.from, line.to, edge.from);
    int64_t second = mesh_turn(mesh, line.from, line.to, edge.to);
    return (first < 0 && second > 0) || (first > 0 && second < 0);
}

static bool is_tangled(const struct refit *refit)
{
    const struct mesh *mesh = refit->mesh;
    for (int i = 0; i < mesh->triangle_count; i++)
        if (mesh_turn(mesh, mesh->triangles[i][0], mesh->triangles[i][1], mesh->triangles[i][2]) <
            0)
            return true;
    for (int i = 0; i < refit->edge_count; i++)
        for (int k = 0; k < i; k++)
            if (straddles(mesh, refit->edges[i], refit->edges[k]) &&
                straddles(mesh, refit->edges[k], refit->edges[i]))
                return true;
    return false;
}

/* No edge comes near a pixel that shows, so its centre speaks for all of it. */
static bool covers_once(const struct refit *refit)
{
    const struct image *shown = refit->shown;
    int *steps = xcalloc((size_t)shown->width + 1, sizeof *steps);
    bool ok = true;
    for (int y = 0; ok && y < shown->height; y++) {
        memset(steps, 0, shown->width * sizeof *steps);
        for (int i = 0; i < refit->edge_count; i++) {
            const int *a = refit->mesh->vertices[refit->edges[i].from];
            const int *b = refit->mesh->vertices[refit->edges[i].to];
            if ((a[1] <= y) != (b[1] <= y))
                steps[lround(x_at(a, b, y + 0.5))] += a[1] > b[1] ? 1 : -1;
        }
        for (int x = 0, cover = 0; ok && x < shown->width; x++) {
            cover += steps[x];
            ok = cover == 1 || !image_at(shown, x, y)[3];
        }
    }
    free(steps);
    return ok;
}

static bool fit(struct refit *refit, const struct part *part, int margin)
{
    /* The frame was cut along this very polygon, so it is drawn just as its sheet was. */
    if (place_vertices(refit) && size_equal(part->size, part->source_size) && !margin &&
        !part->maps)
        return true;
    find_edges(refit);
    find_outward_moves(refit);
    double step = fmax((double)part->size.width / part->source_size.width, 1) / 2 + margin / 8.0;
    for (int round = 0; move_clipping_edges(refit, step); round++) {
        if (round == MOST_ROUNDS)
            return false;
        place_vertices(refit);
    }
    return !is_tangled(refit) && covers_once(refit);
}

bool mesh_refit(const struct part *part, const struct image *shown, int margin, struct mesh *mesh)
{
    struct refit *refit = xcalloc(1, sizeof *refit);
    refit->mesh = mesh;
    refit->shown = shown;
    refit->reach = margin + 0.5;
    bool ok = read_polygon(refit, part) && fit(refit, part, margin);
    free(refit);
    return ok;
}
