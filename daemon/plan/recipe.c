#include "plan/recipe.h"

struct digest recipe_source_key(const struct recipe *recipe)
{
    struct digest key = recipe->linked ? recipe->linked->digest : recipe->file->row.content;
    digest_mix_text(&key, recipe->file->row.facts.kind->name);
    return key;
}

struct digest recipe_key(const struct recipe *recipe)
{
    struct digest key = order_digest(&recipe->order);
    digest_mix(&key, recipe_source_key(recipe));
    digest_mix_number(&key, recipe->making);
    return key;
}
