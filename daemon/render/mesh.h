/* A frame's triangles while they are being made. Private to render/. */
#ifndef RENDER_MESH_H
#define RENDER_MESH_H
#include "protocol/wire.h"
#include "source/product.h"

/* In the pixels of the part's image. Triangles run clockwise. */
struct mesh {
    int vertex_count, triangle_count;
    int vertices[WIRE_MAX_MESH_VERTICES][2];
    int triangles[WIRE_MAX_MESH_TRIANGLES][3];
};

/* Twice the area, which is negative if the three vertices run anticlockwise. */
static inline int64_t mesh_turn(const struct mesh *mesh, int first, int second, int third)
{
    const int *a = mesh->vertices[first], *b = mesh->vertices[second], *c = mesh->vertices[third];
    return (int64_t)(b[0] - a[0]) * (c[1] - a[1]) - (int64_t)(b[1] - a[1]) * (c[0] - a[0]);
}

/* Scales the "polygon" in a part's notes as the part was scaled, and moves vertices outwards until
 * it covers what image/outline.h promises of `shown`. False if its triangles do not allow that. */
bool mesh_refit(const struct part *part, const struct image *shown, int margin, struct mesh *mesh);

#endif
