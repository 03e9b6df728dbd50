/* Positions are whole numbers, in units that make a source pixel 2 * to wide and an output pixel
 * 2 * from. With that, and no call to libm, weights are the same on every machine. */
#include "image/axis.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

struct scaling {
    enum filter filter;
    int64_t from, to;
};

/* sin(pi x) / (pi x) for x >= 0, by Taylor's series round the nearest whole number. */
static double sinc(double x)
{
    if (x == 0)
        return 1;
    int whole = (int)(x + 0.5);
    double angle = M_PI * (x - whole);
    double series = 1;
    for (int n = 14; n > 0; n -= 2)
        series = 1 - series * (angle * angle / (n * (n + 1)));
    return (whole % 2 ? -angle : angle) * series / (M_PI * x);
}

/* Mitchell and Netravali's cubic with B = C = 1/3, times 18. */
static double mitchell(double x)
{
    return x < 1 ? (21 * x - 36) * x * x + 16 : ((36 - 7 * x) * x - 60) * x + 32;
}

/* The distance between centres from which a source pixel has no weight. */
static int64_t reach_of(struct scaling scaling)
{
    int64_t wider_pixel = 2 * MAX(scaling.from, scaling.to);
    switch (scaling.filter) {
    case FILTER_MITCHELL:
        return 2 * wider_pixel;
    case FILTER_LANCZOS:
        return 3 * wider_pixel;
    case FILTER_BOX:
        return scaling.from + scaling.to;
    case FILTER_NEAREST:
        break;
    }
    return scaling.to;
}

static double weight_at(struct scaling scaling, int64_t distance)
{
    int64_t reach = reach_of(scaling);
    if (distance >= reach)
        return 0;
    if (scaling.filter == FILTER_BOX) /* The length that the two pixels share. */
        return (double)MIN(reach - distance, 2 * MIN(scaling.from, scaling.to));
    double x = (double)distance / (double)(2 * MAX(scaling.from, scaling.to));
    return scaling.filter == FILTER_MITCHELL ? mitchell(x) : sinc(x) * sinc(x / 3);
}

static int first_in_reach(struct scaling scaling, int output)
{
    int64_t edge = (2 * output + 1) * scaling.from - reach_of(scaling) + scaling.to;
    int64_t pixel = 2 * scaling.to;
    return (int)(edge / pixel - (edge % pixel < 0));
}

static void fill_weights(struct scaling scaling, int output, int first, float4 *weights, int taps)
{
    if (scaling.filter == FILTER_NEAREST) {
        weights[0] = (float4){ 1, 1, 1, 1 };
        return;
    }
    int64_t offset = (2 * first + 1) * scaling.to - (2 * output + 1) * scaling.from;
    double sum = 0;
    for (int tap = 0; tap < taps; tap++, offset += 2 * scaling.to) {
        float weight = (float)weight_at(scaling, llabs(offset));
        weights[tap] = (float4){ weight, weight, weight, weight };
        sum += weight;
    }
    for (int tap = 0; tap < taps; tap++)
        weights[tap] /= (float)sum;
}

static int common_divisor(int a, int b)
{
    while (b) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

void axis_create(struct axis *axis, enum filter filter, int from, int to)
{
    struct scaling scaling = { from == to ? FILTER_NEAREST : filter, from, to };
    int taps = (int)roundup(howmany(reach_of(scaling), to), 2);

    /* The two grids line up again after a period, and from there the weights repeat. */
    int repeats = common_divisor(from, to);
    int period = to / repeats;
    size_t windows_size = roundup(to * sizeof(struct window), sizeof(float4));
    struct window *windows = xcalloc(1, windows_size + (size_t)period * taps * sizeof(float4));
    float4 *weights = (float4 *)windows + windows_size / sizeof(float4);

    for (int i = 0; i < period; i++, weights += taps) {
        windows[i] = (struct window){ first_in_reach(scaling, i), weights };
        fill_weights(scaling, i, windows[i].first, weights, taps);
    }
    for (int i = period; i < to; i++) {
        windows[i] = windows[i - period];
        windows[i].first += from / repeats;
    }
    *axis = (struct axis){ to, taps, windows };
}

void axis_free(struct axis *axis)
{
    free(axis->windows);
    *axis = (struct axis){ 0 };
}

static int windows_before(const struct axis *axis, int input)
{
    int low = 0;
    for (int count = axis->size; count > 1; count -= count / 2)
        low += axis->windows[low + count / 2].first < input ? count / 2 : 0;
    return low + (axis->windows[low].first < input);
}

struct span axis_outputs(const struct axis *axis, struct span inputs)
{
    return (struct span){ windows_before(axis, inputs.start - axis->taps + 1),
                          windows_before(axis, inputs.end) };
}

struct span axis_inputs(const struct axis *axis, struct span outputs)
{
    return (struct span){ axis->windows[outputs.start].first,
                          axis->windows[outputs.end - 1].first + axis->taps };
}
