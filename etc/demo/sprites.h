/* The demo's pictures. Each function draws one on a clear canvas, of the size in draw-art.c. */
#ifndef DEMO_SPRITES_H
#define DEMO_SPRITES_H
#include "etc/demo/paint.h"

enum { TILE = 64, HERO_SIDE = 160, SKY_WIDTH = 960, SKY_HEIGHT = 540 };
enum { GLYPH_WIDTH = 20, GLYPH_HEIGHT = 32, FONT_COLUMNS = 16 };
enum { FONT_WIDTH = FONT_COLUMNS * GLYPH_WIDTH, FONT_HEIGHT = 6 * GLYPH_HEIGHT };

/* Which of a sprite's versions to draw. */
struct look {
    double phase; /* How far through an animation, from 0 to below 1. */
    int colour;
    int edge; /* For a tile: -1 at the ground's left end, 1 at its right, else 0. */
};

void draw_hero_run(cairo_t *cr, struct look look);
void draw_hero_idle(cairo_t *cr, struct look look);

void draw_coin(cairo_t *cr, struct look look);
void draw_heart(cairo_t *cr, struct look look);
void draw_panel(cairo_t *cr, struct look look); /* Stretches inside insets of 24. */
void draw_button(cairo_t *cr, struct look look);

void draw_ground(cairo_t *cr, struct look look);
void draw_ledge(cairo_t *cr, struct look look);
void draw_tileset(cairo_t *cr, struct look look); /* Three of ledge, then three of ground. */
void draw_tree(cairo_t *cr, struct look look);
void draw_bush(cairo_t *cr, struct look look);
void draw_rock(cairo_t *cr, struct look look);
void draw_crate(cairo_t *cr, struct look look);
void draw_sign(cairo_t *cr, struct look look);
void draw_mushroom(cairo_t *cr, struct look look);
void draw_flower(cairo_t *cr, struct look look);
void draw_cloud(cairo_t *cr, struct look look);
void draw_sky(cairo_t *cr, struct look look);

void draw_font_page(cairo_t *cr, struct look look);
char *describe_font(const char *page); /* As a BMFont file, for the caller to free. */

#endif
