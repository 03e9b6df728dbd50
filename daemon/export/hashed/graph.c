#include "export/hashed/graph.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "export/formats/escape.h"
#include "export/hashed/survey.h"

struct graph {
    struct map *nodes;
    struct map *by_url;    /* Of those that the format has written. */
    struct map *by_folded; /* By survey_fold, and then by name. No page is among them. */
};

static void node_clear(void *block)
{
    struct node *node = block;
    release(node->bytes);
    references_free(&node->references);
    free(node->targets);
    free(node->place);
}

static void add_node(struct graph *graph, const char *name, const struct export_file *file,
                     const struct map *survey)
{
    const struct surveyed *surveyed = file->loose ? survey_get(survey, file) : NULL;
    struct node *node = shared_new(sizeof *node, node_clear);
    *node = (struct node){ .name = name,
                           .file = file,
                           .bytes = retain(surveyed ? surveyed->bytes : file->text),
                           .checksum = surveyed ? surveyed->checksum : file->text_digest,
                           .has_urls = file->text && path_has_extension(name, ".json") };
    map_give(&graph->nodes, name, node);
    if (!file->loose) {
        char *url = url_of_file_name(name);
        map_set(&graph->by_url, url, node);
        free(url);
    }
    if (!file->page) {
        char *folded = survey_fold(name), *key = xformat("%s" KEY_JOIN "%s", folded, name);
        map_set(&graph->by_folded, key, node);
        free(key);
        free(folded);
    }
}

static void follow_references(const struct graph *graph, struct node *node)
{
    const struct loose_file *loose = node->file->loose;
    if (!node->bytes || (loose && !references_may_be_in(loose)))
        return;
    node->references = references_find(node->name, buffer_bytes(node->bytes));
    node->targets = xcalloc(node->references.count + 1, sizeof(struct node *));
    node->base = loose ? map_get(graph->nodes, references_base(node->name, loose)) : NULL;
    node->base = node->base ? node->base : node;
    for (size_t i = 0; i < node->references.count; i++) {
        const struct reference *reference = &node->references.items[i];
        const char *base = reference->sheet ? reference->sheet : node->base->name;
        const struct map *found = node->has_urls
                                      ? map_find(graph->by_url, reference->path)
                                      : references_follow(graph->nodes, base, reference->path);
        node->targets[i] = found ? found->value : NULL;
    }
}

static struct node *group_of(struct node *node)
{
    if (!node->group)
        node->group = node;
    while (node->group != node)
        node = node->group = node->group->group;
    return node;
}

static void join(struct node *a, struct node *b)
{
    struct node *group = group_of(a);
    group_of(b)->group = group;
}

/* Either may be NULL. */
static void mention(struct node *from, struct node *target)
{
    if (!from || !target || from == target || target->file->page)
        return;
    if (!target->named_by)
        target->named_by = from->name;
    join(from, target);
}

/* Each finds the other by its own name. */
static void pair(struct node *a, struct node *b)
{
    mention(a, b);
    mention(b, a);
}

static struct node *node_beside(const struct graph *graph, const struct node *node,
                                const char *path)
{
    char *name = path_beside(node->name, path);
    struct node *found = name ? map_get(graph->nodes, name) : NULL;
    free(name);
    return found;
}

/* A world finds its maps by a pattern. `glob` is as in a LINK_BESIDE. */
static void mention_all_beside(const struct graph *graph, struct node *node, const char *glob)
{
    char *folder = xformat("%.*s", (int)(path_name(node->name) - node->name), node->name);
    MAP_EACH_WITH_PREFIX (entry, graph->nodes, folder) {
        const struct loose_file *loose = ((struct node *)entry->value)->file->loose;
        if (loose && version_facts(loose->asset->version)->kind == &source_tiled &&
            !strchr(entry->key + strlen(folder), '/') && path_has_extension(entry->key, glob + 1))
            mention(node, entry->value);
    }
    free(folder);
}

/* What its kind of source knows that it needs, but no reference names: as in a binary plist, or a
 * sheet whose picture goes by the sheet's own name. */
static void add_unwritten_links(const struct graph *graph, struct node *node,
                                const struct map *targets)
{
    const struct loose_file *loose = node->file->loose;
    const struct facts *facts = version_facts(loose->asset->version);
    const json_t *links = loose->part->name ? NULL : facts_links(facts);
    for (size_t i = 0; i < json_array_size(links); i++) {
        struct link link = link_at(links, i);
        struct node *target = node_beside(graph, node, link.written);
        if (link.role == LINK_BESIDE)
            mention_all_beside(graph, node, link.written);
        else if (!target || map_find(targets, target->name))
            continue;
        else if (facts->kind->is_sheet)
            pair(node, target);
        else
            mention(node, target);
    }
}

/* libGDX looks for a skin's atlas under the skin's own name. A skin is JSON that names a font. */
static void pair_skin(const struct graph *graph, struct node *node, const char *mentioned)
{
    if (!path_has_extension(node->name, ".json .skin") || !path_has_extension(mentioned, ".fnt"))
        return;
    char *atlas = xformat("%.*s.atlas", (int)(path_extension(node->name) - node->name), node->name);
    pair(node, map_get(graph->nodes, atlas));
    free(atlas);
}

/* A text may be read from any folder, so a mention stands for every file of that name. */
static void add_mentions(const struct graph *graph, struct node *node, const struct map *mentions,
                         struct map **first_mentioned)
{
    struct map *targets = NULL, *referred = NULL;
    for (size_t i = 0; i < node->references.count; i++)
        if (node->targets[i])
            map_set(&targets, node->targets[i]->name, NULL);
    add_unwritten_links(graph, node, targets);
    MAP_EACH (entry, targets) {
        char *folded = survey_fold(entry->key);
        map_set(&referred, folded, NULL);
        free(folded);
    }
    MAP_EACH (entry, mentions) {
        if (map_find(referred, entry->key))
            continue;
        pair_skin(graph, node, entry->key);
        struct node *known = map_get(*first_mentioned, entry->key);
        mention(node, known);
        char *prefix = xformat("%s" KEY_JOIN, entry->key);
        bool are_all_kept = true;
        MAP_EACH_WITH_PREFIX (named, known ? NULL : graph->by_folded, prefix) {
            mention(node, named->value);
            are_all_kept &= ((struct node *)named->value)->named_by != NULL;
        }
        /* They are one group now, so one will do for the next file that names them. */
        const struct map *first = map_next(graph->by_folded, prefix, NULL);
        if (first && !known && are_all_kept)
            map_set(first_mentioned, entry->key, first->value);
        free(prefix);
    }
    release(referred);
    release(targets);
}

/* A file that refers to one in a group joins it, since a group may end up in any profile's folder.
 * cocos2d-x looks for a particle's picture only beside its list. Says whether anything changed. */
static bool spread_groups(struct node *node)
{
    const struct loose_file *loose = node->file->loose;
    bool is_particle = loose && version_facts(loose->asset->version)->kind == &source_particles;
    bool has_spread = false;
    for (size_t i = 0; i < node->references.count; i++) {
        struct node *target = node->targets[i];
        if (!target || !(target->group || (is_particle && node->group)) || target->file->page)
            continue;
        has_spread |= !node->group || !target->group;
        join(target, node);
    }
    return has_spread;
}

struct map *graph_make(const struct export *export, const struct map *survey)
{
    struct graph graph = { 0 };
    MAP_EACH (entry, export->files)
        add_node(&graph, entry->key, entry->value, survey);
    MAP_EACH (entry, graph.nodes)
        follow_references(&graph, entry->value);
    struct map *first_mentioned = NULL;
    MAP_EACH (entry, graph.nodes) {
        struct node *node = entry->value;
        if (node->file->loose)
            add_mentions(&graph, node, survey_get(survey, node->file)->mentions, &first_mentioned);
    }
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        MAP_EACH (entry, graph.nodes)
            has_spread |= spread_groups(entry->value);
    }
    MAP_EACH (entry, graph.nodes) {
        struct node *node = entry->value;
        if (node->group)
            node->group = group_of(node);
    }
    release(first_mentioned);
    release(graph.by_url);
    release(graph.by_folded);
    return graph.nodes;
}
