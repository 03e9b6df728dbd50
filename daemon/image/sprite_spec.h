/* How a picture is to be made into a sprite. */
#ifndef IMAGE_SPRITE_SPEC_H
#define IMAGE_SPRITE_SPEC_H
#include "image/image.h"

enum filter { FILTER_MITCHELL, FILTER_LANCZOS, FILTER_BOX, FILTER_NEAREST };

struct sprite_spec {
    struct size size; /* Of the untrimmed result; each side may shrink, grow or stay. */
    enum filter filter;
    bool trim;
    /* With `trim`: the source's margins with less alpha than this count as clear. They are found
     * before scaling, which would make a thin line as faint as a shadow. */
    int trim_threshold;
    struct rect drawn; /* Or empty. The source is all zero outside it, and is not searched there. */
    struct rect kept;  /* Or empty. Of the result: trimming leaves it, unless nothing shows. */
    bool premultiply;
    bool wrap; /* Filter and bleed round the edges, where they are otherwise clamped. */
    bool data; /* Not colour: four plain channels, with no gamma, bleed or premultiplication. */
    bool pixels_only; /* The sprite's digest and opacity are not wanted. */
};

/* One side of a picture at a scale: rounded half up, and never 0. */
static inline int scaled_side(int side, double scale)
{
    double exact = side * scale + 0.5;
    return exact < 1 ? 1 : exact > IMAGE_MAX_SIDE ? IMAGE_MAX_SIDE + 1 : (int)exact;
}

#endif
