/* All that decides what is made of one source. */
#ifndef PLAN_RECIPE_H
#define PLAN_RECIPE_H
#include "plan/linked.h"

enum making {
    MAKE_AT_ONCE,
    /* One untrimmed picture. Its one part is known without reading the source, and is named by the
     * recipe, so no pixels are made until someone asks for them. */
    MAKE_ON_DEMAND,
    MAKE_NOTHING, /* Its one part is the file as it is. */
};

/* The files that are a sprite's maps: a shared block that never changes. */
struct map_sources {
    struct digest digest; /* Of all of it. */
    int count;
    struct map_suffixes suffixes;
    struct art_file *files[WIRE_MAX_MAPS];
    struct linked *linked[WIRE_MAX_MAPS]; /* Each may be NULL. */
};

struct recipe {
    struct art_file *file;
    struct linked *linked;    /* Or NULL. */
    struct map_sources *maps; /* Or NULL. */
    struct order order;
    enum making making;
};

/* Gives the same frames, but with every pixel as the source has it. */
struct order recipe_plain_order(const struct recipe *recipe);

struct digest recipe_key(const struct recipe *recipe);
/* Equal for recipes that one decoding can serve. */
struct digest recipe_source_key(const struct recipe *recipe);

#endif
