/* The quick encodings go first, so that the slow ones know what they have to beat. */
#include "lossy/search.h"

#include <assert.h>

#include "base/memory.h"
#include "codec/avif.h"
#include "codec/encode.h"
#include "codec/webp.h"
#include "lossy/ladder.h"
#include "lossy/mend.h"
#include "lossy/quantise.h"
#include "lossy/rounding.h"
#include "lossy/runs.h"
#include "lossy/sample.h"

/* libaom needs the page whole, and many times over. */
enum { AVIF_MAX_PIXELS = 4096 * 4096 };
enum { WEBP_QUICK = 1, WEBP_USUAL = 6, WEBP_THOROUGH = 8 };

struct contest {
    const struct original *original;
    double fidelity;
    unsigned containers;
    struct pool *pool;
    struct trial best;
};

static bool allows(const struct contest *contest, enum container container)
{
    return contest->containers & 1U << container;
}

static bool can_write(enum container container, const struct image *image, struct error *err)
{
    if (atlasd_containers[container].missing)
        return error_set(err, 0, "%s", atlasd_containers[container].missing);
    if (container == CONTAINER_WEBP && MAX(image->width, image->height) > WEBP_MAX_SIDE)
        return error_too_large(err,
                               "a page of %dx%d pixels is past WebP's limit of %d a side; "
                               "lower max, or ask for container=auto",
                               image->width, image->height, WEBP_MAX_SIDE);
    if (container == CONTAINER_AVIF && (int64_t)image->width * image->height > AVIF_MAX_PIXELS)
        return error_too_large(
            err,
            "a page of %dx%d pixels is past the limit for AVIF, the area of 4096x4096; "
            "lower max, or ask for container=auto",
            image->width, image->height);
    return true;
}

/* Texels that are close enough to the page, for a lossless codec to hold. */
struct version {
    const struct image *image;
    struct closeness closeness;
};

/* Takes over a file that an encoder wrote, or failed to, and keeps it if it is the best so far. */
static bool enter(struct contest *contest, const struct version *version, struct trial *trial,
                  bool is_written, struct error *err)
{
    bool ok = is_written;
    if (ok && trial_size(trial) < trial_size(&contest->best)) {
        struct image copy = { 0 };
        ok = trial_decode(trial, &copy, err) &&
             (rect_is_empty(image_difference(version->image, &copy)) ||
              error_set(err, 0, "the %s file does not decode to the texels that were written",
                        atlasd_containers[trial->container].name));
        image_free(&copy);
        trial->closeness = version->closeness;
        trial_keep_smaller(&contest->best, trial);
    }
    buffer_free(&trial->file);
    return ok;
}

/* Effort seldom takes a quarter off a quick encoder's file. */
static bool could_win_with_effort(const struct contest *contest, const struct trial *quick)
{
    return quick->file.size - quick->file.size / 4 < trial_size(&contest->best);
}

static bool try_png(struct contest *contest, const struct version *version, struct error *err)
{
    struct rows rows = rows_of_image(version->image);
    struct trial trial = { .container = CONTAINER_PNG };
    bool is_written = encode_png_portably(rows, &trial.file, err);
    bool is_hopeful = allows(contest, CONTAINER_PNG) && could_win_with_effort(contest, &trial);
    return enter(contest, version, &trial, is_written, err) &&
           (!is_hopeful ||
            enter(contest, version, &trial, encode_png_smallest(rows, &trial.file, err), err));
}

static bool try_avif(struct contest *contest, const struct version *version, struct error *err)
{
    struct trial trial = { .container = CONTAINER_AVIF };
    bool is_written = trial_encode_avif(version->image, AVIF_EXACT, &trial.file, err);
    return enter(contest, version, &trial, is_written, err);
}

/* The highest effort that pays. Only that one tries to predict a palette's indices, which takes a
 * third off soft art, and three times as long. */
static bool choose_effort(const struct image *image, int *effort, struct error *err)
{
    *effort = WEBP_THOROUGH;
    if (!is_worth_sampling(image))
        return true;
    struct image sample;
    if (!take_sample(image, &sample, err))
        return false;
    struct buffer usual = { 0 }, thorough = { 0 };
    bool ok = encode_webp_lossless(&sample, WEBP_USUAL, &usual, err) &&
              encode_webp_lossless(&sample, WEBP_THOROUGH, &thorough, err);
    if (thorough.size > usual.size - usual.size / 32)
        *effort = WEBP_USUAL;
    buffer_free(&usual);
    buffer_free(&thorough);
    image_free(&sample);
    return ok;
}

static bool try_webp(struct contest *contest, const struct version *version, struct error *err)
{
    int effort;
    struct trial trial = { .container = CONTAINER_WEBP };
    bool is_written = choose_effort(version->image, &effort, err) &&
                      encode_webp_lossless(version->image, effort, &trial.file, err);
    return enter(contest, version, &trial, is_written, err);
}

/* For a version that is likely to lose. */
static bool try_webp_if_close(struct contest *contest, const struct version *version,
                              struct error *err)
{
    if (!contest->best.file.size)
        return try_webp(contest, version, err);
    struct trial trial = { .container = CONTAINER_WEBP };
    bool is_written = encode_webp_lossless(version->image, WEBP_QUICK, &trial.file, err);
    bool is_hopeful = could_win_with_effort(contest, &trial);
    return enter(contest, version, &trial, is_written, err) &&
           (!is_hopeful || try_webp(contest, version, err));
}

static bool is_close(const struct contest *contest, const struct version *version)
{
    return closeness_meets(&version->closeness, contest->fidelity);
}

/* Changes the version's pixels, if it is close enough to be tried. */
static bool try_webp_of_few_colours(struct contest *contest, struct version *version,
                                    struct error *err)
{
    return !is_close(contest, version) ||
           (lengthen_runs(contest->original, contest->fidelity, version->image, &version->closeness,
                          err) &&
            try_webp(contest, version, err));
}

/* For a palette that falls short: rounded colour in place of its worst pixels, or of all. */
static bool try_more_colours(struct contest *contest, struct version *palette, struct error *err)
{
    const struct original *original = contest->original;
    struct image image;
    if (!image_create(&image, (struct size){ original->image->width, original->image->height },
                      err))
        return false;
    struct version rounded = { .image = &image };
    for (int step = ROUNDING_COARSEST; step > 1 && !is_close(contest, &rounded); step /= 2) {
        round_colours(original, step, &image);
        rounded.closeness = closeness_of(original, &image);
    }
    bool can_round = is_close(contest, &rounded);
    mend_worst_pixels(original, contest->fidelity, can_round ? &image : original->image,
                      palette->image);
    palette->closeness = closeness_of(original, palette->image);
    bool ok = try_webp_of_few_colours(contest, palette, err) &&
              (!can_round || try_webp_if_close(contest, &rounded, err));
    image_free(&image);
    return ok;
}

static bool try_palette(struct contest *contest, struct error *err)
{
    struct quantised quantised;
    if (!quantise(contest->original, contest->fidelity, contest->pool, &quantised, err))
        return false;
    struct version version = { &quantised.image, quantised.closeness };
    bool ok = true;
    if (allows(contest, CONTAINER_PNG8) && is_close(contest, &version)) {
        struct trial trial = { .container = CONTAINER_PNG8 };
        ok = enter(contest, &version, &trial, quantised_encode(&quantised, &trial.file, err), err);
    }
    if (ok && allows(contest, CONTAINER_WEBP))
        ok = is_close(contest, &version) ? try_webp_of_few_colours(contest, &version, err)
                                         : try_more_colours(contest, &version, err);
    quantised_free(&quantised);
    return ok;
}

static bool try_all(struct contest *contest, struct error *err)
{
    struct version exact = { contest->original->image, { .keeps_coverage = true } };
    bool may_lose = contest->fidelity != FIDELITY_LOSSLESS;
    bool has_webp = allows(contest, CONTAINER_WEBP), has_png8 = allows(contest, CONTAINER_PNG8);
    if (may_lose && (has_png8 || has_webp) && !try_palette(contest, err))
        return false;
    if (has_webp && !try_webp_if_close(contest, &exact, err))
        return false;
    bool needs_png = has_png8 && !contest->best.file.size;
    if ((allows(contest, CONTAINER_PNG) || needs_png) && !try_png(contest, &exact, err))
        return false;
    if (may_lose && !climb_ladders(contest->containers, contest->original, contest->fidelity,
                                   &contest->best, err))
        return false;
    /* Exact AVIF is the slowest of all, and seldom as small as a PNG. */
    return contest->best.file.size || try_avif(contest, &exact, err);
}

bool search_smallest(const struct search *search, struct encoded *encoded, struct error *err)
{
    static const enum container kinds[] = { CONTAINER_PNG, CONTAINER_PNG8, CONTAINER_WEBP,
                                            CONTAINER_AVIF };
    struct contest contest = { &search->original, search->fidelity, .pool = search->pool };
    unsigned unknown = search->containers;
    for (size_t i = 0; i < ARRAY_LEN(kinds); i++) {
        unsigned bit = search->containers & 1U << kinds[i];
        if (bit && can_write(kinds[i], search->original.image, err))
            contest.containers |= bit;
        unknown &= ~bit;
    }
    assert(search->containers && !unknown);

    *encoded = (struct encoded){ 0 };
    if (!contest.containers || !try_all(&contest, err)) {
        buffer_free(&contest.best.file);
        return false;
    }
    *encoded = (struct encoded){
        .file = contest.best.file,
        .container = contest.best.container,
        .psnr = distortion_psnr(contest.best.closeness.page),
        .worst_sprite_psnr = distortion_psnr(contest.best.closeness.worst_sprite),
    };
    return true;
}
