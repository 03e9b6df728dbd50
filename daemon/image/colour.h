/* Converts pixels to sRGB from the colour space that their file names. */
#ifndef IMAGE_COLOUR_H
#define IMAGE_COLOUR_H
#include "image/image.h"

/* How samples lie in memory: always four to a pixel. Grey is repeated in the first three. */
enum colour_samples {
    SAMPLES_RGBA,
    SAMPLES_GREY,
    SAMPLES_RGBA_16, /* These two are big-endian. */
    SAMPLES_GREY_16,
    SAMPLES_INKS,
    SAMPLES_INVERTED_INKS,
};

enum { CICP_SIZE = 4 };

/* What a file says of its colours. It borrows the bytes. All zero says nothing. */
struct colour_space {
    struct bytes profile;    /* ICC. */
    bool is_deflated;        /* The profile is, in zlib's format. */
    uint8_t cicp[CICP_SIZE]; /* ITU-T H.273's code points, which win if they are understood. */
    enum colour_samples samples;
};

enum colour_verdict {
    COLOUR_SRGB,     /* Nothing is said, or what is said differs from sRGB too little to be seen. */
    COLOUR_OTHER,    /* It can be converted. */
    COLOUR_UNUSABLE, /* Damaged, unknown, or for another kind of samples. */
};

/* The last few colour spaces are remembered, so that asking again costs only a hash. */
enum colour_verdict colour_judge(const struct colour_space *space);

/* Only for a space that is COLOUR_OTHER. Samples of 8 bits are the image's own, and `deep` is then
 * NULL. Those of 16 are in `deep`, in rows with no gaps. */
void colour_convert(const struct colour_space *space, const uint8_t *deep,
                    const struct image *image);

/* For 8-bit RGBA with an ICC profile. Changes nothing unless that is COLOUR_OTHER. */
void colour_apply_profile(struct bytes profile, const struct image *image);

#endif
