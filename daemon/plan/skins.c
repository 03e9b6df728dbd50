#include "plan/skins.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "plan/linked.h"
#include "project/paths.h"
#include "source/spine/spine.h"

static bool is_font(const struct version *version)
{
    return link_at(version->links, 0).role == LINK_OWNS_OR_REGION;
}

static bool lacks_page(const struct project *project, const struct version *font)
{
    char *page = paths_link_name(project, font, link_at(font->links, 0).written);
    bool is_missing = !page || !project_reference(project, page);
    free(page);
    return is_missing;
}

/* Whether the first lies in the second's folder, at any depth. */
static bool is_below(const struct version *inner, const struct version *outer)
{
    return strncmp(inner->name, outer->name, path_name(outer->name) - outer->name) == 0;
}

/* A skin looks for the region under the font's own name; other loaders, under the page's. */
static bool holds(const struct project *project, const struct version *skin,
                  const struct version *font)
{
    const struct facts *facts = version_facts(skin);
    return is_font(font) &&
           (regions_have_file(facts, font->name) ||
            regions_have_file(facts, link_at(font->links, 0).written)) &&
           (is_below(skin, font) || is_below(font, skin) || lacks_page(project, font));
}

static bool holds_a_font(const struct project *project, const struct version *skin)
{
    json_t *regions = project->skin_fonts ? regions_by_name(version_facts(skin)) : NULL, *value;
    const char *region;
    json_object_foreach (regions, region, value) {
        char *prefix = xformat("%s" KEY_JOIN, region);
        bool holds_one = false;
        MAP_EACH_WITH_PREFIX (font, project->skin_fonts, prefix)
            if ((holds_one = holds(project, skin, font->value)))
                break;
        free(prefix);
        if (holds_one)
            return true;
    }
    return false;
}

static bool is_held(const struct project *project, const struct version *font)
{
    MAP_EACH (skin, is_font(font) ? project->skins : NULL)
        if (holds(project, skin->value, font))
            return true;
    return false;
}

bool skin_keeps_size(const struct project *project, const struct version *version)
{
    if (version_facts(version)->kind == &source_regions)
        return holds_a_font(project, version);
    /* A font beside the skin is laid out with its widgets, even with a page of its own. */
    MAP_EACH (skin, is_font(version) ? project->skins : NULL)
        if (is_below(skin->value, version) && is_below(version, skin->value) &&
            holds_a_font(project, skin->value))
            return true;
    return is_held(project, version);
}

bool skin_has_only_page(const struct project *project, const struct version *version)
{
    return is_held(project, version) && lacks_page(project, version);
}
