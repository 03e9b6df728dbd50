#include "base/features.h"

static const struct feature {
    int bit;
    const char *name, *library;
} lacking[] = {
#ifndef HAVE_ASTCENC
    { 1 << 0, "ASTC", "libastcenc" },
#endif
#ifndef HAVE_RSVG
    { 1 << 1, "SVG", "librsvg" },
#endif
#ifndef HAVE_WEBP
    { 1 << 2, "WebP", "libwebp" },
#endif
#ifndef HAVE_QOI_H
    { 1 << 3, "QOI", "qoi.h" },
#endif
#ifndef HAVE_AVIF
    { 1 << 4, "AVIF", "libavif" },
#endif
#ifndef HAVE_QRCODEGEN
    { 1 << 5, "QR codes", "qrcodegen" },
#endif
    { 0, NULL, NULL },
};

int features_lacking(void)
{
    int bits = 0;
    for (const struct feature *feature = lacking; feature->name; feature++)
        bits |= feature->bit;
    return bits;
}

void features_print_lacking(FILE *out)
{
    for (const struct feature *feature = lacking; feature->name; feature++)
        fprintf(out, "no %s: built without %s\n", feature->name, feature->library);
}
