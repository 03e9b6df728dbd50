/* Gives the frames of a product their meshes. Private to render/. */
#ifndef RENDER_MESHES_H
#define RENDER_MESHES_H
#include "plan/recipe.h"

/* Notes a "mesh" for each frame that is better drawn with one, if the recipe's order asks for that.
 * The frames have their pixels and maps. */
bool meshes_add(const struct recipe *recipe, struct product *product, struct error *err);

#endif
