#include "image/srgb.h"

#include "os/lock.h"

static struct srgb tables;

/* By Newton's method, since the last bit of pow() differs between C libraries. */
static double fifth_root(double value)
{
    for (double root = 1;;) {
        double better = (4 * root + value / (root * root * root * root)) / 5;
        if (better >= root)
            return root;
        root = better;
    }
}

static double light_of(double level)
{
    double value = level / 255;
    if (value <= 0.04045)
        return value / 12.92;
    double base = (value + 0.055) / 1.055;
    return base * base * fifth_root(base * base);
}

static float middle_of_step(uint32_t step)
{
    uint32_t bits = (step + SRGB_FIRST) << SRGB_SHIFT | 1U << (SRGB_SHIFT - 1);
    float light;
    memcpy(&light, &bits, sizeof light);
    return light;
}

static void fill_tables(void)
{
    uint32_t step = 0;
    for (int level = 0; level < 256; level++) {
        tables.to_linear[level] = (float)light_of(level);
        double limit = level < 255 ? light_of(level + 0.5) : 2;
        while (step < SRGB_STEPS && middle_of_step(step) < limit)
            tables.from_linear[step++] = level;
    }
}

const struct srgb *srgb_tables(void)
{
    static struct once once = ONCE_INITIALIZER;
    once_run(&once, fill_tables);
    return &tables;
}
