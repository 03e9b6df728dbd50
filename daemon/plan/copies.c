#include "plan/copies.h"

#include <stdlib.h>

#include "base/path.h"
#include "plan/linked.h"
#include "project/paths.h"
#include "project/rulebook.h"

static bool has_region_for(const struct version *skin, const char *path)
{
    const json_t *regions = json_object_get(version_facts(skin)->details, "regions");
    const char *name = path_name(path);
    return json_object_getn(regions, name, path_extension(name) - name);
}

/* A skin looks for the region under the font's own name; other loaders, under the page's. */
static bool is_in_skin(const struct project *project, const struct version *font,
                       const char *folder)
{
    struct link page = link_at(font->links, 0);
    MAP_EACH_WITH_PREFIX (entry, page.role == LINK_OWNS_OR_REGION ? project->skins : NULL, folder)
        if (has_region_for(entry->value, font->name) || has_region_for(entry->value, page.written))
            return true;
    return false;
}

bool font_is_in_skin_beside(const struct project *project, const struct version *version)
{
    char *folder = xformat("%.*s", (int)(path_name(version->name) - version->name), version->name);
    bool is_in = is_in_skin(project, version, folder);
    free(folder);
    return is_in;
}

static bool has_page_only_in_skin(const struct project *project, const struct version *font)
{
    if (!is_in_skin(project, font, ""))
        return false;
    char *page = paths_link_name(project, font, link_at(font->links, 0).written);
    bool is_missing = !page || !project_reference(project, page);
    free(page);
    return is_missing;
}

bool copy_replaces_asset(const struct project *project, const struct version *version,
                         const struct treatment *treatment)
{
    return treatment->as == AS_FILE || has_page_only_in_skin(project, version);
}

static bool asks_for_copy(const struct project *project, const struct profile *profile,
                          const struct linker *linker)
{
    const struct version *from = map_get(project->versions, linker->from_key);
    if (linker->role == LINK_MENTIONS)
        return from == project_choose(project, from->name, profile);

    struct treatment own = rulebook_decide(project, from->name);
    if (own.ignore == CHOICE_YES)
        return false;
    /* Such as an SVG in a web page. */
    bool is_named_picture = version_facts(from)->kind->yield == YIELDS_PICTURE &&
                            own.as != AS_FRAME &&
                            project_is_linked(project, from->name, LINK_MENTIONS);
    bool is_copied = own.as == AS_BOTH || copy_replaces_asset(project, from, &own);
    return is_named_picture || is_copied ||
           (linker->role == LINK_AS_IS && from == project_choose(project, from->name, profile));
}

struct map *copies_asked_for(const struct project *project, const struct profile *profile,
                             const char *name, const struct treatment *treatment)
{
    if (!project->linkers || treatment->as == AS_FRAME || treatment->ignore == CHOICE_YES)
        return NULL;
    struct map *asked = NULL;
    char *prefix = xformat("%s" KEY_JOIN, name);
    MAP_EACH_WITH_PREFIX (entry, project->linkers, prefix) {
        const struct linker *linker = entry->value;
        if (!asks_for_copy(project, profile, linker))
            continue;
        char *key = xformat("%s" KEY_JOIN "%s", linker->path, linker->from_key);
        map_set(&asked, key, linker);
        free(key);
    }
    free(prefix);
    return asked;
}
