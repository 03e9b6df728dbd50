#include "build/linked.h"

#include <stdlib.h>
#include <string.h>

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
            struct source_link link = { .written = link_at(from->links, k).written };
            const struct version *target = paths_follow(project, from, link.written, profile);
            if (target) {
                link.is_found = true;
                link.step = position_of(linked, &positions, target) - (int)i;
                link.reference = path_between(from->name, target->name);
            }
            linked->lacks_some |= !target;
            digest_mix_text(&linked->digest, link.reference);
            ARRAY_PUSH(linked->inputs[i].links, linked->inputs[i].link_count, link);
        }
        struct source_input *input = &linked->inputs[i];
        if (input->link_count)
            qsort(input->links, input->link_count, sizeof *input->links, source_link_compare);
    }
    release(positions);
    return linked;
}
