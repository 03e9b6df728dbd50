#include "plan/copies.h"

#include <stdlib.h>

#include "plan/linked.h"
#include "plan/skins.h"
#include "project/rulebook.h"

bool copy_replaces_asset(const struct project *project, const struct version *version,
                         const struct treatment *treatment)
{
    return treatment->as == AS_FILE || skin_has_only_page(project, version);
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
