/* Reads a recipe's files, and has their kind render them. No state; any thread. */
#ifndef RENDER_MAKE_H
#define RENDER_MAKE_H
#include "plan/recipe.h"

/* As a kind's `render` does, with the recipe's maps. The orders stand in for its own. */
bool recipe_make(const struct recipe *recipe, const struct order *orders, size_t count,
                 struct product *products, struct error *err);

/* About how much memory one frame takes while it is made: to decode, and for the recipe's order. */
int64_t recipe_source_bytes(const struct recipe *recipe);
int64_t recipe_order_bytes(const struct recipe *recipe);

#endif
