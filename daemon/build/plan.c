#include "build/plan.h"

#include <stdlib.h>
#include <string.h>

static void asset_clear(void *block)
{
    struct asset *asset = block;
    free(asset->name);
    free(asset->atlas);
    release(asset->recipe.file);
    release(asset->rendition);
}

struct page_rules plan_page_rules(const struct profile *profile)
{
    return (struct page_rules){ .max = profile->max,
                                .padding = profile->padding,
                                .pot = profile->pot,
                                .square = profile->square,
                                .rotate = profile->rotate };
}

static void plan_picture(struct asset *asset, const struct profile *profile)
{
    const struct facts *facts = &asset->recipe.file->row.facts;
    struct page_rules rules = plan_page_rules(profile);
    int limit = page_limit(&rules);

    double factor = MIN(profile->scale, 1);
    if (profile->max_is_limit)
        factor = MIN(factor, (double)limit / MAX(facts->size.width, facts->size.height));
    struct order *order = &asset->recipe.order;
    *order = (struct order){ .factor = { factor, factor }, .premultiply = profile->premultiply };

    struct size size = order_size(order, facts->size);
    asset->is_alone = facts->kind == &source_jpeg || MAX(size.width, size.height) > limit ||
                      MIN(size.width, size.height) > limit / 2;
    asset->recipe.is_deferred = asset->is_alone;
    order->trim = profile->trim && !asset->is_alone;
    asset->pixels[0] = asset->pixels[1] = profile->scale;
    asset->units[0] = asset->units[1] = 1;
    asset->frame_milliseconds = 100;

    const char *slash = strchr(asset->name, '/');
    asset->atlas =
        slash ? xformat("%.*s", (int)(slash - asset->name), asset->name) : xstrdup("main");
}

struct asset *plan_asset(const struct project *project, const struct profile *profile,
                         const char *name)
{
    const struct version *version = project_choose(project, name);
    if (!version)
        return NULL;
    struct asset *asset = shared_new(sizeof *asset, asset_clear);
    asset->name = xstrdup(name);
    asset->recipe.file = retain(version->file);
    if (asset->recipe.file->row.facts.kind->render) {
        plan_picture(asset, profile);
    } else {
        asset->atlas = xstrdup(LOOSE_FILES);
        asset->recipe.is_deferred = true;
    }
    asset->signature = recipe_key(&asset->recipe);
    return asset;
}
