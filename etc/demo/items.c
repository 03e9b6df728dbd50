/* Things to pick up, and the interface. */
#include "etc/demo/sprites.h"

static void add_star(cairo_t *cr, double radius)
{
    for (int point = 0; point < 10; point++) {
        double reach = point % 2 ? radius / 2 : radius;
        cairo_line_to(cr, reach * sin(point * TURN / 10), -reach * cos(point * TURN / 10));
    }
    cairo_close_path(cr);
}

/* Both faces are alike, so half a turn is the whole loop. */
void draw_coin(cairo_t *cr, struct look look)
{
    const double radius = 19;
    double angle = look.phase * TURN / 2;
    double width = fmax(fabs(cos(angle)), 0.08);
    double face = copysign(3.5 * sin(angle), cos(angle));

    cairo_translate(cr, 24, 24);
    ellipse(cr, -face, 0, radius * width, radius);
    ellipse(cr, face, 0, radius * width, radius);
    cairo_rectangle(cr, -fabs(face), -radius, 2 * fabs(face), 2 * radius);
    ink(cr, AMBER, 3);

    cairo_translate(cr, face, 0);
    cairo_scale(cr, width, 1);
    circle(cr, 0, 0, radius);
    shade(cr, look.colour, 3);
    circle(cr, 0, 0, radius - 5);
    fill(cr, AMBER, 0.8);
    add_star(cr, 11);
    fill(cr, blend(look.colour, WHITE, 0.6), 1);
}

void draw_heart(cairo_t *cr, struct look look)
{
    cairo_move_to(cr, 20, 12);
    cairo_curve_to(cr, 25, 1, 37, 5, 36, 16);
    cairo_curve_to(cr, 35, 24, 26, 31, 20, 35);
    cairo_curve_to(cr, 14, 31, 5, 24, 4, 16);
    cairo_curve_to(cr, 3, 5, 15, 1, 20, 12);
    cairo_close_path(cr);
    ink(cr, look.colour, 4);
    capsule(cr, 9.5, 15, 12, 11.5, 1.8);
    fill(cr, WHITE, 0.8);
}

void draw_panel(cairo_t *cr, struct look look)
{
    box(cr, 3, 3, 90, 90, 16);
    ink(cr, look.colour, 4);
    box(cr, 12, 12, 72, 70, 9);
    stroke(cr, blend(look.colour, INK, 0.55), 4);
    box(cr, 12, 12, 72, 70, 9);
    fill(cr, CREAM, 1);
    for (int corner = 0; corner < 4; corner++) {
        circle(cr, corner % 2 ? 82 : 14, corner < 2 ? 14 : 80, 3);
        ink(cr, GOLD, 1);
    }
}

void draw_button(cairo_t *cr, struct look look)
{
    box(cr, 3, 3, 90, 42, 14);
    ink(cr, look.colour, 6);
    cairo_move_to(cr, 42, 14);
    cairo_line_to(cr, 57, 22);
    cairo_line_to(cr, 42, 30);
    cairo_close_path(cr);
    ink(cr, CREAM, 0);
}
