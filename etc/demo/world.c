/* Tiles, props and the sky. Props stand on the bottom of their canvas. */
#include "etc/demo/sprites.h"

/* A tile's shape runs on past each side that meets a neighbour, so no outline shows there. */
static void draw_tile(cairo_t *cr, struct look look, double height)
{
    static const double pebbles[][3] = { { 18, 38, 5 }, { 44, 35, 3 }, { 38, 53, 6 } };
    double left = look.edge < 0 ? 4 : -TILE;
    double right = look.edge > 0 ? TILE - 4 : 2 * TILE;

    box(cr, left + 2, 8, right - left - 4, height - 8, 16);
    ink(cr, SOIL, 6);
    for (int i = 0; i < 3 && pebbles[i][1] < height - 12; i++)
        ellipse(cr, pebbles[i][0], pebbles[i][1], pebbles[i][2], 0.7 * pebbles[i][2]);
    fill(cr, blend(SOIL, CREAM, 0.25), 1);

    box(cr, left, 3, right - left, 16, 8);
    for (int x = -8; x <= TILE + 8; x += 16)
        if (x > left && x < right)
            circle(cr, fmin(fmax(x, left + 8), right - 8), 16, 8);
    ink(cr, look.colour, 4);
}

void draw_ground(cairo_t *cr, struct look look)
{
    draw_tile(cr, look, 2 * TILE);
}

void draw_ledge(cairo_t *cr, struct look look)
{
    draw_tile(cr, look, 44);
}

void draw_tileset(cairo_t *cr, struct look look)
{
    for (int is_ground = 0; is_ground < 2; is_ground++) {
        for (look.edge = -1; look.edge <= 1; look.edge++) {
            cairo_save(cr);
            cairo_translate(cr, (3 * is_ground + look.edge + 1) * TILE, 0);
            cairo_rectangle(cr, 0, 0, TILE, TILE);
            cairo_clip(cr);
            (is_ground ? draw_ground : draw_ledge)(cr, look);
            cairo_restore(cr);
        }
    }
}

static void add_leaves(cairo_t *cr, double x, double y, double size)
{
    circle(cr, x, y - 0.3 * size, 0.62 * size);
    circle(cr, x - 0.6 * size, y + 0.1 * size, 0.45 * size);
    circle(cr, x + 0.62 * size, y + 0.08 * size, 0.47 * size);
    circle(cr, x - 0.2 * size, y + 0.3 * size, 0.42 * size);
    circle(cr, x + 0.25 * size, y + 0.32 * size, 0.4 * size);
}

static void draw_fruit(cairo_t *cr, double x, double y, double radius)
{
    circle(cr, x, y, radius);
    shade(cr, RED, radius / 3);
}

void draw_tree(cairo_t *cr, struct look look)
{
    cairo_move_to(cr, 72, 253);
    cairo_curve_to(cr, 88, 235, 86, 190, 82, 130);
    cairo_line_to(cr, 110, 130);
    cairo_curve_to(cr, 106, 190, 106, 235, 122, 253);
    cairo_close_path(cr);
    capsule(cr, 100, 196, 134, 156, 6);
    ink(cr, BARK, 3);
    capsule(cr, 93, 200, 92, 222, 1.2);
    capsule(cr, 100, 224, 102, 240, 1.2);
    fill(cr, INK, 0.35);

    add_leaves(cr, 96, 116, 82);
    circle(cr, 96, 54, 46);
    circle(cr, 58, 78, 34);
    circle(cr, 136, 78, 32);
    ink(cr, look.colour, 14);
    add_leaves(cr, 88, 62, 44);
    add_leaves(cr, 134, 112, 28);
    add_leaves(cr, 50, 118, 24);
    shade(cr, blend(look.colour, GRASS, 0.7), 5);
    draw_fruit(cr, 90, 126, 7);
    draw_fruit(cr, 142, 78, 6);
    draw_fruit(cr, 52, 92, 6);
}

void draw_bush(cairo_t *cr, struct look look)
{
    add_leaves(cr, 56, 46, 46);
    ink(cr, look.colour, 16);
    add_leaves(cr, 52, 28, 18);
    shade(cr, blend(look.colour, GRASS, 0.7), 3);
    draw_fruit(cr, 26, 48, 4);
    draw_fruit(cr, 84, 44, 4);
}

void draw_rock(cairo_t *cr, struct look look)
{
    cairo_move_to(cr, 4, 45);
    cairo_curve_to(cr, 4, 26, 14, 8, 28, 6);
    cairo_curve_to(cr, 46, 4, 54, 24, 56, 45);
    cairo_close_path(cr);
    ink(cr, look.colour, 7);
    box(cr, 42, 29, 26, 16, 8);
    ink(cr, look.colour, 4);
    cairo_move_to(cr, 31, 9);
    cairo_line_to(cr, 27, 19);
    cairo_line_to(cr, 32, 25);
    stroke(cr, blend(look.colour, INK, 0.5), 2);
}

void draw_crate(cairo_t *cr, struct look look)
{
    int dark = blend(look.colour, INK, 0.5);
    box(cr, 3, 3, 58, 58, 5);
    ink(cr, look.colour, 3);
    box(cr, 12, 12, 40, 39, 2);
    fill(cr, blend(look.colour, INK, 0.25), 1);
    for (int x = 12; x < 52; x += 10)
        cairo_rectangle(cr, x, 12, 10, 39);
    stroke(cr, dark, 1.5);
    capsule(cr, 14, 49, 50, 14, 5.5);
    fill(cr, dark, 1);
    capsule(cr, 14, 49, 50, 14, 4);
    shade(cr, look.colour, 2);
    for (int corner = 0; corner < 4; corner++)
        circle(cr, corner % 2 ? 56 : 8, corner < 2 ? 9 : 55, 1.5);
    fill(cr, dark, 1);
}

void draw_sign(cairo_t *cr, struct look look)
{
    box(cr, 27, 4, 10, 73, 3);
    ink(cr, BARK, 3);
    box(cr, 4, 12, 56, 32, 6);
    ink(cr, look.colour, 4);
    cairo_move_to(cr, 17, 27);
    cairo_line_to(cr, 46, 27);
    cairo_move_to(cr, 38, 20);
    cairo_line_to(cr, 46, 27);
    cairo_line_to(cr, 38, 34);
    stroke(cr, CREAM, 4.5);
}

void draw_mushroom(cairo_t *cr, struct look look)
{
    box(cr, 17, 22, 14, 23, 6);
    ink(cr, CREAM, 3);
    cairo_move_to(cr, 4, 25);
    cairo_curve_to(cr, 4, -2, 44, -2, 44, 25);
    cairo_curve_to(cr, 38, 31, 10, 31, 4, 25);
    cairo_close_path(cr);
    ink(cr, look.colour, 4);
    circle(cr, 15, 17, 4);
    circle(cr, 27, 12, 3);
    circle(cr, 34, 20, 3);
    fill(cr, CREAM, 1);
}

void draw_flower(cairo_t *cr, struct look look)
{
    capsule(cr, 16, 20, 16, 45, 1.2);
    capsule(cr, 18, 40, 24, 35, 2);
    ink(cr, GRASS, 0);
    for (int petal = 0; petal < 5; petal++)
        circle(cr, 16 + 7 * sin(petal * TURN / 5), 16 - 7 * cos(petal * TURN / 5), 5);
    ink(cr, look.colour, 2);
    circle(cr, 16, 16, 4);
    shade(cr, GOLD, 1);
}

void draw_cloud(cairo_t *cr, struct look look)
{
    capsule(cr, 20, 52, 140, 52, 17);
    circle(cr, 54, 38, 24);
    circle(cr, 92, 33, 30);
    set_gradient(cr, 30, look.colour, 70, blend(look.colour, SKY, 0.3));
    cairo_fill(cr);
}

/* A whole number of waves fits the width, so the sky can scroll round. */
static double ridge_at(double x, double level, double height, int waves)
{
    double angle = TURN * x / SKY_WIDTH;
    return level - height * (sin(waves * angle + level) + 0.4 * sin((2 * waves + 1) * angle));
}

static void draw_ridge(cairo_t *cr, double level, double height, int waves, int colour, int pine)
{
    cairo_move_to(cr, 0, SKY_HEIGHT);
    for (int x = 0; x <= SKY_WIDTH; x += 4)
        cairo_line_to(cr, x, ridge_at(x, level, height, waves));
    cairo_line_to(cr, SKY_WIDTH, SKY_HEIGHT);
    for (int x = 24; pine && x < SKY_WIDTH - 16; x += 18 + x * x % 67) {
        double tall = pine * (0.8 + 0.1 * (x % 5));
        cairo_move_to(cr, x - tall / 3, ridge_at(x, level, height, waves) + 12);
        cairo_rel_line_to(cr, tall / 3, -tall);
        cairo_rel_line_to(cr, tall / 3, tall);
    }
    set_gradient(cr, level - height, colour, level + 150, blend(colour, CREAM, 0.45));
    cairo_fill(cr);
}

void draw_sky(cairo_t *cr, struct look look)
{
    set_gradient(cr, 0, look.colour, 360, CREAM);
    cairo_paint(cr);
    for (int radius = 100; radius >= 40; radius -= 20) {
        circle(cr, 600, 150, radius);
        fill(cr, blend(CREAM, WHITE, 0.5), radius == 40 ? 1 : 0.16);
    }
    draw_ridge(cr, 280, 48, 3, blend(blend(look.colour, PLUM, 0.3), CREAM, 0.35), 0);
    draw_ridge(cr, 356, 24, 2, blend(blend(look.colour, TEAL, 0.5), CREAM, 0.25), 40);
    draw_ridge(cr, 425, 16, 2, blend(blend(TEAL, LEAF, 0.5), CREAM, 0.2), 60);
}
