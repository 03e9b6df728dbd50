#include "project/maps.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "project/names.h"

bool maps_suffix_is_normal(const char *suffix)
{
    static const char *const words[] = { "n",       "nm",        "nml",        "nor",
                                         "nrm",     "nmap",      "norm",       "normal",
                                         "normals", "normalmap", "normal_map", "normal-map" };
    suffix += strspn(suffix, "_-.");
    for (size_t i = 0; i < ARRAY_LEN(words); i++)
        if (strcasecmp(suffix, words[i]) == 0)
            return true;
    return false;
}

static void index_suffixes(struct project *project, const struct ruleset *ruleset)
{
    for (size_t i = 0; ruleset && i < ruleset->count; i++) {
        const struct map_suffixes *suffixes = &ruleset->rules[i].treatment.maps.suffixes;
        for (int k = 0; k < WIRE_MAX_MAPS && *suffixes->at[k]; k++)
            map_set(&project->map_suffixes, suffixes->at[k], NULL);
    }
}

void maps_index_rules(struct project *project)
{
    map_clear(&project->map_suffixes);
    index_suffixes(project, project->config->rules);
    MAP_EACH (entry, project->rulesets)
        index_suffixes(project, entry->value);
}

static size_t stem_length(const char *name)
{
    return name_end_of_stem(name) - name;
}

/* The stem is the first `length` bytes of `name`, and then `suffix`. */
static void list_with_stem(const struct project *project, const char *name, size_t length,
                           const char *suffix, struct map **names)
{
    char *prefix = xformat("%.*s%s.", (int)length, name, suffix);
    MAP_EACH_WITH_PREFIX (entry, project->versions, prefix) {
        const struct version *version = entry->value;
        if (stem_length(version->name) == length + strlen(suffix))
            map_set(names, version->name, NULL);
    }
    free(prefix);
}

void maps_list_with_suffix(const struct project *project, const char *name, const char *suffix,
                           struct map **names)
{
    list_with_stem(project, name, stem_length(name), suffix, names);
}

bool maps_name_has_suffix(const char *name, const char *suffix)
{
    const char *end = name_end_of_stem(name);
    size_t length = strlen(suffix);
    return end - path_name(name) > (ptrdiff_t)length && memcmp(end - length, suffix, length) == 0;
}

void maps_list_without_suffix(const struct project *project, const char *name, const char *suffix,
                              struct map **names)
{
    if (maps_name_has_suffix(name, suffix))
        list_with_stem(project, name, stem_length(name) - strlen(suffix), "", names);
}

void maps_spread_staleness(const struct project *project, struct map **stale_names)
{
    /* It goes on through a sprite to its other maps, since one may have displaced another. */
    struct map *newly_stale = project->map_suffixes ? retain(*stale_names) : NULL;
    while (newly_stale) {
        struct map *partners = NULL;
        MAP_EACH (entry, newly_stale) {
            MAP_EACH (suffix, project->map_suffixes) {
                maps_list_with_suffix(project, entry->key, suffix->key, &partners);
                maps_list_without_suffix(project, entry->key, suffix->key, &partners);
            }
        }
        map_clear(&newly_stale);
        MAP_EACH (entry, partners) {
            if (map_find(*stale_names, entry->key))
                continue;
            map_set(stale_names, entry->key, NULL);
            map_set(&newly_stale, entry->key, NULL);
        }
        release(partners);
    }
}
