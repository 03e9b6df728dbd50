#include "cost/sprites.h"

#include <math.h>
#include <string.h>

#include "cost/gpu.h"

enum { LISTED = 10 };

static int64_t stored_area(const struct frame *frame)
{
    return (int64_t)frame->wire.rect.width * frame->wire.rect.height;
}

static double coordinate(const struct wire_mesh *mesh, size_t corner, size_t axis)
{
    size_t vertex = (size_t)json_integer_value(json_array_get(mesh->triangles, corner));
    return json_number_value(json_array_get(mesh->vertices, 2 * vertex + axis));
}

static int64_t drawn_area(const struct frame *frame)
{
    struct wire_mesh mesh = atlasd_wire_mesh_of(&frame->wire);
    double twice = 0;
    for (size_t i = 0; i + 2 < mesh.index_count; i += 3) {
        double sides[2][2];
        for (size_t side = 0; side < 2; side++)
            for (size_t axis = 0; axis < 2; axis++)
                sides[side][axis] =
                    coordinate(&mesh, i + 1 + side, axis) - coordinate(&mesh, i, axis);
        twice += fabs(sides[0][0] * sides[1][1] - sides[0][1] * sides[1][0]);
    }
    return mesh.index_count ? llround(twice / 2) : stored_area(frame);
}

int64_t page_drawn_area(const struct page *page)
{
    int64_t area = 0;
    MAP_EACH (slot, page->slots)
        area += drawn_area(slot->value);
    return area;
}

struct ranked {
    const char *name;
    const struct frame *frame;
    int64_t gpu_bytes;
};

struct ranking {
    struct ranked best[LISTED + 1]; /* The last is where the one that is pushed out goes. */
    size_t count;
};

static bool share_a_place(const struct wire_frame *a, const struct wire_frame *b)
{
    return a->page == b->page && a->rect.x == b->rect.x && a->rect.y == b->rect.y;
}

/* Of equals, the earlier stays ahead. */
static void rank(struct ranking *ranking, struct ranked sprite)
{
    struct ranked *best = ranking->best;
    size_t at = 0;
    for (; at < ranking->count && best[at].gpu_bytes >= sprite.gpu_bytes; at++)
        if (share_a_place(&best[at].frame->wire, &sprite.frame->wire))
            return;
    memmove(best + at + 1, best + at, (ranking->count - at) * sizeof *best);
    best[at] = sprite;
    ranking->count = MIN(ranking->count + 1, LISTED);
}

json_t *describe_costliest_sprites(const struct atlas *atlas)
{
    struct ranking ranking = { .count = 0 };
    MAP_EACH (entry, atlas->frames) {
        const struct frame *frame = entry->value;
        if (frame_is_blank(frame))
            continue;
        const struct page *page = atlas->pages[frame->wire.page];
        int64_t page_area = (int64_t)page->area.width * page->area.height;
        rank(&ranking, (struct ranked){ entry->key, frame,
                                        page_gpu_bytes(page) * stored_area(frame) / page_area });
    }
    json_t *list = json_array();
    for (const struct ranked *sprite = ranking.best; sprite < ranking.best + ranking.count;
         sprite++) {
        const struct wire_frame *wire = &sprite->frame->wire;
        json_array_append_new(list, json_pack("{ss si si si sI sI}", "name", sprite->name, "page",
                                              wire->page, "width", wire->rect.width, "height",
                                              wire->rect.height, "gpu_bytes",
                                              (json_int_t)sprite->gpu_bytes, "drawn_area",
                                              (json_int_t)drawn_area(sprite->frame)));
    }
    return list;
}
