/* The steps: trace a contour a pixel outside what is visible, on a grid of bounded size; bridge
 * pieces that are not worth their vertices; fit a polygon round that; tighten it against the pixels
 * themselves; and cut it into triangles. The first three only propose: an outline is taken once it
 * is seen to cover every pixel. Each step has a fixed bound on its work, and a shape that is too
 * intricate for one is tried again on a coarser grid. */
#include "image/outline.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "image/outline/bridges.h"
#include "image/outline/contour.h"
#include "image/outline/fit.h"
#include "image/outline/tighten.h"
#include "image/outline/triangulate.h"

enum {
    /* The grid has at most as many cells as a square with this side for each vertex. */
    GRID_SIDE_PER_VERTEX = 16,
    MIN_GRID_SIDE = 256,
    MAX_GRID_SIDE = 512,
    /* The most points in a contour that is to be fitted. */
    BASE_POINTS = 160,
    POINTS_PER_VERTEX = 4,
    MAX_FAILED_FITS = 6,
    /* What an outline must save, against a quad. */
    LEAST_SAVED_PERCENT = 10,
    LEAST_SAVED_PIXELS = 32,
};

struct search {
    int max_vertices;
    struct bitmap needed;
    struct bitmap grid; /* Each bit stands for a square of 1 << shift pixels. */
    int shift;
    int failed_fits;
    struct polygon contour, fitted, tightened;
    struct polygon best; /* Of no loops at first. */
};

/* The scale by which a dent, a gap or a hole is too small to spend vertices on. */
static int64_t area_per_vertex(const struct search *search)
{
    return 2 * (int64_t)search->grid.width * search->grid.height / search->max_vertices;
}

static int64_t least_dent(const struct search *search)
{
    return MAX(1, area_per_vertex(search) / (16 * search->max_vertices));
}

static bool trace(struct search *search, const struct bitmap *grid)
{
    if (!contour_trace(&search->contour, grid, area_per_vertex(search) / 8))
        return false;
    contour_fill_dents(&search->contour, least_dent(search));
    return true;
}

/* Leaves the contour with few enough points to fit, and in pixels. */
static bool simplify(struct search *search)
{
    struct polygon *contour = &search->contour;
    int max_points = BASE_POINTS + POINTS_PER_VERTEX * search->max_vertices;
    for (int64_t dent = 2 * least_dent(search); polygon_point_count(contour) > max_points;
         dent *= 2) {
        if (dent > area_per_vertex(search) / 4)
            return false;
        contour_fill_dents(contour, dent);
    }
    for (int i = 0; i < polygon_point_count(contour); i++) {
        struct point *point = &contour->points[i];
        point->x = MIN(point->x << search->shift, search->needed.width);
        point->y = MIN(point->y << search->shift, search->needed.height);
    }
    return true;
}

/* False if an outline was found and an earlier one is better. */
static bool try_contour(struct search *search)
{
    struct size size = { search->needed.width, search->needed.height };
    if (!polygon_fit(&search->fitted, &search->contour, size, search->max_vertices) ||
        !polygon_covers(&search->fitted, &search->needed)) {
        search->failed_fits++;
        return true;
    }
    search->tightened = search->fitted;
    polygon_tighten(&search->tightened, &search->needed);
    const struct polygon *found =
        polygon_drop_misplaced(&search->tightened) ? &search->fitted : &search->tightened;
    if (search->best.loop_count && polygon_area(found) >= polygon_area(&search->best))
        return false;
    search->best = *found;
    return true;
}

/* Tries as many pieces as there are vertices for, and then fewer while that is better. */
static void try_grid(struct search *search)
{
    struct bridge bridges[POLYGON_MAX_LOOPS];
    struct bitmap joined;
    if (!trace(search, &search->grid) || !bitmap_copy(&joined, &search->grid))
        return;
    int count = bridges_plan(&search->contour, bridges), built = 0;
    int pieces = MIN(count + 1, MAX(1, search->max_vertices / 4));
    while (pieces > 1 && bridges[count + 1 - pieces].cost < area_per_vertex(search) / 256)
        pieces--;
    for (; pieces && search->failed_fits < MAX_FAILED_FITS; pieces = pieces * 2 / 3) {
        for (; built < count + 1 - pieces; built++)
            bitmap_draw_line(&joined, bridges[built].from, bridges[built].to);
        if ((built && !trace(search, &joined)) || !simplify(search) || !try_contour(search))
            break;
    }
    free(joined.words);
}

static bool saves_enough(const struct image *image, int64_t covered)
{
    int64_t whole = (int64_t)image->width * image->height, saved = whole - covered;
    return saved >= LEAST_SAVED_PIXELS && 100 * saved >= LEAST_SAVED_PERCENT * whole;
}

/* A long strip counts as small, or it would lose the little that there is to see across it. */
static bool is_grid_small(const struct search *search)
{
    int side = MAX(MIN_GRID_SIDE, MIN(GRID_SIDE_PER_VERTEX * search->max_vertices, MAX_GRID_SIDE));
    int width = search->grid.width, height = search->grid.height;
    return width * height <= side * side || MIN(width, height) <= side / 4;
}

static bool find_best(struct search *search, const struct image *image, int margin)
{
    struct bitmap *grid = &search->grid;
    if (!bitmap_of_alpha(&search->needed, image))
        return false;
    for (int i = 0; i < margin; i++)
        bitmap_grow(&search->needed);
    int64_t count = bitmap_count(&search->needed);
    if (!count || !saves_enough(image, count) || !bitmap_copy(grid, &search->needed))
        return false;
    /* Half of this pixel is for filtering, and half lets the vertices be rounded. */
    bitmap_grow(grid);
    while (search->failed_fits < MAX_FAILED_FITS && grid->width * grid->height > 1) {
        if (is_grid_small(search))
            try_grid(search);
        if (search->best.loop_count)
            return saves_enough(image, polygon_area(&search->best) / 2);
        bitmap_halve(grid);
        search->shift++;
    }
    return false;
}

bool outline_find(const struct image *image, int max_vertices, int margin, struct outline *outline)
{
    assert(max_vertices >= OUTLINE_MIN_VERTICES && max_vertices <= OUTLINE_MAX_VERTICES);
    *outline = (struct outline){ 0 };
    if (!saves_enough(image, 0))
        return false;
    struct search *search = xcalloc(1, sizeof *search);
    search->max_vertices = max_vertices;
    bool is_found = find_best(search, image, margin);
    if (is_found)
        polygon_triangulate(&search->best, outline);
    free(search->needed.words);
    free(search->grid.words);
    free(search);
    return is_found;
}
