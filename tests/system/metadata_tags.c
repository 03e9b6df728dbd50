#include "tests/system/metadata_tags.h"

#include <endian.h>
#include <lcms2.h>
#include <stdlib.h>
#include <zlib.h>

struct blob joined(struct blob first, struct blob second)
{
    struct blob both = { keep(calloc(first.size + second.size + 1, 1)), first.size + second.size };
    memcpy(both.data, first.data, first.size);
    memcpy(both.data + first.size, second.data, second.size);
    return both;
}

static struct blob inserted(struct blob file, size_t at, struct blob piece)
{
    return joined(joined((struct blob){ file.data, at }, piece),
                  (struct blob){ file.data + at, file.size - at });
}

struct blob exif_of(int orientation, bool is_big_endian)
{
    /* A description, which is SECRET, and then the orientation. */
    char big[] = "MM\0*\0\0\0\10\0\2\1\16\0\2\0\0\0\22\0\0\0\46\1\22\0\3\0\0\0\1\0?\0\0\0\0\0\0";
    char little[] = "II*\0\10\0\0\0\2\0\16\1\2\0\22\0\0\0\46\0\0\0\22\1\3\0\1\0\0\0?\0\0\0\0\0\0\0";
    big[31] = little[30] = (char)orientation;
    return joined(is_big_endian ? BLOB(big) : BLOB(little), BLOB(SECRET "\0"));
}

static cmsHPROFILE rgb_profile(cmsCIExyYTRIPLE primaries, cmsToneCurve *curve)
{
    cmsHPROFILE profile = cmsCreateRGBProfile(&(cmsCIExyY){ 0.3127, 0.3290, 1 }, &primaries,
                                              (cmsToneCurve *[]){ curve, curve, curve });
    cmsFreeToneCurve(curve);
    return profile;
}

static cmsToneCurve *srgb_curve(void)
{
    return cmsBuildParametricToneCurve(
        NULL, 4, (double[]){ 2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045 });
}

static cmsToneCurve *rough_curve(void)
{
    enum { POINTS = 26 };
    cmsToneCurve *exact = srgb_curve();
    cmsUInt16Number table[POINTS];
    for (int i = 0; i < POINTS; i++)
        table[i] = cmsEvalToneCurve16(exact, i * 65535 / (POINTS - 1));
    cmsFreeToneCurve(exact);
    return cmsBuildTabulatedToneCurve16(NULL, POINTS, table);
}

/* Inks far duller than the plain formula's. */
static int print_inks(const cmsUInt16Number *inks, cmsUInt16Number *out, void *context)
{
    (void)context;
    double c = inks[0] / 65535.0, m = inks[1] / 65535.0, y = inks[2] / 65535.0;
    double lightness = (100 - 25 * c - 30 * m - 10 * y) * (1 - inks[3] / 65535.0);
    cmsFloat2LabEncoded(out, &(cmsCIELab){ lightness, 25 * m - 15 * c, 30 * y - 20 * c });
    return 1;
}

static cmsHPROFILE cmyk_profile(void)
{
    cmsHPROFILE profile = cmsCreateProfilePlaceholder(NULL);
    cmsSetProfileVersion(profile, 4.3);
    cmsSetDeviceClass(profile, cmsSigOutputClass);
    cmsSetColorSpace(profile, cmsSigCmykData);
    cmsSetPCS(profile, cmsSigLabData);
    cmsStage *table = cmsStageAllocCLut16bit(NULL, 5, 4, 3, NULL);
    ck_assert(cmsStageSampleCLut16bit(table, print_inks, NULL, 0));
    cmsPipeline *pipeline = cmsPipelineAlloc(NULL, 4, 3);
    cmsPipelineInsertStage(pipeline, cmsAT_END, cmsStageAllocToneCurves(NULL, 4, NULL));
    cmsPipelineInsertStage(pipeline, cmsAT_END, table);
    cmsPipelineInsertStage(pipeline, cmsAT_END, cmsStageAllocToneCurves(NULL, 3, NULL));
    ck_assert(cmsWriteTag(profile, cmsSigAToB0Tag, pipeline));
    cmsPipelineFree(pipeline);
    return profile;
}

static cmsHPROFILE grey_profile(void)
{
    cmsToneCurve *curve = cmsBuildGamma(NULL, 1.8);
    cmsHPROFILE profile = cmsCreateGrayProfile(cmsD50_xyY(), curve);
    cmsFreeToneCurve(curve);
    return profile;
}

static cmsHPROFILE create_profile(enum space space)
{
    const cmsCIExyY red = { 0.64, 0.33, 1 }, green = { 0.3, 0.6, 1 }, blue = { 0.15, 0.06, 1 };
    switch (space) {
    case SPACE_ROUGH_SRGB:
        return rgb_profile((cmsCIExyYTRIPLE){ red, { 0.3002, 0.5998, 1 }, blue }, rough_curve());
    case SPACE_P3:
        return rgb_profile((cmsCIExyYTRIPLE){ { 0.68, 0.32, 1 }, { 0.265, 0.69, 1 }, blue },
                           srgb_curve());
    case SPACE_ADOBE_RGB:
        return rgb_profile((cmsCIExyYTRIPLE){ red, { 0.21, 0.71, 1 }, blue },
                           cmsBuildGamma(NULL, 563 / 256.0));
    case SPACE_LINEAR:
        return rgb_profile((cmsCIExyYTRIPLE){ red, green, blue }, cmsBuildGamma(NULL, 1));
    case SPACE_GREY:
        return grey_profile();
    case SPACE_CMYK:
        return cmyk_profile();
    default:
        return cmsCreate_sRGBProfile();
    }
}

struct blob profile_of(enum space space)
{
    cmsHPROFILE profile = create_profile(space);
    cmsMLU *name = cmsMLUalloc(NULL, 1);
    cmsMLUsetASCII(name, "en", "US", "sRGB");
    ck_assert(cmsWriteTag(profile, cmsSigProfileDescriptionTag, name));
    cmsMLUfree(name);
    cmsUInt32Number size = 0;
    ck_assert(cmsSaveProfileToMem(profile, NULL, &size));
    struct blob blob = { keep(calloc(size + 1, 1)), size };
    ck_assert(cmsSaveProfileToMem(profile, blob.data, &size));
    cmsCloseProfile(profile);
    return blob;
}

struct blob with_chunk(struct blob png, const char *type, struct blob body)
{
    enum { AFTER_HEADER = 33 };
    struct blob chunk = joined((struct blob){ (char *)type, 4 }, body);
    uint32_t size = htobe32(body.size), crc = htobe32(crc32(0, (Bytef *)chunk.data, chunk.size));
    chunk =
        joined(joined((struct blob){ (char *)&size, 4 }, chunk), (struct blob){ (char *)&crc, 4 });
    return inserted(png, AFTER_HEADER, chunk);
}

struct blob with_segment(struct blob jpeg, int code, struct blob body)
{
    uint32_t header = htobe32(0xffU << 24 | code << 16 | (body.size + 2));
    return inserted(jpeg, 2, joined((struct blob){ (char *)&header, 4 }, body));
}

static struct blob with_riff_chunk(struct blob webp, size_t at, const char *type, int flag,
                                   struct blob body)
{
    enum { FLAGS = 20 };
    ck_assert_mem_eq(webp.data + 12, "VP8X", 4);
    uint32_t header[2] = { 0, htole32(body.size) };
    memcpy(header, type, 4);
    struct blob padded = { body.data, body.size + body.size % 2 };
    webp = inserted(webp, at, joined((struct blob){ (char *)header, sizeof header }, padded));
    webp.data[FLAGS] = (char)(webp.data[FLAGS] | flag);
    memcpy(webp.data + 4, &(uint32_t){ htole32(webp.size - 8) }, 4);
    return webp;
}

struct blob with_exif(struct blob file, struct blob exif)
{
    if (file.data[0] == 'R')
        return with_riff_chunk(file, file.size, "EXIF", 8, exif);
    return file.data[1] == 'P' ? with_chunk(file, "eXIf", exif)
                               : with_segment(file, 0xe1, joined(BLOB("Exif\0\0"), exif));
}

struct blob with_profile(struct blob file, struct blob profile)
{
    if (file.data[0] == 'R')
        return with_riff_chunk(file, 30, "ICCP", 32, profile);
    if (file.data[1] == 'P') {
        uLongf size = compressBound(profile.size);
        char *deflated = keep(malloc(size));
        ck_assert_int_eq(compress((Bytef *)deflated, &size, (Bytef *)profile.data, profile.size),
                         Z_OK);
        return with_chunk(file, "iCCP", joined(BLOB("sRGB\0\0"), (struct blob){ deflated, size }));
    }
    /* In two pieces, of which the second comes first. */
    struct blob head = { profile.data, profile.size / 2 };
    struct blob tail = { profile.data + head.size, profile.size - head.size };
    file = with_segment(file, 0xe2, joined(BLOB("ICC_PROFILE\0\1\2"), head));
    return with_segment(file, 0xe2, joined(BLOB("ICC_PROFILE\0\2\2"), tail));
}
