/* The filter weights for scaling one side of a picture. Private to image/. */
#ifndef IMAGE_AXIS_H
#define IMAGE_AXIS_H
#include "image/kernels.h"
#include "image/sprite_spec.h"

/* No source pixel lies in more windows than this, unless the side grows. */
enum { AXIS_MAX_OVERLAP = 8 };

struct axis {
    int size;               /* Of the output. */
    int taps;               /* In every window; even. */
    struct window *windows; /* One for each output pixel. They reach past the source's edges. */
};

/* A side that keeps its size is not filtered. The sizes are within the image limits and not 0. */
void axis_create(struct axis *axis, enum filter filter, int from, int to);
void axis_free(struct axis *axis); /* Accepts all zero. */

/* The output pixels whose windows meet a span of the source, and the reverse. */
struct span axis_outputs(const struct axis *axis, struct span inputs);
struct span axis_inputs(const struct axis *axis, struct span outputs);

#endif
