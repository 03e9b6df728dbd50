#include "image/colour.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/digest.h"
#include "base/memory.h"
#include "image/cicp.h"
#include "os/lock.h"

enum { REMEMBERED = 32, MAX_PROFILE_SIZE = 16 << 20 };
enum { PROBE_STEPS = 9, PROBES = 256 + PROBE_STEPS * PROBE_STEPS * PROBE_STEPS };

/* In CIE76. The profiles that are meant as sRGB are within this of each other, and a plain gamma
 * of 2.2 is twice as far. */
#define UNSEEN_DIFFERENCE 1.5

#define GREY_OF_FOUR (COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1) | EXTRA_SH(3))

/* A shared block that never changes once it is made. */
struct conversion {
    struct digest key;
    enum colour_verdict verdict;
    cmsHTRANSFORM transform; /* For COLOUR_OTHER. */
    bool has_greys;
    uint8_t greys[256 * 4]; /* What the transform makes of each 8-bit grey. */
};

static struct lock recent_lock = LOCK_INITIALIZER(RANK_LEAF);
static struct conversion *recent[REMEMBERED];
static size_t recent_count;

static bool is_deep(enum colour_samples samples)
{
    return samples == SAMPLES_RGBA_16 || samples == SAMPLES_GREY_16;
}

static bool is_inks(enum colour_samples samples)
{
    return samples == SAMPLES_INKS || samples == SAMPLES_INVERTED_INKS;
}

static cmsHPROFILE open_deflated(struct bytes deflated)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        out_of_memory();
    size_t size, room = MIN((uint64_t)deflated.size * DEFLATE_BEST_RATIO, MAX_PROFILE_SIZE);
    uint8_t *bytes = xcalloc(room, 1);
    bool ok = libdeflate_zlib_decompress(inflater, deflated.data, deflated.size, bytes, room,
                                         &size) == LIBDEFLATE_SUCCESS;
    cmsHPROFILE profile = ok ? cmsOpenProfileFromMem(bytes, size) : NULL;
    free(bytes);
    libdeflate_free_decompressor(inflater);
    return profile;
}

static cmsHPROFILE open_profile(const struct colour_space *space)
{
    cmsHPROFILE profile = cicp_profile(space->cicp);
    if (profile || !space->profile.size || space->profile.size > MAX_PROFILE_SIZE)
        return profile;
    return space->is_deflated ? open_deflated(space->profile)
                              : cmsOpenProfileFromMem(space->profile.data, space->profile.size);
}

/* lcms2's name for the samples, or 0 if the profile is not for such. */
static cmsUInt32Number format_for(cmsHPROFILE profile, enum colour_samples samples)
{
    cmsColorSpaceSignature model = cmsGetColorSpace(profile);
    if (is_inks(samples) && model == cmsSigCmykData)
        return samples == SAMPLES_INKS ? TYPE_CMYK_8 : TYPE_CMYK_8_REV;
    if (!is_inks(samples) && model == cmsSigRgbData)
        return is_deep(samples) ? TYPE_RGBA_16_SE : TYPE_RGBA_8;
    if (samples == SAMPLES_GREY && model == cmsSigGrayData)
        return GREY_OF_FOUR | BYTES_SH(1);
    if (samples == SAMPLES_GREY_16 && model == cmsSigGrayData)
        return GREY_OF_FOUR | BYTES_SH(2) | ENDIAN16_SH(1);
    return 0;
}

/* Fills the first 256 pixels. */
static void list_greys(uint8_t *pixels)
{
    for (int grey = 0; grey < 256; grey++)
        memset(pixels + 4 * grey, grey, 4);
}

static bool measure(cmsHPROFILE profile, cmsUInt32Number format, const uint8_t *probes,
                    cmsCIELab *colours, int count)
{
    cmsHPROFILE lab = cmsCreateLab4Profile(NULL);
    cmsHTRANSFORM transform =
        cmsCreateTransform(profile, format, lab, TYPE_Lab_DBL, INTENT_RELATIVE_COLORIMETRIC,
                           cmsFLAGS_NOOPTIMIZE | cmsFLAGS_BLACKPOINTCOMPENSATION);
    cmsCloseProfile(lab);
    if (!transform)
        return false;
    cmsDoTransform(transform, probes, colours, count);
    cmsDeleteTransform(transform);
    return true;
}

/* Compares as the eye does: in sRGB's own values, a channel near 0 beside a bright one would
 * magnify the rounding of a profile's primaries. */
static bool acts_like(cmsHPROFILE profile, cmsHPROFILE srgb)
{
    uint8_t probes[PROBES * 4] = { 0 };
    list_greys(probes);
    for (int i = 256; i < PROBES; i++)
        for (int c = 0, rest = i; c < 3; c++, rest /= PROBE_STEPS)
            probes[4 * i + c] = rest % PROBE_STEPS * 255 / (PROBE_STEPS - 1);

    bool is_grey = cmsGetColorSpace(profile) == cmsSigGrayData;
    int count = is_grey ? 256 : PROBES;
    cmsCIELab seen[PROBES], wanted[PROBES];
    cmsUInt32Number format = format_for(profile, SAMPLES_GREY);
    bool is_alike = format && measure(profile, format, probes, seen, count) &&
                    measure(srgb, TYPE_RGBA_8, probes, wanted, count);
    for (int i = 0; is_alike && i < count; i++)
        is_alike = cmsDeltaE(&seen[i], &wanted[i]) < UNSEEN_DIFFERENCE;
    return is_alike;
}

static void prepare(struct conversion *conversion, cmsHPROFILE profile, enum colour_samples samples)
{
    cmsUInt32Number format = format_for(profile, samples);
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    if (!srgb)
        out_of_memory();
    if (acts_like(profile, srgb) && !is_inks(samples)) {
        conversion->verdict = COLOUR_SRGB;
    } else if (format) {
        /* For these, lcms2's short cut is a coarse table, which is wrong in the shadows. */
        bool is_exact = is_deep(samples) || T_CHANNELS(format) == 1;
        conversion->transform =
            cmsCreateTransform(profile, format, srgb, TYPE_RGBA_8, INTENT_PERCEPTUAL,
                               is_exact ? cmsFLAGS_NOOPTIMIZE : 0);
    }
    cmsCloseProfile(srgb);
    if (!conversion->transform)
        return;
    conversion->verdict = COLOUR_OTHER;
    conversion->has_greys = samples == SAMPLES_GREY;
    if (conversion->has_greys) {
        list_greys(conversion->greys);
        cmsDoTransform(conversion->transform, conversion->greys, conversion->greys, 256);
    }
}

static void conversion_clear(void *block)
{
    struct conversion *conversion = block;
    if (conversion->transform)
        cmsDeleteTransform(conversion->transform);
}

static struct conversion *recall(struct digest key)
{
    struct conversion *found = NULL;
    lock_take(&recent_lock);
    for (size_t i = 0; !found && i < MIN(recent_count, REMEMBERED); i++)
        if (digest_equal(recent[i]->key, key))
            found = retain(recent[i]);
    lock_drop(&recent_lock);
    return found;
}

static void remember(const struct conversion *conversion)
{
    lock_take(&recent_lock);
    struct conversion **slot = &recent[recent_count++ % REMEMBERED];
    release(*slot);
    *slot = retain(conversion);
    lock_drop(&recent_lock);
}

/* For the caller to release. Two threads may both make one, so that neither waits for the other. */
static struct conversion *conversion_for(const struct colour_space *space)
{
    struct digest key = digest_of(space->profile.data, space->profile.size);
    digest_mix(&key, digest_of(space->cicp, CICP_SIZE));
    digest_mix(&key, (struct digest){ space->samples, space->is_deflated });
    struct conversion *conversion = recall(key);
    if (conversion)
        return conversion;

    conversion = shared_new(sizeof *conversion, conversion_clear);
    conversion->key = key;
    conversion->verdict = COLOUR_UNUSABLE;
    cmsHPROFILE profile = open_profile(space);
    if (profile) {
        prepare(conversion, profile, space->samples);
        cmsCloseProfile(profile);
    }
    remember(conversion);
    return conversion;
}

enum colour_verdict colour_judge(const struct colour_space *space)
{
    if (!space->profile.size && !space->cicp[0])
        return COLOUR_SRGB;
    struct conversion *conversion = conversion_for(space);
    enum colour_verdict verdict = conversion->verdict;
    release(conversion);
    return verdict;
}

/* lcms2 leaves the fourth byte of each pixel alone. */
static void set_alphas(enum colour_samples samples, const uint8_t *in, uint8_t *out, size_t count)
{
    for (size_t x = 0; is_inks(samples) && x < count; x++)
        out[4 * x + 3] = 255;
    for (size_t x = 0; is_deep(samples) && x < count; x++)
        out[4 * x + 3] = ((in[8 * x + 6] << 8 | in[8 * x + 7]) + 128) / 257;
}

void colour_convert(const struct colour_space *space, const uint8_t *deep,
                    const struct image *image)
{
    struct conversion *conversion = conversion_for(space);
    size_t count = image->width;
    for (int y = 0; y < image->height; y++) {
        uint8_t *out = image_at(image, 0, y);
        const uint8_t *in = is_deep(space->samples) ? deep + y * count * 8 : out;
        if (conversion->has_greys)
            for (size_t x = 0; x < count; x++)
                memcpy(out + 4 * x, conversion->greys + 4 * in[4 * x], 3);
        else
            cmsDoTransform(conversion->transform, in, out, count);
        set_alphas(space->samples, in, out, count);
    }
    release(conversion);
}

void colour_apply_profile(struct bytes profile, const struct image *image)
{
    struct colour_space space = { .profile = profile };
    if (colour_judge(&space) == COLOUR_OTHER)
        colour_convert(&space, NULL, image);
}
