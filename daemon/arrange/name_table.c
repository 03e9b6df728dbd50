#include "arrange/name_table.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "plan/marks.h"
#include "project/names.h"
#include "source/bitmap.h"

static void named_part_clear(void *block)
{
    release(((struct named_part *)block)->asset);
}

char *name_table_name(const struct asset *asset, const char *part_name)
{
    if (part_name && part_name[0] == '/')
        return asset->is_bare && name_is_picture(part_name)
                   ? xformat("%.*s", (int)(path_extension(part_name) - part_name) - 1,
                             part_name + 1)
                   : xstrdup(part_name + 1);
    return xformat("%s%s", asset->known_as, part_name ? part_name : "");
}

static char *animation_name(const struct asset *asset, const char *part_name)
{
    if (part_name && part_name[0] == '/')
        return xformat("%c%s", ANIMATION_MARK, part_name + 1);
    const char *name = asset->known_as;
    return xformat("%c%.*s%s", ANIMATION_MARK,
                   asset->is_bare ? (int)strlen(name) : (int)(path_extension(name) - name), name,
                   part_name ? part_name : "");
}

static void put_parts(struct name_table *names, const char *asset_key, struct asset *asset,
                      bool is_added, struct map **touched)
{
    const struct product *product = &asset->rendition->product;
    for (size_t i = 0; i < product->count; i++) {
        const struct part *part = &product->parts[i];
        char *name = part->role == PART_ANIMATION ? animation_name(asset, part->name)
                                                  : name_table_name(asset, part->name);
        char *key = xformat("%s" KEY_JOIN "%s" KEY_JOIN "%08zx", name, asset_key, i);
        if (is_added) {
            struct named_part *named = shared_new(sizeof *named, named_part_clear);
            *named = (struct named_part){ retain(asset), part };
            map_give(&names->parts, key, named);
        } else {
            map_remove(&names->parts, key);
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
    if (asset->problem)
        return retain(asset->problem);
    const char *warning =
        asset->recipe.making == MAKE_NOTHING ? NULL : bitmap_warning(&file->row.facts);
    return warning ? problem_new(SEVERITY_WARNING, file->path, 0, "%s", warning) : NULL;
}

void name_table_put(struct name_table *names, const char *name, struct asset *asset,
                    struct map **touched)
{
    if (asset && asset->rendition->was_abandoned)
        return;
    const struct error *failure = asset ? asset->rendition->failure : NULL;
    problems_put(&names->problems, name, asset ? problem_of(asset) : NULL);
    struct asset *old = map_get(names->assets, name);
    /* The last version stays, unless it has turned out not to be good either. */
    if (failure && !(old && rendition_is_unchecked(old->rendition) && old->rendition->has_failed))
        return;

    marks_review(asset && !failure ? asset : NULL, asset ? &asset->rendition->product : NULL, name,
                 &names->problems);
    if (old)
        put_parts(names, name, old, false, touched);
    if (asset && !failure) {
        put_parts(names, name, asset, true, touched);
        map_set(&names->assets, name, asset);
    } else {
        map_remove(&names->assets, name);
    }
}

/* Two maps may well share a tileset's image, and a script may name it too. */
static bool is_same_file(const struct named_part *a, const struct named_part *b)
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

bool named_part_gives_way(const struct named_part *named)
{
    return named->part->role == PART_ANIMATION && named->asset->recipe.file->row.facts.kind->codec;
}

const struct named_part *name_table_decide(struct name_table *names, const char *name)
{
    char *prefix = xformat("%s" KEY_JOIN, name);
    const struct named_part *winner = NULL;
    struct problem *clash = NULL;
    MAP_EACH_WITH_PREFIX (entry, names->parts, prefix) {
        const struct named_part *named = entry->value;
        if (winner && named_part_gives_way(named))
            continue;
        if (!winner || named_part_gives_way(winner) ||
            (named->asset->is_copy && is_same_file(winner, named)))
            winner = named;
        else if (!clash && !is_same_file(winner, named))
            clash = problem_new(SEVERITY_ERROR, named->asset->recipe.file->path, 0,
                                "gives the name \"%s\", and so does %s; rename one of them",
                                name + (*name == ANIMATION_MARK), winner->asset->recipe.file->path);
    }
    problems_put(&names->problems, prefix, clash);
    free(prefix);
    return winner;
}

void name_table_clear(struct name_table *names)
{
    map_clear(&names->assets);
    map_clear(&names->parts);
    map_clear(&names->problems);
}
