/* The numbers are those of ITU-T H.273, tables 2 and 3. */
#include "image/cicp.h"

#include "base/memory.h"

enum { PRIMARIES, TRANSFER, MATRIX, FULL_RANGE };
enum { ICC_CURVE_WITH_TOE = 4 }; /* (ax + b) to the power g from d on, and cx below. */

static const struct gamut {
    double red[2], green[2], blue[2], white[2];
} gamuts[] = {
    [1] = { { 0.640, 0.330 }, { 0.300, 0.600 }, { 0.150, 0.060 }, { 0.3127, 0.3290 } },
    [5] = { { 0.640, 0.330 }, { 0.290, 0.600 }, { 0.150, 0.060 }, { 0.3127, 0.3290 } },
    [6] = { { 0.630, 0.340 }, { 0.310, 0.595 }, { 0.155, 0.070 }, { 0.3127, 0.3290 } },
    [9] = { { 0.708, 0.292 }, { 0.170, 0.797 }, { 0.131, 0.046 }, { 0.3127, 0.3290 } },
    [11] = { { 0.680, 0.320 }, { 0.265, 0.690 }, { 0.150, 0.060 }, { 0.314, 0.351 } },
    [12] = { { 0.680, 0.320 }, { 0.265, 0.690 }, { 0.150, 0.060 }, { 0.3127, 0.3290 } },
};

/* Each is g, a, b, c and d. */
static const double *curve_for(int transfer)
{
    static const double video[5] = { 1 / 0.45, 1 / 1.099, 0.099 / 1.099, 1 / 4.5, 0.081 };
    static const double srgb[5] = { 2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045 };
    static const double gamma_22[5] = { 2.2, 1 }, gamma_28[5] = { 2.8, 1 }, linear[5] = { 1, 1 };
    static const double *const curves[] = {
        [1] = video,  [4] = gamma_22, [5] = gamma_28, [6] = video,
        [8] = linear, [13] = srgb,    [14] = video,   [15] = video
    };
    return (size_t)transfer < ARRAY_LEN(curves) ? curves[transfer] : NULL;
}

static cmsCIExyY point_at(const double xy[2])
{
    return (cmsCIExyY){ xy[0], xy[1], 1 };
}

cmsHPROFILE cicp_profile(const uint8_t *cicp)
{
    const struct gamut *gamut = &gamuts[cicp[PRIMARIES] < ARRAY_LEN(gamuts) ? cicp[PRIMARIES] : 0];
    const double *parameters = curve_for(cicp[TRANSFER]);
    if (gamut->white[0] == 0 || !parameters || cicp[MATRIX] != 0 || cicp[FULL_RANGE] != 1)
        return NULL;
    cmsToneCurve *curve = cmsBuildParametricToneCurve(NULL, ICC_CURVE_WITH_TOE, parameters);
    if (!curve)
        out_of_memory();
    cmsCIExyY white = point_at(gamut->white);
    cmsCIExyYTRIPLE primaries = { point_at(gamut->red), point_at(gamut->green),
                                  point_at(gamut->blue) };
    cmsHPROFILE profile =
        cmsCreateRGBProfile(&white, &primaries, (cmsToneCurve *[]){ curve, curve, curve });
    cmsFreeToneCurve(curve);
    return profile;
}
