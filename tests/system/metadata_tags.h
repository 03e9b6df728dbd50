/* EXIF data and colour profiles, and pictures that carry them. Results are kept (keep.h). */
#ifndef SYSTEM_METADATA_TAGS_H
#define SYSTEM_METADATA_TAGS_H
#include "tests/support/expect.h"

#define SECRET "52.5163N 13.3777E"
#define BLOB(text) ((struct blob){ (char *)(text), sizeof(text) - 1 })

/* With SECRET in it. */
struct blob exif_of(int orientation, bool is_big_endian);

enum space {
    SPACE_SRGB,
    SPACE_ROUGH_SRGB, /* With a short table for its curve, as the smallest profiles have. */
    SPACE_P3,
    SPACE_ADOBE_RGB,
    SPACE_LINEAR,
    SPACE_GREY,
    SPACE_CMYK
};
struct blob profile_of(enum space space); /* Each is named "sRGB", whatever it does. */

struct blob joined(struct blob first, struct blob second);
struct blob with_chunk(struct blob png, const char *type, struct blob body);
struct blob with_segment(struct blob jpeg, int code, struct blob body);

/* Each takes a PNG, a JPEG, or a WebP of the extended format. */
struct blob with_exif(struct blob file, struct blob exif);
struct blob with_profile(struct blob file, struct blob profile);

#endif
