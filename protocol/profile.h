/* Profile strings, such as `half` or `hd,max=4096`, and the settings that they stand for. */
#ifndef PROTOCOL_PROFILE_H
#define PROTOCOL_PROFILE_H
#include <stdbool.h>
#include <stddef.h>

#include "protocol/texture.h"

enum {
    PROFILE_TEXT_SIZE = 200,
    PROFILE_NAME_SIZE = 32,
    PROFILE_MAX_VARIANTS = 8,
    PROFILE_MAX_SCALE = 16,
    PROFILE_MAX_SCREEN = 16384,
    PROFILE_MIN_PAGE = 16,
    PROFILE_MAX_PAGE = 16384,
    PROFILE_MAX_PADDING = 64,
    PROFILE_MIN_FIDELITY = 10,
    PROFILE_MAX_FIDELITY = 99,
    PROFILE_USUAL_FIDELITY = 40,
    PROFILE_LOSSLESS = -1,
    PROFILE_MIN_MESH = 3,
    PROFILE_MAX_MESH = 64,
};

/* Hand-made versions to look for, best first. An empty name ends the list. */
struct variant_order {
    char names[PROFILE_MAX_VARIANTS + 1][PROFILE_NAME_SIZE];
};

struct profile {
    char name[PROFILE_TEXT_SIZE];
    int screen[2];
    double scale;
    struct variant_order variants;
    enum texture texture;    /* For atlases without compression=no. */
    enum texture compressed; /* For atlases with compression=yes; TEXTURE_RGBA8 if not set. */
    enum container container;
    double fidelity; /* In dB, or PROFILE_LOSSLESS, or 0 for the container's default. */
    int mesh;        /* The most vertices of a frame's outline, or 0 for no outlines. */
    int mip_levels;  /* Below the full size. */
    int max;         /* The side of a page that sprites share. */
    int limit;       /* The device's largest texture, which no page exceeds; 0 if unknown. */
    int padding;
    bool trim, pot, square, rotate, premultiply;
    bool webp, avif; /* Whether a page may be such a file. If not, it is a PNG. */
    bool enlarge;    /* Bitmaps are stored as large as they are drawn, and not with a `draw`. */
};

/* With neither a scale nor a density, the scale follows from the screen. With no screen, that
 * follows from the scale. */
struct profile_base {
    char name[PROFILE_NAME_SIZE];
    int screen[2];
    double scale, density;
    struct variant_order variants;
    char overrides[PROFILE_TEXT_SIZE];
};

/* What a project's config says of profiles. All zero is the default. */
struct profile_space {
    int art_screen[2];
    double art_density;
    struct profile_base *bases; /* Each adds to the built-in ones, or replaces one. */
    size_t base_count;
};

/* The bases in turn, and then NULL. */
const struct profile_base *atlasd_profile_base_at(const struct profile_space *space, size_t index);
const struct profile_base *atlasd_profile_base_named(const struct profile_space *space,
                                                     const char *name);

/* The keys of the overrides in turn, and then NULL. */
const char *atlasd_profile_key_at(size_t index);

/* On failure `why` names the cause and lists what would be valid. */
bool atlasd_profile_parse(const struct profile_space *space, const char *text,
                          struct profile *profile, char *why, size_t why_size);

/* Applies a list such as `max=512,pot=yes`, and checks each value but not how they combine. */
bool atlasd_profile_override(struct profile *profile, const char *list, char *why, size_t why_size);

/* A pin is an override that beats what the config says of an atlas: `all.rotate=no`, or for atlases
 * of one texture format, `etc1.container=ktx`. Parsing only checks it. This applies those in the
 * profile's name. */
#define PROFILE_PIN_ALL "all"
void atlasd_profile_apply_pins(struct profile *profile);

/* Whether two profiles of one base agree in every override. */
bool atlasd_profile_same_settings(const struct profile *a, const struct profile *b);

/* Digits with at most one point, whatever the locale. Gives -1 for anything else. */
double atlasd_parse_number(const char *text);

#endif
