/* Quads gathered into draw calls. */
#include <stdlib.h>
#include <string.h>

#include "client/game/quads.h"
#include "client/io/sized.h"

/* As many as 16-bit indices reach, which is all that OpenGL ES 2 promises. */
enum { MAX_RUN_QUADS = 16384, FIRST_CAPACITY = 64 };

struct atlasd_batch {
    struct atlasd_vertex *vertices;
    size_t quad_count, quad_capacity;
    uint16_t *indices; /* Every run has the same pattern, so they share one array. */
    struct atlasd_run *runs;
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
    batch->quad_count = batch->run_count = 0;
}

static bool grow_quads(struct atlasd_batch *batch)
{
    size_t capacity = batch->quad_capacity ? 2 * batch->quad_capacity : FIRST_CAPACITY;
    if (capacity <= MAX_RUN_QUADS) {
        static const uint16_t triangles[6] = { 0, 1, 2, 0, 2, 3 };
        uint16_t *indices = realloc(batch->indices, capacity * sizeof triangles);
        if (!indices)
            return false;
        batch->indices = indices;
        for (size_t i = 6 * batch->quad_capacity; i < 6 * capacity; i++)
            indices[i] = (uint16_t)(i / 6 * 4 + triangles[i % 6]);
    }
    struct atlasd_vertex *vertices = capacity <= SIZE_MAX / (4 * sizeof *vertices)
                                         ? realloc(batch->vertices, capacity * 4 * sizeof *vertices)
                                         : NULL;
    if (!vertices)
        return false;
    batch->vertices = vertices;
    batch->quad_capacity = capacity;
    return true;
}

/* The run that a quad of that texture joins, or NULL for lack of memory. */
static struct atlasd_run *run_for(struct atlasd_batch *batch, void *texture)
{
    if (batch->run_count > 0) {
        struct atlasd_run *last = &batch->runs[batch->run_count - 1];
        if (last->texture == texture && last->vertex_count < 4 * MAX_RUN_QUADS)
            return last;
    }
    if (batch->run_count == batch->run_capacity) {
        size_t capacity = 2 * batch->run_capacity + 8;
        struct atlasd_run *runs = realloc(batch->runs, capacity * sizeof *runs);
        if (!runs)
            return NULL;
        batch->runs = runs;
        batch->run_capacity = capacity;
    }
    batch->runs[batch->run_count] = (struct atlasd_run){ .texture = texture };
    return &batch->runs[batch->run_count++];
}

static bool add_quad(struct atlasd_batch *batch, const struct atlasd_quad *quad)
{
    if (!quad->texture)
        return true;
    if (batch->quad_count == batch->quad_capacity && !grow_quads(batch))
        return false;
    struct atlasd_run *run = run_for(batch, quad->texture);
    if (!run)
        return false;
    struct atlasd_vertex *corners = batch->vertices + 4 * batch->quad_count++;
    memcpy(corners, quad->corners, sizeof quad->corners);
    atlasd_wind_clockwise(corners);
    run->vertex_count += 4;
    run->index_count += 6;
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
    return !atlasd_sprite_quad_sized(sprite, pose, pose_size, &quad, sizeof quad) ||
           add_quad(batch, &quad);
}

const struct atlasd_run *atlasd_batch_runs(struct atlasd_batch *batch, size_t *count)
{
    /* Only now, since the arrays move as they grow. */
    const struct atlasd_vertex *vertices = batch->vertices;
    for (size_t i = 0; i < batch->run_count; i++) {
        batch->runs[i].vertices = vertices;
        batch->runs[i].indices = batch->indices;
        vertices += batch->runs[i].vertex_count;
    }
    *count = batch->run_count;
    return batch->runs;
}
