#include "render/meshes.h"

#include <errno.h>

#include "base/abandon.h"
#include "image/outline.h"
#include "project/maps.h"
#include "render/mesh.h"

_Static_assert((int)OUTLINE_MAX_VERTICES <= WIRE_MAX_MESH_VERTICES &&
                   (int)OUTLINE_MAX_TRIANGLES <= WIRE_MAX_MESH_TRIANGLES,
               "clients take every outline");

static void mark_shown(const struct image *shown, const struct image *plane, bool by_alpha)
{
    for (int y = 0; y < shown->height; y++) {
        const uint8_t *texel = image_at(plane, 0, y);
        for (int x = 0; x < shown->width; x++, texel += 4)
            image_at(shown, x, y)[3] |= texel[3] | (by_alpha ? 0 : texel[0] | texel[1] | texel[2]);
    }
}

/* A shader may add a map, such as a glow, where the colour is clear. Normals alone show nothing. */
static bool merge_planes(const struct map_sources *maps, const struct part *part,
                         struct image *shown, struct error *err)
{
    if (!image_create_blank(shown, (struct size){ part->image.width, part->image.height }, err))
        return false;
    mark_shown(shown, &part->image, true);
    for (int i = 0; i < maps->count; i++)
        if (!maps_suffix_is_normal(maps->suffixes.at[i]))
            mark_shown(shown, &part->maps[i], false);
    return true;
}

static bool trace(const struct image *shown, int max_vertices, int margin, struct mesh *mesh)
{
    struct outline outline;
    if (!outline_find(shown, max_vertices, margin, &outline))
        return false;
    mesh->vertex_count = outline.vertex_count;
    mesh->triangle_count = outline.triangle_count;
    for (int i = 0; i < outline.vertex_count; i++) {
        mesh->vertices[i][0] = outline.vertices[i].x;
        mesh->vertices[i][1] = outline.vertices[i].y;
    }
    for (int i = 0; i < outline.triangle_count; i++)
        for (int k = 0; k < 3; k++)
            mesh->triangles[i][k] = outline.triangles[i][k];
    return true;
}

/* NULL for a mesh that is nothing, or the whole quad. */
static json_t *mesh_write(const struct mesh *mesh, struct rect trimmed)
{
    json_t *vertices = json_array(), *triangles = json_array();
    for (int i = 0; i < mesh->vertex_count; i++) {
        json_array_append_new(vertices, json_integer(trimmed.x + mesh->vertices[i][0]));
        json_array_append_new(vertices, json_integer(trimmed.y + mesh->vertices[i][1]));
    }
    int64_t twice_area = 0;
    for (int i = 0; i < mesh->triangle_count; i++) {
        const int *corners = mesh->triangles[i];
        int64_t turn = mesh_turn(mesh, corners[0], corners[1], corners[2]);
        for (int k = 0; turn && k < 3; k++)
            json_array_append_new(triangles, json_integer(corners[k]));
        twice_area += turn;
    }
    json_t *json = json_pack("{soso}", "vertices", vertices, "triangles", triangles);
    if (twice_area > 0 && twice_area < 2 * (int64_t)trimmed.width * trimmed.height)
        return json;
    json_decref(json);
    return NULL;
}

static json_t *mesh_of(const struct part *part, const struct image *shown,
                       const struct order *order)
{
    struct mesh mesh;
    bool has_own = json_object_get(part->notes, "polygon") &&
                   mesh_refit(part, shown, order->mesh_margin, &mesh);
    return has_own || trace(shown, order->mesh, order->mesh_margin, &mesh)
               ? mesh_write(&mesh, part->trimmed)
               : NULL;
}

static bool add_to_frame(const struct recipe *recipe, struct part *part, struct error *err)
{
    if (work_is_abandoned())
        return error_set(err, ECANCELED, "is no longer needed");
    struct image merged = { 0 };
    if (part->maps && !merge_planes(recipe->maps, part, &merged, err))
        return false;
    json_t *mesh = mesh_of(part, part->maps ? &merged : &part->image, &recipe->order);
    image_free(&merged);

    /* Other parts may share the notes. */
    json_t *notes = part->notes ? json_copy(part->notes) : json_object();
    json_object_del(notes, "polygon");
    json_object_set_new(notes, "mesh", mesh ? mesh : json_null());
    json_decref(part->notes);
    part->notes = notes;
    return true;
}

/* One that is repeated from an earlier save has been dealt with. */
static bool needs_mesh(const struct order *order, const struct part *part)
{
    return part->role == PART_FRAME && !rect_is_empty(part->trimmed) && !part->is_opaque &&
           !order_slices(order, part->name, part->notes) && !json_object_get(part->notes, "mesh");
}

bool meshes_add(const struct recipe *recipe, struct product *product, struct error *err)
{
    for (size_t i = 0; recipe->order.mesh && i < product->count; i++)
        if (needs_mesh(&recipe->order, &product->parts[i]) &&
            !add_to_frame(recipe, &product->parts[i], err))
            return false;
    return true;
}
