/* Decides what one name becomes in one profile. Pure and quick: it reads no file. */
#ifndef BUILD_PLAN_H
#define BUILD_PLAN_H
#include "atlas/place.h"
#include "build/rendition.h"
#include "project/project.h"
#include "protocol/profile.h"

/* The atlas name under which files that are in no atlas are handled. */
#define LOOSE_FILES ""

/* A shared block, which never changes once it has its rendition. */
struct asset {
    char *name;
    char *atlas;
    struct recipe recipe;
    double pixels[2];       /* The profile's pixels for each of the source's, across and down. */
    double units[2];        /* Art units, likewise. */
    bool is_alone;          /* It has a page of its own. */
    int frame_milliseconds; /* In an animation. */

    struct digest signature; /* Of all the above. */
    struct rendition *rendition;
};

/* NULL if nothing goes by that name. The rendition is left to the caller. */
struct asset *plan_asset(const struct project *project, const struct profile *profile,
                         const char *name);

struct page_rules plan_page_rules(const struct profile *profile);

#endif
