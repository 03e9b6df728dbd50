/* The canvas of an animated picture, on which each image is drawn over what the last one left.
 * GIF, APNG and WebP agree in this. Private to codec/. */
#ifndef CODEC_CANVAS_H
#define CODEC_CANVAS_H
#include "codec/codec.h"

/* What becomes of a patch's rectangle before the next is drawn. The order is APNG's. */
enum disposal { DISPOSAL_KEEP, DISPOSAL_CLEAR, DISPOSAL_RESTORE };

struct canvas_patch {
    struct rect place; /* What lies outside the canvas is cut off. */
    bool blends;       /* Otherwise it replaces what is there, alpha and all. */
    enum disposal disposal;
};

struct canvas {
    struct image image;
    bool converts;                  /* The patches are to be in sRGB. */
    const struct viewer *viewer;    /* If NULL, only the first frame is wanted. */
    struct orientation orientation; /* The viewer is shown each frame turned by this. */
    bool is_finished;               /* No more frames are wanted. */
    struct canvas_patch last;
    struct image covered; /* What `last` was drawn over, if that is to be restored. */
};

bool canvas_begin(struct canvas *canvas, struct size size, struct error *err);
bool canvas_draw(struct canvas *canvas, struct canvas_patch patch, const struct image *pixels,
                 struct error *err);
/* Ends a frame. The time is as the file states it. */
bool canvas_show(struct canvas *canvas, int milliseconds, struct error *err);
void canvas_free(struct canvas *canvas);

/* As a codec's `decode`, by way of its `play`. */
bool canvas_first_frame(const struct codec *codec, struct bytes file, bool converts,
                        struct image *image, struct error *err);

#endif
