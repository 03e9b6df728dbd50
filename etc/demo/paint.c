#include "etc/demo/paint.h"

enum { OUTLINE = 5, RIM = 2 };

static double channel(int colour, int shift)
{
    return ((colour >> shift) & 0xff) / 255.0;
}

int blend(int from, int to, double share)
{
    int mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double value = channel(from, shift) * (1 - share) + channel(to, shift) * share;
        mixed |= (int)lround(value * 255) << shift;
    }
    return mixed;
}

void set_colour(cairo_t *cr, int colour, double alpha)
{
    cairo_set_source_rgba(cr, channel(colour, 16), channel(colour, 8), channel(colour, 0), alpha);
}

static void add_stop(cairo_pattern_t *gradient, double at, int colour)
{
    cairo_pattern_add_color_stop_rgb(gradient, at, channel(colour, 16), channel(colour, 8),
                                     channel(colour, 0));
}

void set_gradient(cairo_t *cr, double top, int top_colour, double bottom, int bottom_colour)
{
    cairo_pattern_t *gradient = cairo_pattern_create_linear(0, top, 0, bottom);
    add_stop(gradient, 0, top_colour);
    add_stop(gradient, 1, bottom_colour);
    cairo_set_source(cr, gradient);
    cairo_pattern_destroy(gradient);
}

void circle(cairo_t *cr, double x, double y, double radius)
{
    ellipse(cr, x, y, radius, radius);
}

void ellipse(cairo_t *cr, double x, double y, double radius_x, double radius_y)
{
    cairo_save(cr);
    cairo_translate(cr, x, y);
    cairo_scale(cr, radius_x, radius_y);
    cairo_new_sub_path(cr);
    cairo_arc(cr, 0, 0, 1, 0, TURN);
    cairo_close_path(cr);
    cairo_restore(cr);
}

void box(cairo_t *cr, double x, double y, double width, double height, double corner)
{
    cairo_new_sub_path(cr);
    cairo_arc(cr, x + width - corner, y + height - corner, corner, 0, TURN / 4);
    cairo_arc(cr, x + corner, y + height - corner, corner, TURN / 4, TURN / 2);
    cairo_arc(cr, x + corner, y + corner, corner, TURN / 2, TURN * 3 / 4);
    cairo_arc(cr, x + width - corner, y + corner, corner, TURN * 3 / 4, TURN);
    cairo_close_path(cr);
}

void capsule(cairo_t *cr, double x0, double y0, double x1, double y1, double radius)
{
    double angle = atan2(y1 - y0, x1 - x0);
    cairo_new_sub_path(cr);
    cairo_arc(cr, x1, y1, radius, angle - TURN / 4, angle + TURN / 4);
    cairo_arc(cr, x0, y0, radius, angle + TURN / 4, angle + TURN * 3 / 4);
    cairo_close_path(cr);
}

void fill(cairo_t *cr, int colour, double alpha)
{
    set_colour(cr, colour, alpha);
    cairo_fill(cr);
}

void stroke(cairo_t *cr, int colour, double width)
{
    set_colour(cr, colour, 1);
    cairo_set_line_width(cr, width);
    cairo_stroke(cr);
}

static void clip_to_shifted(cairo_t *cr, const cairo_path_t *path, double down)
{
    cairo_save(cr);
    cairo_translate(cr, 0, down);
    cairo_append_path(cr, path);
    cairo_restore(cr);
    cairo_clip(cr);
}

/* Three coats, each within the last: the shadow, the bright rim, and the body. */
void shade(cairo_t *cr, int colour, double depth)
{
    double left, top, right, bottom;
    cairo_path_extents(cr, &left, &top, &right, &bottom);
    cairo_path_t *path = cairo_copy_path(cr);
    cairo_save(cr);
    cairo_clip(cr);
    set_colour(cr, blend(colour, 0x5a2a6e, 0.3), 1);
    cairo_paint(cr);
    clip_to_shifted(cr, path, -depth);
    set_colour(cr, blend(colour, CREAM, 0.5), 1);
    cairo_paint(cr);
    clip_to_shifted(cr, path, RIM);
    set_gradient(cr, top, blend(colour, CREAM, 0.14), bottom, blend(colour, 0x5a2a6e, 0.08));
    cairo_paint(cr);
    cairo_restore(cr);
    cairo_path_destroy(path);
}

void ink(cairo_t *cr, int colour, double depth)
{
    set_colour(cr, INK, 1);
    cairo_set_line_width(cr, OUTLINE);
    cairo_stroke_preserve(cr);
    shade(cr, colour, depth);
}
