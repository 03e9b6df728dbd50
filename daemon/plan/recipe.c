#include "plan/recipe.h"

struct order recipe_plain_order(const struct recipe *recipe)
{
    struct order order = recipe->order;
    order.factor[0] = order.factor[1] = 1;
    order.filter = FILTER_MITCHELL;
    order.trim = order.premultiply = order.wrap = false;
    order.trim_threshold = order.mesh = order.mesh_margin = 0;
    order.sliced = NULL;
    order.data = true;
    return order;
}

struct digest recipe_source_key(const struct recipe *recipe)
{
    struct digest key = recipe->linked ? recipe->linked->digest : recipe->file->row.content;
    digest_mix_text(&key, recipe->file->row.facts.kind->name);
    if (recipe->maps) {
        struct order plain = recipe_plain_order(recipe);
        digest_mix(&key, order_digest(&plain));
        digest_mix(&key, recipe->maps->digest);
    }
    return key;
}

struct digest recipe_key(const struct recipe *recipe)
{
    struct digest key = order_digest(&recipe->order);
    digest_mix(&key, recipe_source_key(recipe));
    digest_mix_number(&key, recipe->making);
    return key;
}
