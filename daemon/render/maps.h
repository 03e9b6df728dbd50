/* Gives the frames of a product their maps. Private to render/. */
#ifndef RENDER_MAPS_H
#define RENDER_MAPS_H
#include "plan/recipe.h"

/* The source of one of a recipe's maps, with the order that gives its frames as they were drawn. */
struct recipe maps_recipe(const struct recipe *sprite, int index);

/* Adds that map to each frame of `product`, which `order` gave, and to the frame's digest.
 * `plain` is from recipe_plain_order, and `map` from maps_recipe. */
bool maps_add(const struct recipe *sprite, int index, const struct product *plain,
              const struct product *map, const struct order *order, struct product *product,
              struct error *err);

#endif
