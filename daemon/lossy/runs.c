#include "lossy/runs.h"

#include <string.h>

#include "base/memory.h"
#include "image/pixel.h"
#include "lossy/slopes.h"

/* A repeat costs about as much as this many pixels of their own. */
enum { REPEAT_COST = 2 };
/* In what a pixel may have on average. More would show as streaks. */
enum { HIGHEST_PRICE = 4 };
enum { LONGEST_REPEAT = 64, TRIALS = 4 };

/* The sources that are cheapest to name. */
static const struct offset {
    int x, y;
} offsets[] = { { 0, -1 },  { -1, 0 }, { -1, -1 }, { 1, -1 }, { 0, -2 },
                { -2, -1 }, { 2, -1 }, { -1, -2 }, { 1, -2 } };

struct pass {
    const struct original *original;
    const struct slopes *slopes;
    const struct image *from, *to;
    int64_t price; /* The error that it is worth adding to save one pixel's bytes. */
};

struct repeat {
    struct offset offset;
    int length;
    int64_t gain;
};

/* A repeat could paint over the whole of a flat area, to save next to nothing. */
static bool starts_flat_area(const struct image *image, int x, int y)
{
    uint32_t pixel = pixel_load(image_at(image, x, y));
    return pixel == pixel_load(image_at(image, MIN(x + 1, image->width - 1), y)) &&
           pixel == pixel_load(image_at(image, x, MIN(y + 1, image->height - 1)));
}

static bool may_replace(const struct pass *pass, int x, int y, const uint8_t *colour)
{
    int alpha = image_at(pass->original->image, x, y)[3];
    return alpha && colour[3] && (alpha < 255 || colour[3] == 255) &&
           !slopes_at(pass->slopes, y)[x / SLOPE_BLOCK] && !starts_flat_area(pass->from, x, y);
}

static struct repeat best_repeat(const struct pass *pass, int x, int y, struct offset offset)
{
    struct repeat best = { offset, 0, 0 };
    if (x + offset.x < 0 || y + offset.y < 0)
        return best;
    bool is_premultiplied = pass->original->is_premultiplied;
    int most = MIN(pass->to->width - MAX(offset.x, 0) - x, LONGEST_REPEAT);
    int64_t gain = -REPEAT_COST * pass->price;
    for (int i = 0; i < most; i++) {
        const uint8_t *own = image_at(pass->from, x + i, y);
        const uint8_t *copied = image_at(pass->to, x + offset.x + (offset.y ? i : 0), y + offset.y);
        if (pixel_load(own) != pixel_load(copied)) {
            if (!may_replace(pass, x + i, y, copied))
                break;
            const uint8_t *wanted = image_at(pass->original->image, x + i, y);
            int64_t added = (int64_t)pixel_distortion(wanted, copied, is_premultiplied) -
                            (int64_t)pixel_distortion(wanted, own, is_premultiplied);
            if (added > REPEAT_COST * pass->price)
                break;
            gain -= added;
        }
        gain += pass->price;
        if (gain > best.gain)
            best = (struct repeat){ offset, i + 1, gain };
    }
    return best;
}

static void make_pass(const struct pass *pass)
{
    for (int y = 0; y < pass->to->height; y++)
        for (int x = 0; x < pass->to->width;) {
            struct repeat best = { 0 };
            for (size_t i = 0; i < ARRAY_LEN(offsets) && best.length < LONGEST_REPEAT; i++) {
                struct repeat repeat = best_repeat(pass, x, y, offsets[i]);
                if (repeat.gain > best.gain)
                    best = repeat;
            }
            if (!best.length) {
                memcpy(image_at(pass->to, x, y), image_at(pass->from, x, y), 4);
                x++;
            }
            for (int end = x + best.length; x < end; x++)
                memcpy(image_at(pass->to, x, y),
                       image_at(pass->to, x + best.offset.x, y + best.offset.y), 4);
        }
}

bool lengthen_runs(const struct original *original, double fidelity, const struct image *image,
                   struct closeness *closeness, struct error *err)
{
    struct slopes slopes = { 0 };
    struct image trial = { 0 };
    bool ok = slopes_find(original, &slopes, err) &&
              image_create(&trial, (struct size){ image->width, image->height }, err);
    struct pass pass = { original, &slopes, image, &trial, 0 };
    double price = HIGHEST_PRICE * fidelity_sum_allowed(fidelity), factor = 4;
    int64_t passed = 0; /* The highest price that has. */
    for (int i = 0; ok && i < TRIALS; i++, factor = sqrt(factor)) {
        pass.price = (int64_t)price + 1;
        make_pass(&pass);
        struct closeness now = closeness_of(original, &trial);
        if (closeness_meets(&now, fidelity)) {
            passed = pass.price;
            *closeness = now;
            if (i == 0)
                break;
            price *= factor;
        } else {
            price /= factor;
        }
    }
    if (passed && passed != pass.price) {
        pass.price = passed;
        make_pass(&pass);
    }
    for (int y = 0; passed && y < image->height; y++)
        memcpy(image_at(image, 0, y), image_at(&trial, 0, y), (size_t)image->width * 4);
    image_free(&trial);
    slopes_free(&slopes);
    return ok;
}
