#include "image/outline.h"

#include <limits.h>

/* Cuts the image's corners off at 45 degrees, the largest first. */
bool outline_find(const struct image *image, int max_vertices, int margin, struct outline *outline)
{
    int w = image->width, h = image->height, half = MIN(w, h) / 2;
    int cuts[4] = { half, half, half, half };
    *outline = (struct outline){ 0 };
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++)
            for (int i = 0; i < 4 && image_at(image, x, y)[3]; i++) {
                int distance = (i == 1 || i == 2 ? w - 1 - x : x) + (i >= 2 ? h - 1 - y : y);
                cuts[i] = MIN(cuts[i], MAX(0, distance - 1 - 2 * margin));
            }
    int spare = max_vertices - 4, count = 0;
    int64_t saved = 0;
    for (int i = 0; i < 4; i++) {
        int cut = cuts[i] > 1 && spare > 0 ? cuts[i] - 1 : 0;
        int x = i == 1 || i == 2 ? w : 0, y = i >= 2 ? h : 0;
        struct outline_vertex across = { x ? x - cut : cut, y }, down = { x, y ? y - cut : cut };
        outline->vertices[count++] = i % 2 ? across : down;
        if (cut)
            outline->vertices[count++] = i % 2 ? down : across;
        spare -= cut > 0;
        saved += (int64_t)cut * cut / 2;
    }
    if (saved * 10 <= (int64_t)w * h) {
        *outline = (struct outline){ 0 };
        return false;
    }
    outline->vertex_count = count;
    for (int i = 2; i < count; i++) {
        uint8_t *triangle = outline->triangles[outline->triangle_count++];
        triangle[1] = i - 1;
        triangle[2] = i;
    }
    return true;
}
