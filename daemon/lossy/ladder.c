/* A codec's settings are rungs, from 0 for the finest. Each trial's error says how many to move by.
 * A sample of the page finds the first rung, and rules out a codec that cannot win. */
#include "lossy/ladder.h"

#include "base/memory.h"
#include "codec/avif.h"
#include "codec/webp.h"
#include "lossy/hidden.h"
#include "lossy/leak.h"
#include "lossy/rounding.h"
#include "lossy/sample.h"

/* About what a rung does to the mean squared error, and the least that it does to the size. */
static const double ERROR_PER_RUNG = 1.12, SIZE_PER_RUNG = 1.01;
/* How far over the best file a sample's forecast may be, for a lone picture still to be tried.
 * Among several, the worst sprite needs a finer rung than the sample shows, so there is no such
 * doubt. */
static const double FORECAST_DOUBT = 1.15;
static const double ALPHA_SHARE = 0.35; /* Of the error allowed. */

enum { ENOUGH_TRIALS = 3, FIRST_RUNG = 12 };

struct ladder {
    enum container container;
    int top;
    bool (*encode)(const struct image *image, int rung, struct buffer *out, struct error *err);
};

/* The error grows ever more slowly as WebP's quality falls. */
static bool encode_webp_rung(const struct image *image, int rung, struct buffer *out,
                             struct error *err)
{
    return encode_webp_lossy(image, 100 - rung - rung * rung / 16, out, err);
}

static const struct ladder ladders[] = {
    { CONTAINER_AVIF, AVIF_COARSEST, trial_encode_avif },
    { CONTAINER_WEBP, 32, encode_webp_rung },
};

struct climb {
    const struct ladder *ladder;
    const struct original *original;
    const struct image *input; /* The original, made cheaper to encode. */
    double fidelity;
    double size_to_beat;
    int rung; /* The first to try, and afterwards the coarsest that passed. */
    struct trial found;
};

/* How many rungs coarser a trial could be, or if negative how many finer it has to be. */
static int rungs_to_spare(double excess, int most)
{
    int rungs = 0;
    for (; excess > 1 && rungs > -most; rungs--)
        excess /= ERROR_PER_RUNG;
    for (; rungs >= 0 && rungs < most && excess * ERROR_PER_RUNG <= 1; rungs++)
        excess *= ERROR_PER_RUNG;
    return rungs;
}

static double size_after(size_t size, int rungs)
{
    double forecast = (double)size;
    for (; rungs < 0; rungs++)
        forecast *= SIZE_PER_RUNG;
    return forecast;
}

/* *excess is the most by which the trial is over any limit, as a ratio of mean squares. */
static bool try_rung(const struct climb *job, int rung, struct trial *trial, double *excess,
                     struct error *err)
{
    struct image copy;
    if (!job->ladder->encode(job->input, rung, &trial->file, err) ||
        !trial_decode(trial, &copy, err))
        return false;
    trial->closeness = closeness_of(job->original, &copy);
    double leak = leak_between_sprites(job->original, &copy) / fidelity_mean_allowed(job->fidelity);
    image_free(&copy);
    *excess = closeness_excess(&trial->closeness, job->fidelity);
    *excess = trial->closeness.keeps_coverage ? MAX(*excess, leak) : INFINITY;
    return true;
}

static bool climb(struct climb *job, struct error *err)
{
    int passed = -1, failed = job->ladder->top + 1, rung = job->rung;
    for (int count = 1; passed + 1 < failed; count++) {
        struct trial trial = { .container = job->ladder->container };
        double excess;
        if (!try_rung(job, rung, &trial, &excess, err)) {
            buffer_free(&trial.file);
            return err->code == EFBIG; /* Past what the format holds, so another has to do. */
        }
        int move = rungs_to_spare(excess, job->ladder->top);
        if (excess <= 1) {
            passed = job->rung = rung;
            trial_keep_smaller(&job->found, &trial);
            if (move <= 1)
                break;
        } else {
            failed = rung;
            bool can_win = size_after(trial.file.size, move) < job->size_to_beat;
            buffer_free(&trial.file);
            if (!can_win)
                break;
            /* A rung more for each miss, since the worst sprite improves by fits and starts. */
            move = MIN(move, -1) - (passed < 0 ? count - 1 : 0);
        }
        if (passed >= 0 && count >= ENOUGH_TRIALS)
            break;
        rung = MAX(MIN(rung + move, failed - 1), passed + 1);
    }
    return true;
}

/* Sets the first rung, or *can_win to false. */
static bool try_sample(struct climb *job, bool *can_win, struct error *err)
{
    struct image sample = { 0 }, input = { 0 };
    bool ok =
        take_sample(job->original->image, &sample, err) && take_sample(job->input, &input, err);
    if (ok) {
        double share =
            (double)sample.width * sample.height / ((double)job->input->width * job->input->height);
        struct climb small = *job;
        small.original =
            &(struct original){ &sample, .is_premultiplied = job->original->is_premultiplied };
        small.input = &input;
        small.size_to_beat *= share * (job->original->sprite_count > 1 ? 1 : FORECAST_DOUBT);
        ok = climb(&small, err);
        *can_win = small.found.file.size && (double)small.found.file.size < small.size_to_beat;
        job->rung = small.rung;
        buffer_free(&small.found.file);
    }
    image_free(&sample);
    image_free(&input);
    return ok;
}

/* Lossy alpha would not keep clear pixels clear, and exact alpha can cost more than the colour. So
 * it is rounded first, where that takes a small share of the error allowed. */
static void thin_out_alpha(const struct original *original, double fidelity,
                           const struct image *input)
{
    for (int step = 5; step > 1; step -= 2) {
        round_alpha(original->image, step, input);
        struct closeness closeness = closeness_of(original, input);
        if (closeness_excess(&closeness, fidelity) <= ALPHA_SHARE)
            return;
    }
    round_alpha(original->image, 1, input);
}

/* Noise in the colour of a clear pixel glows where it is blended as premultiplied. */
static bool can_bear_noise(const struct original *original)
{
    for (int y = 0; original->is_premultiplied && y < original->image->height; y++)
        for (int x = 0; x < original->image->width; x++)
            if (!image_at(original->image, x, y)[3])
                return false;
    return true;
}

bool climb_ladders(unsigned containers, const struct original *original, double fidelity,
                   struct trial *best, struct error *err)
{
    if (!(containers & (1U << CONTAINER_AVIF | 1U << CONTAINER_WEBP)) || !can_bear_noise(original))
        return true;
    struct image input;
    if (!smooth_hidden(original->image, &input, err))
        return false;
    thin_out_alpha(original, fidelity, &input);
    bool ok = true;
    for (size_t i = 0; ok && i < ARRAY_LEN(ladders); i++) {
        if (!(containers & 1U << ladders[i].container))
            continue;
        struct climb job = {
            .ladder = &ladders[i],
            .original = original,
            .input = &input,
            .fidelity = fidelity,
            .size_to_beat = (double)trial_size(best),
            .rung = FIRST_RUNG,
        };
        bool can_win = true;
        ok = (!is_worth_sampling(&input) || try_sample(&job, &can_win, err)) &&
             (!can_win || climb(&job, err));
        trial_keep_smaller(best, &job.found);
    }
    image_free(&input);
    return ok;
}
