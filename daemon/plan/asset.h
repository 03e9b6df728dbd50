/* What one name becomes in one profile. */
#ifndef PLAN_ASSET_H
#define PLAN_ASSET_H
#include "plan/recipe.h"
#include "plan/texturing.h"

/* The atlas name under which files that are in no atlas are handled. */
#define LOOSE_FILES ""

/* A shared block, which never changes once it has its rendition. */
struct asset {
    const struct version *version;
    char *atlas;
    char *known_as; /* The name of its frame or file. */
    bool is_bare;   /* Its frames' names have no extension. */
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
    bool is_exact; /* The search for its page's file must lose nothing. */
    enum choice compression;
    int frame_milliseconds; /* In an animation; 0 to be in none. */
    char *animations;       /* The value of that rule key, or NULL. */
    double fps;             /* For those. */
    struct measures pivot, slice, realrect;
    struct map *marks;       /* What rules say of single frames: see plan/marks.h. */
    struct problem *problem; /* Or NULL. What is wrong with its maps, or with it as a map. */

    struct digest signature; /* Of all the above. */
    struct rendition *rendition;
    const char *reason; /* Why it was built. */
    int64_t planned_at; /* clock_wall */
};

#endif
