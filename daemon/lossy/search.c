/* The quick encodings go first, so that the slow ones know what they have to beat. */
#include "lossy/search.h"

#include <assert.h>

#include "base/memory.h"
#include "codec/avif.h"
#include "codec/encode.h"
#include "codec/webp.h"
#include "lossy/ladder.h"
#include "lossy/quantise.h"
#include "lossy/rounding.h"

/* libaom needs the page whole, and many times over. */
enum { AVIF_MAX_PIXELS = 4096 * 4096 };
enum { WEBP_QUICK = 1, WEBP_THOROUGH = 6 };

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

static bool try_png(struct contest *contest, const struct version *version, struct error *err)
{
    struct trial trial = { .container = CONTAINER_PNG };
    bool is_written = encode_png_portably(rows_of_image(version->image), &trial.file, err);
    return enter(contest, version, &trial, is_written, err);
}

static bool try_avif(struct contest *contest, const struct version *version, struct error *err)
{
    struct trial trial = { .container = CONTAINER_AVIF };
    bool is_written = encode_avif(version->image, AVIF_EXACT, &trial.file, err);
    return enter(contest, version, &trial, is_written, err);
}

static bool try_webp(struct contest *contest, const struct version *version, struct error *err)
{
    static const int efforts[] = { WEBP_QUICK, WEBP_THOROUGH };
    for (size_t i = 0; i < ARRAY_LEN(efforts); i++) {
        struct trial trial = { .container = CONTAINER_WEBP };
        bool is_written = encode_webp_lossless(version->image, efforts[i], &trial.file, err);
        size_t size = trial.file.size;
        if (!enter(contest, version, &trial, is_written, err))
            return false;
        if (size - size / 4 >= trial_size(&contest->best)) /* More effort seldom saves that. */
            break;
    }
    return true;
}

static bool try_rounded(struct contest *contest, struct error *err)
{
    const struct image *image = contest->original->image;
    struct image rounded;
    if (!image_create(&rounded, (struct size){ image->width, image->height }, err))
        return false;
    struct version version = { .image = &rounded };
    bool is_close = false;
    for (int step = ROUNDING_COARSEST; step > 1 && !is_close; step /= 2) {
        round_colours(contest->original, step, &rounded);
        version.closeness = closeness_of(contest->original, &rounded);
        is_close = closeness_meets(&version.closeness, contest->fidelity);
    }
    bool ok = !is_close || try_webp(contest, &version, err);
    image_free(&rounded);
    return ok;
}

static bool try_palette(struct contest *contest, struct error *err)
{
    struct quantised quantised;
    if (!quantise(contest->original, contest->fidelity, contest->pool, &quantised, err))
        return false;
    struct version version = { &quantised.image, quantised.closeness };
    bool is_close = closeness_meets(&version.closeness, contest->fidelity), ok = true;
    if (is_close && allows(contest, CONTAINER_PNG8)) {
        struct trial trial = { .container = CONTAINER_PNG8 };
        ok = enter(contest, &version, &trial, quantised_encode(&quantised, &trial.file, err), err);
    }
    if (ok && is_close && allows(contest, CONTAINER_WEBP))
        ok = try_webp(contest, &version, err);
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
    bool has_palette = contest->best.file.size;
    if (may_lose && has_webp && !has_palette && !try_rounded(contest, err))
        return false;
    if (has_webp && !try_webp(contest, &exact, err))
        return false;
    if ((allows(contest, CONTAINER_PNG) || (has_png8 && !has_palette)) &&
        !try_png(contest, &exact, err))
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
