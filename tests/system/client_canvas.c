#include "tests/system/client_canvas.h"

#include <check.h>
#include <string.h>

/* Twice the signed area of the triangle that an edge makes with a point. */
static double area(struct atlasd_vertex a, struct atlasd_vertex b, double x, double y)
{
    return ((double)b.x - a.x) * (y - a.y) - ((double)b.y - a.y) * (x - a.x);
}

static void fill(struct picture canvas, struct picture texture, struct atlasd_vertex a,
                 struct atlasd_vertex b, struct atlasd_vertex c)
{
    double whole = area(a, b, c.x, c.y);
    for (int y = 0; whole > 0 && y < canvas.height; y++) {
        for (int x = 0; x < canvas.width; x++) {
            double of_a = area(b, c, x + 0.5, y + 0.5) / whole;
            double of_b = area(c, a, x + 0.5, y + 0.5) / whole;
            double of_c = area(a, b, x + 0.5, y + 0.5) / whole;
            if (of_a < 0 || of_b < 0 || of_c < 0)
                continue;
            double u = of_a * a.u + of_b * b.u + of_c * c.u;
            double v = of_a * a.v + of_b * b.v + of_c * c.v;
            if (u < 0 || u >= 1 || v < 0 || v >= 1)
                ck_abort_msg("%g, %g is outside the texture", u, v);
            memcpy(pixel_at(canvas, x, y),
                   pixel_at(texture, (int)(u * texture.width), (int)(v * texture.height)), 4);
        }
    }
}

struct picture render_batch(struct atlasd_batch *batch, int width, int height)
{
    struct picture canvas = picture_blank(width, height);
    size_t count;
    const struct atlasd_run *runs = atlasd_batch_runs(batch, &count);
    for (const struct atlasd_run *run = runs; count > 0; run++, count--)
        for (int i = 0; i < run->index_count; i += 3)
            fill(canvas, ((const struct texture *)run->texture)->picture,
                 run->vertices[run->indices[i]], run->vertices[run->indices[i + 1]],
                 run->vertices[run->indices[i + 2]]);
    return canvas;
}

struct picture render_quads(const struct atlasd_quad *quads, int count, int width, int height)
{
    struct atlasd_batch *batch = atlasd_batch_new();
    for (int i = 0; i < count; i++)
        ck_assert(atlasd_batch_add_quad(batch, &quads[i]));
    struct picture canvas = render_batch(batch, width, height);
    atlasd_batch_free(batch);
    return canvas;
}

struct picture render_sprite(const struct atlasd_sprite *sprite, const struct atlasd_pose *pose,
                             int width, int height)
{
    struct atlasd_quad quad;
    return render_quads(&quad, atlasd_sprite_quad(sprite, pose, &quad), width, height);
}
