/* Decides what one name becomes in one profile. Pure and quick: it reads no file. */
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H
#include "plan/recipe.h"
#include "plan/texturing.h"

/* The atlas name under which files that are in no atlas are handled. */
#define LOOSE_FILES ""

/* A shared block, which never changes once it has its rendition. */
struct asset {
    const struct version *version;
    char *atlas;
    char *known_as; /* The name of its frame or file. */
    struct recipe recipe;

    /* For each pixel of the source, across and down: */
    double pixels[2];  /* The profile's pixels. */
    double units[2];   /* Art units. */
    double lengths[2]; /* The units that a rule's lengths are in, which its `scale` leaves alone. */

    bool is_alone;                     /* Each of its frames has a page of its own. */
    int largest_packed;                /* So has a frame with a side longer than this. */
    struct page_rules own_rules;       /* For such a page. */
    struct texturing own_texturing[2]; /* Likewise, by whether the frame is opaque. */
    bool is_copy; /* It ships byte for byte because a rule or another file asks for that. */
    bool is_pixel_art;
    enum choice compression;
    int frame_milliseconds; /* In an animation; 0 to be in none. */
    struct measures pivot, slice, realrect;

    struct digest signature; /* Of all the above. */
    struct rendition *rendition;
    const char *reason; /* Why it was built. */
    int64_t planned_at; /* clock_wall */
};

/* What a name gives, for the caller to release. The asset that stands for it has the name as its
 * key; a copy that ships besides has the name, KEY_JOIN and its path. Renditions are left to the
 * caller. Where there is none, *why_not says why. */
struct map *plan_assets(const struct project *project, const struct profile *profile,
                        const char *name, const char **why_not);

/* The same source as one file: resized and untrimmed, or as it is if that would change nothing.
 * Its rendition, too, is left to the caller. */
struct asset *plan_whole_file(const struct asset *asset);

#endif
