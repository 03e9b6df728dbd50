/* Quads and meshes gathered into draw calls. */
#include <stdlib.h>
#include <string.h>

#include "client/game/quads.h"
#include "client/game/sprites.h"
#include "client/io/sized.h"

/* As many as 16-bit indices reach, which is all that OpenGL ES 2 promises. */
enum { MAX_RUN_VERTICES = 65536 };

struct atlasd_batch {
    struct atlasd_vertex *vertices;
    size_t vertex_count, vertex_capacity;
    uint16_t *indices;
    size_t index_count, index_capacity;
    struct atlasd_run *runs, *last;
    size_t run_count, run_capacity;
};

struct atlasd_batch *atlasd_batch_new(void)
{
    return calloc(1, sizeof(struct atlasd_batch));
}

void atlasd_batch_free(struct atlasd_batch *batch)
{
    if (!batch)
        return;
    free(batch->vertices);
    free(batch->indices);
    free(batch->runs);
    free(batch);
}

void atlasd_batch_clear(struct atlasd_batch *batch)
{
    batch->vertex_count = batch->index_count = batch->run_count = 0;
    batch->last = NULL;
}

/* The array with room for that many, or NULL for lack of memory, which leaves it as it was. */
static void *with_room(void *array, size_t *capacity, size_t count, size_t size)
{
    if (count <= *capacity)
        return array;
    void *grown = count < SIZE_MAX / 4 / size ? realloc(array, (2 * count + 8) * size) : NULL;
    if (grown)
        *capacity = 2 * count + 8;
    return grown;
}

static bool can_join(const struct atlasd_run *run, const void *texture, int vertex_count)
{
    return run && run->texture == texture && run->vertex_count + vertex_count <= MAX_RUN_VERTICES;
}

/* Makes the last run one that the shape can join. False for lack of memory. */
static bool prepare_run(struct atlasd_batch *batch, void *texture, int vertex_count,
                        int index_count)
{
    struct atlasd_vertex *vertices =
        with_room(batch->vertices, &batch->vertex_capacity, batch->vertex_count + vertex_count,
                  sizeof *vertices);
    if (!vertices)
        return false;
    batch->vertices = vertices;
    uint16_t *indices = with_room(batch->indices, &batch->index_capacity,
                                  batch->index_count + index_count, sizeof *indices);
    if (!indices)
        return false;
    batch->indices = indices;

    if (can_join(batch->last, texture, vertex_count))
        return true;
    struct atlasd_run *runs =
        with_room(batch->runs, &batch->run_capacity, batch->run_count + 1, sizeof *runs);
    if (!runs)
        return false;
    batch->runs = runs;
    batch->last = &runs[batch->run_count++];
    *batch->last = (struct atlasd_run){ .texture = texture };
    return true;
}

static void count_shape(struct atlasd_batch *batch, int vertex_count, int index_count)
{
    batch->vertex_count += vertex_count;
    batch->index_count += index_count;
    batch->last->vertex_count += vertex_count;
    batch->last->index_count += index_count;
}

static bool add_quad(struct atlasd_batch *batch, const struct atlasd_quad *quad)
{
    if (!quad->texture)
        return true;
    bool has_room = can_join(batch->last, quad->texture, 4) &&
                    batch->vertex_count + 4 <= batch->vertex_capacity &&
                    batch->index_count + 6 <= batch->index_capacity;
    if (!has_room && !prepare_run(batch, quad->texture, 4, 6))
        return false;
    struct atlasd_vertex *corners = batch->vertices + batch->vertex_count;
    uint16_t *indices = batch->indices + batch->index_count;
    int first = batch->last->vertex_count;
    indices[0] = indices[3] = (uint16_t)first;
    indices[1] = (uint16_t)(first + 1);
    indices[2] = indices[4] = (uint16_t)(first + 2);
    indices[5] = (uint16_t)(first + 3);
    count_shape(batch, 4, 6);
    memcpy(corners, quad->corners, sizeof quad->corners);
    atlasd_wind_clockwise(corners);
    return true;
}

/* Each vertex is a blend of the quad's corners, and so gets its trim, rotation and pose. A mirrored
 * quad has two corners exchanged, which swaps across with down and turns the triangles over. */
static bool add_mesh(struct atlasd_batch *batch, const struct mesh *mesh,
                     const struct atlasd_quad *quad, bool is_mirrored)
{
    if (!prepare_run(batch, quad->texture, mesh->vertex_count, mesh->index_count))
        return false;
    const struct atlasd_vertex *corners = quad->corners;
    const float *shares = mesh_shares(mesh);
    for (int i = 0; i < mesh->vertex_count; i++, shares += 2) {
        float s = shares[is_mirrored], t = shares[!is_mirrored];
        const float weights[4] = { (1 - s) * (1 - t), s * (1 - t), s * t, (1 - s) * t };
        struct atlasd_vertex vertex = corners[0];
        vertex.x = vertex.y = vertex.u = vertex.v = 0;
        for (int k = 0; k < 4; k++) {
            vertex.x += weights[k] * corners[k].x;
            vertex.y += weights[k] * corners[k].y;
            vertex.u += weights[k] * corners[k].u;
            vertex.v += weights[k] * corners[k].v;
        }
        batch->vertices[batch->vertex_count + i] = vertex;
    }
    const uint16_t *indices = mesh_indices(mesh);
    for (int i = 0; i < mesh->index_count; i++)
        batch->indices[batch->index_count + i] =
            (uint16_t)(batch->last->vertex_count +
                       indices[is_mirrored ? mesh->index_count - 1 - i : i]);
    count_shape(batch, mesh->vertex_count, mesh->index_count);
    return true;
}

bool atlasd_batch_add_quad_sized(struct atlasd_batch *batch, const struct atlasd_quad *quad,
                                 size_t quad_size)
{
    struct atlasd_quad ours;
    atlasd_copy_sized(&ours, sizeof ours, quad, quad_size);
    return add_quad(batch, &ours);
}

bool atlasd_batch_add_sized(struct atlasd_batch *batch, const struct atlasd_sprite *sprite,
                            const struct atlasd_pose *pose, size_t pose_size)
{
    struct atlasd_quad quad;
    if (!atlasd_sprite_quad_sized(sprite, pose, pose_size, &quad, sizeof quad))
        return true;
    const struct mesh *mesh = atlasd_mesh_of(sprite);
    if (!mesh)
        return add_quad(batch, &quad);
    struct atlasd_pose ours;
    atlasd_copy_sized(&ours, sizeof ours, pose, pose_size);
    return add_mesh(batch, mesh, &quad, pose_mirrors(&ours));
}

const struct atlasd_run *atlasd_batch_runs(struct atlasd_batch *batch, size_t *count)
{
    /* Only now, since the arrays move as they grow. */
    const struct atlasd_vertex *vertices = batch->vertices;
    const uint16_t *indices = batch->indices;
    for (size_t i = 0; i < batch->run_count; i++) {
        batch->runs[i].vertices = vertices;
        batch->runs[i].indices = indices;
        vertices += batch->runs[i].vertex_count;
        indices += batch->runs[i].index_count;
    }
    *count = batch->run_count;
    return batch->runs;
}
