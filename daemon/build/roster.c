#include "build/roster.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "source/bitmap.h"

static void offer_clear(void *block)
{
    release(((struct offer *)block)->asset);
}

char *roster_name(const struct asset *asset, const char *part_name)
{
    if (part_name && part_name[0] == '/')
        return xstrdup(part_name + 1);
    return xformat("%s%s", asset->known_as, part_name ? part_name : "");
}

static char *animation_name(const struct asset *asset, const char *part_name)
{
    if (part_name && part_name[0] == '/')
        return xformat("%c%s", ANIMATION_MARK, part_name + 1);
    return xformat("%c%.*s%s", ANIMATION_MARK,
                   (int)(path_extension(asset->known_as) - asset->known_as), asset->known_as,
                   part_name ? part_name : "");
}

static void put_offers(struct roster *roster, const char *asset_key, struct asset *asset,
                       bool is_offered, struct map **touched)
{
    const struct product *product = &asset->rendition->product;
    for (size_t i = 0; i < product->count; i++) {
        const struct part *part = &product->parts[i];
        char *name = part->role == PART_ANIMATION ? animation_name(asset, part->name)
                                                  : roster_name(asset, part->name);
        char *key = xformat("%s" KEY_JOIN "%s" KEY_JOIN "%08zx", name, asset_key, i);
        if (is_offered) {
            struct offer *offer = shared_new(sizeof *offer, offer_clear);
            *offer = (struct offer){ retain(asset), part };
            map_give(&roster->offers, key, offer);
        } else {
            map_remove(&roster->offers, key);
        }
        map_set(touched, name, NULL);
        free(key);
        free(name);
    }
}

static struct problem *problem_of(const struct asset *asset)
{
    const struct art_file *file = asset->recipe.file;
    if (asset->rendition->failure)
        return problem_from(file->path, asset->rendition->failure);
    const char *warning =
        asset->recipe.making == MAKE_NOTHING ? NULL : bitmap_warning(&file->row.facts);
    return warning ? problem_new(SEVERITY_WARNING, file->path, 0, "%s", warning) : NULL;
}

void roster_put(struct roster *roster, const char *name, struct asset *asset, struct map **touched)
{
    const struct error *failure = asset ? asset->rendition->failure : NULL;
    problems_put(&roster->problems, name, asset ? problem_of(asset) : NULL);
    if (failure)
        return;

    struct asset *old = map_get(roster->assets, name);
    if (old)
        put_offers(roster, name, old, false, touched);
    if (asset) {
        put_offers(roster, name, asset, true, touched);
        map_set(&roster->assets, name, asset);
    } else {
        map_remove(&roster->assets, name);
    }
}

/* Two maps may well share a tileset's image, and a script may name it too. */
static bool is_same_file(const struct offer *a, const struct offer *b)
{
    if (a->part->role == PART_FILE && digest_equal(a->part->digest, b->part->digest))
        return true;
    const struct asset *copy = a->asset->is_copy ? a->asset : b->asset;
    const struct linked *linked = (a->asset->is_copy ? b : a)->asset->recipe.linked;
    for (size_t i = 0; copy->is_copy && linked && i < linked->count; i++)
        if (strcmp(linked->versions[i]->name, copy->version->name) == 0)
            return true;
    return false;
}

const struct offer *roster_decide(struct roster *roster, const char *name)
{
    char *prefix = xformat("%s" KEY_JOIN, name);
    const struct offer *winner = NULL;
    struct problem *clash = NULL;
    MAP_EACH_WITH_PREFIX (entry, roster->offers, prefix) {
        const struct offer *offer = entry->value;
        if (!winner || (offer->asset->is_copy && is_same_file(winner, offer)))
            winner = offer;
        else if (!clash && !is_same_file(winner, offer))
            clash = problem_new(SEVERITY_ERROR, offer->asset->recipe.file->path, 0,
                                "gives the name \"%s\", and so does %s; rename one of them",
                                name + (*name == ANIMATION_MARK), winner->asset->recipe.file->path);
    }
    problems_put(&roster->problems, prefix, clash);
    free(prefix);
    return winner;
}

void roster_clear(struct roster *roster)
{
    map_clear(&roster->assets);
    map_clear(&roster->offers);
    map_clear(&roster->problems);
}
