/* The row about outlines: the pixels that they make a GPU shade, and what they add to a build. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/bench/pages.h"
#include "tests/bench/table.h"

#define CHARACTERS ART "/hires-characters"
#define OUT "meshes"

struct coverage {
    double visible, outlines, boxes;
};

static double number_at(json_t *list, size_t i)
{
    return json_number_value(json_array_get(list, i));
}

static double area_of_mesh(json_t *mesh)
{
    json_t *vertices = json_object_get(mesh, "vertices");
    json_t *triangles = json_object_get(mesh, "triangles");
    double area = 0;
    for (size_t i = 0; i < json_array_size(triangles); i += 3) {
        double x[3], y[3];
        for (size_t corner = 0; corner < 3; corner++) {
            size_t vertex = (size_t)number_at(triangles, i + corner);
            x[corner] = number_at(vertices, 2 * vertex);
            y[corner] = number_at(vertices, 2 * vertex + 1);
        }
        area += fabs((x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])) / 2;
    }
    return area;
}

static void add_frame(struct coverage *coverage, json_t *frame, struct picture page)
{
    json_t *list = json_object_get(frame, "rect"), *mesh = json_object_get(frame, "mesh");
    struct rect rect = { (int)number_at(list, 0), (int)number_at(list, 1), (int)number_at(list, 2),
                         (int)number_at(list, 3) };
    for (int y = rect.y; y < rect.y + rect.height; y++)
        for (int x = rect.x; x < rect.x + rect.width; x++)
            coverage->visible += page.pixels[4 * ((size_t)y * page.size.width + x) + 3] > 0;
    double box = (double)rect.width * rect.height;
    coverage->boxes += box;
    coverage->outlines += mesh ? area_of_mesh(mesh) : box;
}

static struct coverage measure_coverage(void)
{
    struct coverage coverage = { 0 };
    struct pages pages = pages_list(OUT);
    for (size_t i = 0; i < pages.count; i++) {
        struct picture page = picture_read(pages.at[i].path);
        const char *name;
        json_t *frame;
        json_object_foreach (pages.at[i].frames, name, frame)
            if (json_integer_value(json_object_get(frame, "page")) == pages.at[i].number)
                add_frame(&coverage, frame, page);
        free(page.pixels);
    }
    pages_free(pages);
    return coverage;
}

static void run_meshes(const struct bench *bench)
{
    bool has_characters = access(CHARACTERS, F_OK) == 0;
    struct pages_build quads = { has_characters ? CHARACTERS : ART, OUT,
                                 (const char *[]){ "full,rotate=no", NULL }, "", NULL };
    struct pages_build meshes = quads;
    meshes.overrides = ",mesh=14";
    double without[MOST_RUNS], with[MOST_RUNS];
    for (int run = 0; run < bench->runs; run++) {
        without[run] = pages_build_cold(bench, quads, 1);
        with[run] = pages_build_cold(bench, meshes, 1);
    }
    struct coverage coverage = measure_coverage();
    double limit = has_characters ? 1.15 * coverage.visible : 0;
    table_add(bench, (struct row){ UNIT_PIXELS, { coverage.outlines }, limit, "1.15x visible" },
              "`mesh=14`: area, %.3fx the visible pixels; quads have %.2fx",
              coverage.outlines / coverage.visible, coverage.boxes / coverage.visible);
    table_add(bench,
              (struct row){ UNIT_SECONDS,
                            { percentile(with, bench->runs, 50) },
                            1.5 * percentile(without, bench->runs, 50),
                            "1.5x quads" },
              "`mesh=14`: cold build");
}

const struct group meshes_group = { (const char *const[]){ "mesh", NULL }, run_meshes };
