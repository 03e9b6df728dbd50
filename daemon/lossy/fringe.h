/* The colour under clear pixels. Private to the quantiser.
 *
 * A GPU that filters straight alpha mixes it into a sprite's edge, so a palette with one clear
 * entry would draw dark outlines. On a premultiplied page such colour is light, and shows by
 * itself. */
#ifndef LOSSY_FRINGE_H
#define LOSSY_FRINGE_H
#include "lossy/cluster.h"
#include "lossy/fidelity.h"

/* The squared error in an edge, summed over the channels, that passes unseen. */
enum { FRINGE_UNSEEN = 3 * 10 * 10 };

/* What a squared error in the colour of a pixel, apart from its alpha, is multiplied by on its way
 * to the screen, beyond what fidelity.h counts. */
float fringe_exposure(const struct original *original, int x, int y);

static inline float4 fringe_point(const uint8_t *colour)
{
    return (float4){ colour[0], colour[1], colour[2], 255 };
}

struct fringe {
    struct samples samples;
    float *exposures; /* The greatest among each sample's pixels. */
};

void fringe_find(const struct original *original, struct fringe *fringe);
void fringe_free(struct fringe *fringe);

/* The fewest colours, up to `most`, that leave no fringe to be seen. Black is taken to be at hand
 * already. They are opaque here, and are to be written with alpha 0. */
void fringe_choose(const struct fringe *fringe, int most, struct palette *palette);

#endif
