/* A frame's triangles. They are one block that holds no pointer, so that it can be copied and
 * compared as bytes. */
#ifndef CLIENT_MODEL_MESH_H
#define CLIENT_MODEL_MESH_H
#include <stddef.h>
#include <stdint.h>

struct mesh {
    size_t size; /* Of the whole block. */
    int vertex_count, index_count;
    /* Each vertex's x and y as in struct atlasd_mesh, then its shares, and then the indices. */
    float numbers[];
};

/* For each vertex, how far it is across and down the frame's quad, from 0 to 1. */
static inline const float *mesh_shares(const struct mesh *mesh)
{
    return mesh->numbers + 2 * (size_t)mesh->vertex_count;
}

static inline const uint16_t *mesh_indices(const struct mesh *mesh)
{
    return (const uint16_t *)(mesh->numbers + 4 * (size_t)mesh->vertex_count);
}

#endif
