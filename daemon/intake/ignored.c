#include "intake/ignored.h"

#include <stdlib.h>
#include <string.h>

#include "intake/art_file.h"
#include "project/rulebook.h"

static char *prefix_of(const char *key)
{
    return xformat("%.*s" KEY_JOIN, (int)strcspn(key, KEY_JOIN), key);
}

/* The others are drawn into what is made, or ship as a part of it. */
static bool opens_target(const struct linker *linker, const struct version *from)
{
    enum yield yield = ((const struct art_file *)from->file)->row.facts.kind->yield;
    return linker->role == LINK_KEEPS || linker->role == LINK_AS_IS ||
           linker->role == LINK_MENTIONS || (linker->role == LINK_READS && yield == YIELDS_FILES);
}

static void add_problem(const struct project *project, const char *prefix, struct map **problems)
{
    MAP_EACH_WITH_PREFIX (entry, project->linkers, prefix) {
        const struct linker *linker = entry->value;
        const struct version *from = map_get(project->versions, linker->from_key);
        if (!opens_target(linker, from) ||
            rulebook_decide(project, from->name).ignore == CHOICE_YES)
            continue;
        /* A text may name a picture that the game never loads. */
        bool is_sure = linker->role != LINK_MENTIONS;
        map_give(problems, linker->name,
                 problem_new(is_sure ? SEVERITY_ERROR : SEVERITY_WARNING, from->path, 0,
                             "%s \"%s\", which a rule ignores; ignore both, or neither",
                             is_sure ? "needs" : "names", linker->name));
        return;
    }
}

/* Both maps are in the order of names, so each can say how far to leap in the other. */
struct map *ignored_problems(const struct project *project, const struct map *ignored)
{
    struct map *problems = NULL;
    for (const struct map *entry = map_next(ignored, "", NULL); entry;) {
        char *prefix = prefix_of(entry->key);
        const struct map *linker = map_next(project->linkers, "", prefix);
        char *linked = linker ? prefix_of(linker->key) : NULL;
        bool is_linked = linked && strcmp(linked, prefix) == 0;
        if (is_linked)
            add_problem(project, prefix, &problems);
        entry = linked ? map_next(ignored, "", is_linked ? entry->key : linked) : NULL;
        free(linked);
        free(prefix);
    }
    return problems;
}
