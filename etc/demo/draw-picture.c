/* draw-picture ART_DIR PAGE OUT: a scene made of the demo art, beside an atlas page of it. */
#include <stdio.h>
#include <stdlib.h>

#include "base/geometry.h"
#include "base/memory.h"
#include "etc/demo/sprites.h"

enum { GAP = 16, CORNER = 14, CHECKER = 12, GROUND = SKY_HEIGHT - TILE, LEDGE = 290 };

/* Each stands with the middle of its canvas's bottom edge at x, y. Back to front. */
static const struct {
    const char *name;
    int x, y;
} scene[] = {
    { "background/sky", 480, 540 },
    { "world/cloud", 390, 130 },
    { "world/cloud", 830, 170 },
    { "world/tree", 110, GROUND + 6 },
    { "world/bush", 205, GROUND + 6 },
    { "world/mushroom", 42, GROUND + 6 },
    { "world/daisy", 290, GROUND + 6 },
    { "world/sign", 520, GROUND + 6 },
    { "world/rock", 742, GROUND + 6 },
    { "world/violet", 806, GROUND + 6 },
    { "world/crate", 880, GROUND + 5 },
    { "world/crate", 942, GROUND + 5 },
    { "world/crate", 915, GROUND - 56 },
    { "world/ledge_left", 672, LEDGE + TILE },
    { "world/ledge", 736, LEDGE + TILE },
    { "world/ledge_right", 800, LEDGE + TILE },
    { "world/daisy", 680, LEDGE + 4 },
    { "world/mushroom", 790, LEDGE + 4 },
    { "coin/spin_01", 470, 330 },
    { "coin/spin_02", 518, 288 },
    { "coin/spin_03", 570, 262 },
    { "coin/spin_07", 622, 246 },
    { "coin/spin_08", 734, 280 },
    { "hero/run_03", 385, GROUND },
    { "ui/button", 892, 72 },
};

static cairo_surface_t *load(const char *path)
{
    cairo_surface_t *image = cairo_image_surface_create_from_png(path);
    if (cairo_surface_status(image)) {
        fprintf(stderr, "draw-picture: %s: %s\n", path,
                cairo_status_to_string(cairo_surface_status(image)));
        exit(EXIT_FAILURE);
    }
    return image;
}

static cairo_surface_t *load_sprite(const char *art, const char *name)
{
    char *path = xformat("%s/%s.png", art, name);
    cairo_surface_t *image = load(path);
    free(path);
    return image;
}

static void stand(cairo_t *cr, const char *art, const char *name, int x, int y)
{
    cairo_surface_t *image = load_sprite(art, name);
    cairo_set_source_surface(cr, image, x - cairo_image_surface_get_width(image) / 2.0,
                             y - cairo_image_surface_get_height(image));
    cairo_paint(cr);
    cairo_surface_destroy(image);
}

static void draw_nine_slices(cairo_t *cr, cairo_surface_t *image, int width, int height)
{
    const int inset = 24;
    int side = cairo_image_surface_get_width(image);
    const double from[] = { 0, inset, side - inset, side };
    const double x[] = { 0, inset, width - inset, width };
    const double y[] = { 0, inset, height - inset, height };
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            double wide = from[column + 1] - from[column];
            double tall = from[row + 1] - from[row];
            cairo_save(cr);
            cairo_translate(cr, x[column], y[row]);
            cairo_scale(cr, (x[column + 1] - x[column]) / wide, (y[row + 1] - y[row]) / tall);
            cairo_set_source_surface(cr, image, -from[column], -from[row]);
            cairo_rectangle(cr, 0, 0, wide, tall);
            cairo_fill(cr);
            cairo_restore(cr);
        }
    }
}

static void draw_scene(cairo_t *cr, const char *art)
{
    static const char *const ground[] = { "world/ground", "world/ground_right", NULL,
                                          NULL,           "world/ground_left",  "world/ground" };
    const int first_edge = 8; /* The column of the tile before the pit. */
    cairo_save(cr);
    box(cr, 0, 0, SKY_WIDTH, SKY_HEIGHT, CORNER);
    cairo_clip(cr);
    for (size_t i = 0; i < ARRAY_LEN(scene); i++)
        stand(cr, art, scene[i].name, scene[i].x, scene[i].y);
    for (int column = 0; column < SKY_WIDTH / TILE; column++) {
        const char *tile = ground[MIN(MAX(column - first_edge + 1, 0), 5)];
        if (tile)
            stand(cr, art, tile, column * TILE + TILE / 2, SKY_HEIGHT);
    }

    cairo_translate(cr, 20, 20);
    cairo_surface_t *panel = load_sprite(art, "ui/panel");
    draw_nine_slices(cr, panel, 176, 76);
    cairo_surface_destroy(panel);
    for (int i = 0; i < 3; i++)
        stand(cr, art, i < 2 ? "ui/heart" : "ui/heart_empty", 46 + 42 * i, 57);
    cairo_restore(cr);
}

static void draw_page(cairo_t *cr, cairo_surface_t *page, int width, double scale)
{
    box(cr, 0, 0, width, SKY_HEIGHT, CORNER);
    cairo_clip(cr);
    set_colour(cr, blend(STONE, WHITE, 0.8), 1);
    cairo_paint(cr);
    for (int y = 0; y < SKY_HEIGHT; y += CHECKER)
        for (int x = y % (2 * CHECKER); x < width; x += 2 * CHECKER)
            cairo_rectangle(cr, x, y, CHECKER, CHECKER);
    fill(cr, STONE, 0.25);
    cairo_translate(cr, CHECKER, CHECKER);
    cairo_scale(cr, scale, scale);
    cairo_set_source_surface(cr, page, 0, 0);
    cairo_paint(cr);
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("Usage: draw-picture ART_DIR PAGE OUT\n", stderr);
        return 2;
    }
    cairo_surface_t *page = load(argv[2]);
    double scale = (SKY_HEIGHT - 2.0 * CHECKER) / cairo_image_surface_get_height(page);
    int page_width = (int)ceil(cairo_image_surface_get_width(page) * scale) + 2 * CHECKER;
    cairo_surface_t *picture =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, SKY_WIDTH + GAP + page_width, SKY_HEIGHT);
    cairo_t *cr = cairo_create(picture);
    draw_scene(cr, argv[1]);
    cairo_translate(cr, SKY_WIDTH + GAP, 0);
    draw_page(cr, page, page_width, scale);

    cairo_status_t status = cairo_surface_write_to_png(picture, argv[3]);
    if (status)
        fprintf(stderr, "draw-picture: %s: %s\n", argv[3], cairo_status_to_string(status));
    cairo_destroy(cr);
    cairo_surface_destroy(picture);
    cairo_surface_destroy(page);
    return status ? EXIT_FAILURE : EXIT_SUCCESS;
}
