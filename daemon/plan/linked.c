#include "plan/linked.h"

#include <stdlib.h>

#include "base/path.h"
#include "project/paths.h"

static void linked_clear(void *block)
{
    struct linked *linked = block;
    for (size_t i = 0; i < linked->count; i++) {
        for (size_t k = 0; k < linked->inputs[i].link_count; k++)
            free(linked->inputs[i].links[k].reference);
        free(linked->inputs[i].links);
        release(linked->versions[i]);
    }
    free(linked->inputs);
    free(linked->versions);
}

/* Gives its position, adding it if it is new. */
static int position_of(struct linked *linked, struct map **positions, const struct version *version)
{
    const int *known = map_get(*positions, version->name);
    if (known)
        return *known;
    int position = (int)linked->count;
    map_give(positions, version->name, shared_copy(&position, sizeof position));

    const struct art_file *file = version->file;
    size_t count = linked->count;
    ARRAY_PUSH(linked->versions, count, retain(version));
    ARRAY_PUSH(linked->inputs, linked->count,
               (struct source_input){ .name = version->name, .facts = &file->row.facts });
    digest_mix_text(&linked->digest, version->name);
    digest_mix(&linked->digest, file->row.content);
    return position;
}

/* Adds a link to the input at that position. The target may be NULL. */
static void add_link(struct linked *linked, struct map **positions, size_t from,
                     const char *written, const struct version *target)
{
    struct source_link link = { .written = written };
    if (target) {
        link.is_found = true;
        link.step = position_of(linked, positions, target) - (int)from;
        link.reference = path_between(linked->versions[from]->name, target->name);
    }
    digest_mix_text(&linked->digest, link.reference);
    ARRAY_PUSH(linked->inputs[from].links, linked->inputs[from].link_count, link);
}

struct linked *linked_gather(const struct project *project, const struct profile *profile,
                             const struct version *version)
{
    if (!version->links)
        return NULL;
    struct linked *linked = shared_new(sizeof *linked, linked_clear);
    struct map *positions = NULL;
    position_of(linked, &positions, version);

    for (size_t i = 0; i < linked->count; i++) {
        const struct version *from = linked->versions[i];
        for (size_t k = 0; k < version_link_count(from); k++) {
            struct link link = link_at(from->links, k);
            if (link.role != LINK_BESIDE) {
                add_link(linked, &positions, i, link.written,
                         paths_follow(project, from, link.written, profile));
                continue;
            }
            struct map *names = paths_names_beside(project, from, link.written);
            MAP_EACH (entry, names) {
                const struct version *target = project_choose(project, entry->key, profile);
                add_link(linked, &positions, i, path_name(target->name), target);
            }
            release(names);
        }
        struct source_input *input = &linked->inputs[i];
        if (input->link_count)
            qsort(input->links, input->link_count, sizeof *input->links, source_link_compare);
    }
    release(positions);
    return linked;
}
