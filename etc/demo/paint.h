/* The demo art's palette and brushes. Shapes add to cairo's path; inking paints and clears it. */
#ifndef DEMO_PAINT_H
#define DEMO_PAINT_H
#include <cairo.h>
#include <math.h>

#define TURN (2 * M_PI)

/* Colours are 0xRRGGBB. */
enum {
    INK = 0x35254a,
    WHITE = 0xffffff,
    CREAM = 0xfff1d6,
    GOLD = 0xffc93c,
    AMBER = 0xe8962e,
    FUR = 0xf5803a,
    RED = 0xe8475f,
    PLUM = 0x8a55b8,
    BLUE = 0x4a72d4,
    TEAL = 0x22b3a6,
    GRASS = 0x7fcf5a,
    LEAF = 0x45ad68,
    WOOD = 0xcf9257,
    BARK = 0x8f5b45,
    SOIL = 0xa86b4c,
    STONE = 0x9fa6c4,
    SKY = 0x6dbbef,
};

int blend(int from, int to, double share);
void set_colour(cairo_t *cr, int colour, double alpha);
void set_gradient(cairo_t *cr, double top, int top_colour, double bottom, int bottom_colour);

void circle(cairo_t *cr, double x, double y, double radius);
void ellipse(cairo_t *cr, double x, double y, double radius_x, double radius_y);
void box(cairo_t *cr, double x, double y, double width, double height, double corner);
void capsule(cairo_t *cr, double x0, double y0, double x1, double y1, double radius);

void fill(cairo_t *cr, int colour, double alpha);
void stroke(cairo_t *cr, int colour, double width);

/* Fills the path, lit from above, with a shadow `depth` pixels deep along its underside. */
void shade(cairo_t *cr, int colour, double depth);
/* The same inside an outline. Shapes that overlap get one outline round them all. */
void ink(cairo_t *cr, int colour, double depth);

#endif
