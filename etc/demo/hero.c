/* A fox in a coat, facing right, posed by a few angles. */
#include <stdbool.h>

#include "etc/demo/sprites.h"

/* Radians from straight down, forwards; the lower half's is relative to the upper's. */
struct limb {
    double upper, lower;
};

struct pose {
    double lift, lean;
    double wind;                  /* 0 lets the scarf hang, 1 streams it. */
    double flutter;               /* -1 to 1, for the scarf and the tail. */
    struct limb legs[2], arms[2]; /* Far, then near. */
    bool blink;
};

/* Adds a two-part limb to the path, and gives where it ends. */
static void add_limb(cairo_t *cr, struct limb limb, double length, double radius, double end[2])
{
    double x = length * sin(limb.upper);
    double y = length * cos(limb.upper);
    end[0] = x + length * sin(limb.upper + limb.lower);
    end[1] = y + length * cos(limb.upper + limb.lower);
    capsule(cr, 0, 0, x, y, radius);
    capsule(cr, x, y, end[0], end[1], radius);
}

static void draw_leg(cairo_t *cr, double x, struct limb limb, double darkness)
{
    double foot[2];
    cairo_save(cr);
    cairo_translate(cr, x, 0);
    add_limb(cr, limb, 12, 5, foot);
    ink(cr, blend(FUR, INK, darkness), 0);
    cairo_translate(cr, foot[0], foot[1]);
    cairo_rotate(cr, -0.8 * (limb.upper + limb.lower));
    box(cr, -6, -4, 18, 11, 5);
    ink(cr, blend(BARK, INK, darkness), 3);
    cairo_restore(cr);
}

static void draw_arm(cairo_t *cr, double x, struct limb limb, int coat, double darkness)
{
    double paw[2];
    cairo_save(cr);
    cairo_translate(cr, x, -24);
    add_limb(cr, limb, 9, 4.5, paw);
    ink(cr, blend(coat, INK, darkness), 2);
    circle(cr, paw[0], paw[1], 5);
    ink(cr, blend(CREAM, INK, darkness), 2);
    cairo_restore(cr);
}

static void add_tail(cairo_t *cr)
{
    cairo_move_to(cr, 0, 3);
    cairo_curve_to(cr, -18, 14, -48, 10, -52, -22);
    cairo_curve_to(cr, -34, -20, -18, -24, 0, -4);
    cairo_close_path(cr);
}

static void draw_tail(cairo_t *cr, const struct pose *pose)
{
    cairo_save(cr);
    cairo_translate(cr, -10, -4);
    cairo_rotate(cr, 0.16 * pose->flutter + 0.15 - 0.45 * pose->wind);
    add_tail(cr);
    ink(cr, FUR, 5);
    circle(cr, -54, -20, 15);
    circle(cr, -40, -21, 8);
    circle(cr, -46, -5, 8);
    cairo_clip(cr);
    add_tail(cr);
    shade(cr, CREAM, 5);
    cairo_restore(cr);
}

static void draw_scarf_end(cairo_t *cr, const struct pose *pose)
{
    double wave = (1 + 5 * pose->wind) * pose->flutter;
    cairo_save(cr);
    cairo_translate(cr, -8, -33);
    cairo_rotate(cr, 0.9 * (pose->wind - 1));
    cairo_move_to(cr, 0, -4);
    cairo_curve_to(cr, -12, -4 - wave, -22, -6 + wave, -36, -8 - wave);
    cairo_line_to(cr, -31, -1 - wave);
    cairo_line_to(cr, -36, 5 - wave);
    cairo_curve_to(cr, -22, 6 + wave, -12, 4 - wave, 0, 4);
    cairo_close_path(cr);
    ink(cr, GOLD, 3);
    cairo_restore(cr);
}

static void add_ear(cairo_t *cr, double size)
{
    cairo_move_to(cr, -12 * size, 4);
    cairo_curve_to(cr, -13 * size, -10 * size, -7 * size, -21 * size, 0, -27 * size);
    cairo_curve_to(cr, 7 * size, -21 * size, 13 * size, -10 * size, 12 * size, 4);
    cairo_close_path(cr);
}

static void draw_ear(cairo_t *cr, double x, double tilt)
{
    cairo_save(cr);
    cairo_translate(cr, x, -16);
    cairo_rotate(cr, tilt);
    add_ear(cr, 1);
    ink(cr, FUR, 0);
    add_ear(cr, 0.62);
    fill(cr, blend(RED, INK, 0.45), 1);
    cairo_restore(cr);
}

static void draw_eye(cairo_t *cr, double x, bool blink)
{
    if (blink) {
        cairo_arc(cr, x, -3, 4, TURN / 12, TURN * 5 / 12);
        stroke(cr, INK, 2.5);
        return;
    }
    ellipse(cr, x, -2, 3.6, 5.4);
    fill(cr, INK, 1);
    circle(cr, x + 1, -4.2, 1.6);
    fill(cr, WHITE, 1);
}

static void add_skull(cairo_t *cr)
{
    cairo_move_to(cr, -33, 9);
    cairo_curve_to(cr, -29, 5, -28, 0, -27, -5);
    cairo_curve_to(cr, -22, -30, 22, -30, 27, -5);
    cairo_curve_to(cr, 28, 1, 32, 4, 36, 6);
    cairo_curve_to(cr, 28, 28, -20, 28, -33, 9);
    cairo_close_path(cr);
}

static void draw_head(cairo_t *cr, const struct pose *pose)
{
    double sway = pose->wind * (0.06 * pose->flutter - 0.25);
    cairo_save(cr);
    cairo_translate(cr, 3, -55);
    cairo_rotate(cr, -0.6 * pose->lean);
    draw_ear(cr, 14, 0.3 + sway);
    draw_ear(cr, -14, -0.35 + sway);
    add_skull(cr);
    ink(cr, FUR, 4);

    cairo_save(cr);
    ellipse(cr, -11, 18, 24, 15);
    ellipse(cr, 27, 17, 18, 14);
    cairo_clip(cr);
    add_skull(cr);
    shade(cr, CREAM, 4);
    cairo_restore(cr);

    draw_eye(cr, -1, pose->blink);
    draw_eye(cr, 19, pose->blink);
    ellipse(cr, -10, 9, 5, 3);
    fill(cr, RED, 0.35);
    ellipse(cr, 12, 8, 4, 3);
    fill(cr, INK, 1);
    cairo_arc(cr, 8, 10, 4.5, TURN / 12, TURN * 5 / 12);
    stroke(cr, INK, 1.8);
    cairo_restore(cr);
}

/* Back to front, about the hips. */
static void draw_hero(cairo_t *cr, const struct pose *pose, int coat)
{
    cairo_translate(cr, HERO_SIDE / 2.0 + 2, HERO_SIDE - 35 - pose->lift);
    cairo_rotate(cr, pose->lean);
    draw_tail(cr, pose);
    draw_scarf_end(cr, pose);
    draw_arm(cr, 10, pose->arms[0], coat, 0.25);
    draw_leg(cr, 7 - 4 * pose->wind, pose->legs[0], 0.25);
    draw_leg(cr, -7 + 4 * pose->wind, pose->legs[1], 0);

    cairo_move_to(cr, -11, -34);
    cairo_line_to(cr, 12, -34);
    cairo_curve_to(cr, 17, -22, 19, -10, 18, 2);
    cairo_curve_to(cr, 8, 8, -8, 8, -18, 2);
    cairo_curve_to(cr, -18, -10, -16, -22, -11, -34);
    cairo_close_path(cr);
    ink(cr, coat, 5);
    circle(cr, 9, -17, 2);
    circle(cr, 10, -8, 2);
    fill(cr, GOLD, 1);

    draw_arm(cr, -6, pose->arms[1], coat, 0);
    capsule(cr, -11, -32, 13, -31, 5.5);
    ink(cr, GOLD, 3);
    draw_head(cr, pose);
}

void draw_hero_run(cairo_t *cr, struct look look)
{
    double stride = TURN * look.phase;
    struct pose pose = {
        .lift = 5 - 4 * cos(2 * stride), .lean = 0.16, .wind = 1, .flutter = sin(2 * stride + 1)
    };
    for (int side = 0; side < 2; side++) {
        double step = stride + side * TURN / 2;
        /* The knee bends most while the leg swings forwards. */
        pose.legs[side] = (struct limb){ 0.4 + sin(step), -0.85 - 0.7 * cos(step + 0.4) };
        pose.arms[side] = (struct limb){ -1.1 * sin(step), 1.3 };
    }
    draw_hero(cr, &pose, look.colour);
}

void draw_hero_idle(cairo_t *cr, struct look look)
{
    double bend = 0.2 - 0.2 * cos(TURN * look.phase);
    struct pose pose = { .lift = 24 * (cos(bend) - 1),
                         .flutter = sin(TURN * look.phase),
                         .legs = { { bend, -2 * bend }, { bend, -2 * bend } },
                         .arms = { { 0.45, bend }, { -0.25, 0.3 + bend } },
                         .blink = look.phase > 0.8 };
    draw_hero(cr, &pose, look.colour);
}
