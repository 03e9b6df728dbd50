/* Which profile suits a device: any profile for a daemon, or the best of those that were built. */
#ifndef PROTOCOL_MATCH_H
#define PROTOCOL_MATCH_H
#include "protocol/profile.h"

struct device {
    int screen[2];     /* Either way round; each from 1 to PROFILE_MAX_SCREEN. */
    int max_texture;   /* 0 if unknown, or at least PROFILE_MIN_PAGE. */
    unsigned textures; /* Bit `1 << texture` for each that it takes. All take TEXTURE_RGBA8. */
};

/* The bits for a list such as "etc2,astc4x4". Names that atlasd does not know are passed over. */
unsigned atlasd_match_textures(const char *list);

/* It asks for the best of the device's textures that the daemon can make. */
void atlasd_match_profile(const struct device *device, char profile[PROFILE_TEXT_SIZE]);

/* What a built folder's index says of one profile. */
struct built_profile {
    int screen[2];
    double scale;
    int largest_page;  /* The longest side of any page. */
    unsigned textures; /* Those that its pages use. */
};

/* Of those that the device can load: the one for the smallest screen that is no smaller than the
 * device's, else for the largest; then the best compressed. Gives -1 if it can load none. */
int atlasd_match_built(const struct device *device, const struct built_profile *profiles,
                       size_t count);

#endif
