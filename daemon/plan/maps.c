#include "plan/maps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "project/maps.h"
#include "project/names.h"
#include "project/rulebook.h"

/* Whether the rules and its kind let it be a sprite or a map. */
static bool can_pair(const struct version *version, const struct treatment *treatment)
{
    const struct source_kind *kind = version_facts(version)->kind;
    return (kind->yield == YIELDS_PICTURE || kind->yield == YIELDS_FRAMES) && !kind->is_sheet &&
           treatment->ignore != CHOICE_YES && treatment->as != AS_FILE && !treatment->maps.is_off;
}

/* The name of a sprite's map, which the project owns, or NULL. One of the same type comes first. */
static const char *map_of(const struct project *project, const struct profile *profile,
                          const char *sprite, const char *suffix)
{
    struct map *names = NULL;
    const char *best = NULL;
    maps_list_with_suffix(project, sprite, suffix, &names);
    MAP_EACH (entry, names) {
        const struct version *version = project_choose(project, entry->key, profile);
        struct treatment treatment = rulebook_decide(project, entry->key);
        if (can_pair(version, &treatment) &&
            (!best || strcmp(name_end_of_stem(entry->key), name_end_of_stem(sprite)) == 0))
            best = version->name;
    }
    release(names);
    return best;
}

/* The picture of a font, a tileset or a particle stays a file, which has no planes. */
static bool stays_a_file(const struct project *project, const char *name,
                         const struct treatment *treatment)
{
    return !treatment->as && (project_is_linked(project, name, LINK_OWNS) ||
                              project_is_linked(project, name, LINK_OWNS_OR_REGION) ||
                              project_is_linked(project, name, LINK_KEEPS));
}

static bool is_map_of(const struct project *project, const struct profile *profile,
                      const char *name, const char *sprite, const char *suffix)
{
    struct treatment treatment = rulebook_decide(project, sprite);
    if (atlasd_map_suffixes_find(&treatment.maps.suffixes, suffix) < 0 ||
        !can_pair(project_choose(project, sprite, profile), &treatment) ||
        stays_a_file(project, sprite, &treatment))
        return false;
    const char *map = map_of(project, profile, sprite, suffix);
    return map && strcmp(map, name) == 0 && !maps_take(project, profile, sprite);
}

bool maps_take(const struct project *project, const struct profile *profile, const char *name)
{
    bool is_taken = false;
    MAP_EACH (suffix, project->map_suffixes) {
        struct map *sprites = NULL;
        maps_list_without_suffix(project, name, suffix->key, &sprites);
        MAP_EACH (sprite, sprites)
            is_taken = is_taken || is_map_of(project, profile, name, sprite->key, suffix->key);
        release(sprites);
    }
    return is_taken;
}

bool map_has_border(const struct facts *sprite, struct size map)
{
    return sprite->kind == &source_ninepatch &&
           size_equal(map, (struct size){ sprite->size.width + 2, sprite->size.height + 2 });
}

static bool is_same_size(const struct version *sprite, const struct version *map)
{
    return size_equal(map->size, sprite->size) || map_has_border(version_facts(sprite), map->size);
}

/* Of another variant, but of the same size in art units, but for rounding. */
static bool is_in_proportion(const struct project *project, const struct version *sprite,
                             const struct version *map)
{
    double ratio = version_density(project, map) / version_density(project, sprite);
    return ratio != 1 && fabs(sprite->size.width * ratio - map->size.width) < MAX(ratio, 1) &&
           fabs(sprite->size.height * ratio - map->size.height) < MAX(ratio, 1);
}

/* The version that was drawn for this version of the sprite, or else the one for the profile. */
static const struct version *version_for(const struct project *project,
                                         const struct profile *profile,
                                         const struct version *sprite, const char *name)
{
    const struct version *chosen = project_choose(project, name, profile), *best = chosen;
    char *prefix = xformat("%s" KEY_JOIN, name);
    MAP_EACH_WITH_PREFIX (entry, project->versions, prefix) {
        const struct version *version = entry->value;
        if (version->root == chosen->root && version_facts(version)->kind->render &&
            strcmp(version->variant.name, sprite->variant.name) == 0)
            best = version;
    }
    free(prefix);
    return best;
}

static void map_sources_clear(void *block)
{
    struct map_sources *maps = block;
    for (int i = 0; i < maps->count; i++) {
        release(maps->files[i]);
        release(maps->linked[i]);
    }
}

static void add_source(struct recipe *recipe, const char *suffix, const struct version *version,
                       struct linked *linked)
{
    if (!recipe->maps)
        recipe->maps = shared_new(sizeof *recipe->maps, map_sources_clear);
    struct map_sources *maps = recipe->maps;
    int i = maps->count++;
    memcpy(maps->suffixes.at[i], suffix, MAP_SUFFIX_SIZE);
    maps->files[i] = retain(version->file);
    maps->linked[i] = linked;
    digest_mix_text(&maps->digest, suffix);
    digest_mix(&maps->digest,
               recipe_source_key(&(struct recipe){ .file = maps->files[i], .linked = linked }));
}

void maps_plan(struct asset *asset, const struct project *project, const struct profile *profile,
               const struct treatment *treatment)
{
    const struct version *sprite = asset->version;
    const struct map_suffixes *suffixes = &treatment->maps.suffixes;
    for (int i = 0; i < WIRE_MAX_MAPS && *suffixes->at[i] && can_pair(sprite, treatment); i++) {
        const char *suffix = suffixes->at[i];
        /* It may be a sprite after all, as the `arrow_n.png` that points north is. */
        if (!asset->problem && maps_name_has_suffix(sprite->name, suffix))
            asset->problem = problem_new(
                SEVERITY_WARNING, sprite->path, 0,
                "is named as a map, but no sprite of its name without \"%s\" takes it, so it is "
                "packed as a frame; if it is one, give it maps=no",
                suffix);
        const char *name = map_of(project, profile, sprite->name, suffix);
        if (!name)
            continue;
        const struct version *map = version_for(project, profile, sprite, name);
        if (is_same_size(sprite, map) || is_in_proportion(project, sprite, map)) {
            add_source(&asset->recipe, suffix, map, linked_gather(project, profile, map));
            continue;
        }
        release(asset->problem);
        asset->problem =
            problem_new(SEVERITY_ERROR, map->path, 0,
                        "is %dx%d, but it is a map of %s, which is %dx%d; make them the same size",
                        map->size.width, map->size.height, sprite->path, sprite->size.width,
                        sprite->size.height);
    }
}
