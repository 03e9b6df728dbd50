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

struct recipe {
    struct art_file *file;
    struct linked *linked; /* Or NULL. */
    struct order order;
    enum making making;
};

struct digest recipe_key(const struct recipe *recipe);
/* Equal for recipes that one decoding can serve. */
struct digest recipe_source_key(const struct recipe *recipe);

#endif
