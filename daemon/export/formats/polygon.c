#include "export/formats/polygon.h"

#include "publish/text.h"

struct list {
    int numbers[3 * WIRE_MAX_MESH_TRIANGLES];
    size_t count;
};

static void list_read(struct list *list, const json_t *array)
{
    list->count = MIN(json_array_size(array), ARRAY_LEN(list->numbers));
    for (size_t i = 0; i < list->count; i++)
        list->numbers[i] = (int)json_integer_value(json_array_get(array, i));
}

static void list_write(struct buffer *out, const char *key, const struct list *list,
                       size_t tuple_size, const struct polygon_syntax *syntax)
{
    TEXT_ADD(out, syntax->before_key, key, syntax->after_key);
    for (size_t i = 0; i < list->count; i++) {
        const char *gap = i % tuple_size ? syntax->within_tuple : syntax->between_tuples;
        text_add_format(out, "%s%d", i ? gap : "", list->numbers[i]);
    }
    text_add(out, syntax->end);
}

static void move_to_page(struct list *vertices, const struct wire_frame *wire)
{
    for (size_t i = 0; i + 1 < vertices->count; i += 2) {
        int *vertex = &vertices->numbers[i];
        int x = vertex[0] - wire->offset[0], y = vertex[1] - wire->offset[1];
        vertex[0] = wire->rect.x + (wire->rotated ? wire->rect.height - y : x);
        vertex[1] = wire->rect.y + (wire->rotated ? x : y);
    }
}

void polygon_write(struct buffer *out, const struct frame *frame,
                   const struct polygon_syntax *syntax)
{
    const struct wire_frame *wire = &frame->wire;
    if (!frame->asset->recipe.order.mesh || wire->has_slice)
        return;
    int left = wire->offset[0], right = left + wire->rect.width;
    int top = wire->offset[1], bottom = top + wire->rect.height;
    struct list vertices = { { left, top, right, top, right, bottom, left, bottom }, 8 };
    struct list triangles = { { 0, 1, 2, 0, 2, 3 }, 6 };
    if (wire->mesh) {
        list_read(&vertices, atlasd_wire_mesh_of(wire).vertices);
        list_read(&triangles, atlasd_wire_mesh_of(wire).triangles);
    }
    list_write(out, "vertices", &vertices, 2, syntax);
    move_to_page(&vertices, wire);
    list_write(out, "verticesUV", &vertices, 2, syntax);
    list_write(out, "triangles", &triangles, 3, syntax);
}
