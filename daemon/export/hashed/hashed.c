#include "export/hashed/hashed.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "export/formats/escape.h"
#include "export/hashed/graph.h"
#include "export/hashed/names.h"
#include "export/hashed/survey.h"

enum { NAMES_VERSION = 1 };

/* Stands for the folder of a group until it has one. Each is as deep as this. */
#define SOME_FOLDER "PROFILE/FORMAT"

struct naming_pass {
    struct folder *folder;
    size_t visits;
    struct node *top; /* Of the stack of those that have been visited, but are not named yet. */
};

void hashed_init(struct hashed *hashed)
{
    hashed->kept = NULL;
    hashed_pages_init(&hashed->pages);
}

void hashed_clear(struct hashed *hashed)
{
    hashed_pages_clear(&hashed->pages);
    release(hashed->kept);
}

static void set_place(struct node *node, struct digest hash)
{
    char *name = node->named_by ? xstrdup(path_name(node->name)) : hashed_name(node->name, hash);
    int folder_length = (int)(path_name(node->name) - node->name);
    free(node->place);
    node->place = node->group ? xformat(SOME_FOLDER "/%.*s%s", folder_length, node->name, name)
                              : xformat(BUILT_HASHED "%s", name);
    free(name);
}

static char *path_to_target(const struct node *node, size_t index)
{
    const char *sheet = node->references.items[index].sheet, *base = node->base->place;
    char *from = xformat("%.*s%s", (int)(path_name(base) - base), base, sheet ? sheet : "");
    char *path = path_between(from, node->targets[index]->place);
    free(from);
    if (!node->has_urls)
        return path;
    char *url = url_of_file_name(path);
    free(path);
    return url;
}

/* Its bytes with the places that its targets have now, as a shared block; NULL if it has no target.
 */
static struct buffer *rewritten(struct folder *folder, const struct node *node)
{
    char **paths = xcalloc(node->references.count + 1, sizeof *paths);
    bool has_target = false;
    for (size_t i = 0; i < node->references.count; i++) {
        paths[i] = node->targets[i] ? path_to_target(node, i) : NULL;
        has_target = has_target || paths[i];
    }
    struct buffer text = { 0 };
    struct error err;
    if (has_target &&
        !references_write(&node->references, buffer_bytes(node->bytes), paths, &text, &err))
        folder_fail(folder, node->name, &err);
    for (size_t i = 0; i < node->references.count; i++)
        free(paths[i]);
    free(paths);
    return has_target ? buffer_share(&text) : NULL;
}

static struct digest digest_as_rewritten(struct folder *folder, const struct node *node)
{
    struct buffer *text = rewritten(folder, node);
    struct digest digest = text ? digest_of(text->data, text->size) : node->checksum;
    release(text);
    return digest;
}

/* Names the nodes on the stack, down to `last`. If those are several, they name each other in a
 * circle, and none can wait for the others' names; so the hash of each covers them all. */
static void name_circle(struct naming_pass *pass, struct node *last)
{
    struct node *first = pass->top;
    pass->top = last->below;
    struct digest sum = { 0 };
    for (struct node *node = first; first != last && node != pass->top; node = node->below) {
        struct digest member = digest_as_rewritten(pass->folder, node);
        digest_mix(&member, node->checksum);
        digest_mix_text(&member, node->name);
        digest_add(&sum, member);
    }
    for (struct node *node = first; node != pass->top; node = node->below) {
        struct digest hash = first == last ? digest_as_rewritten(pass->folder, node) : sum;
        if (first != last)
            digest_mix_text(&hash, node->name);
        set_place(node, hash);
        node->is_named = true;
    }
}

/* Tarjan's search, which ends each circle after all that it leads to. */
static void name_from(struct naming_pass *pass, struct node *node)
{
    node->order = node->reach = ++pass->visits;
    node->below = pass->top;
    pass->top = node;
    for (size_t i = 0; i < node->references.count; i++) {
        struct node *target = node->targets[i];
        if (target && !target->is_named && !target->order)
            name_from(pass, target);
        if (target && !target->is_named)
            node->reach = MIN(node->reach, target->reach);
    }
    if (node->reach == node->order)
        name_circle(pass, node);
}

static void name_all(const struct hashed_pages *pages, struct folder *folder, struct map *nodes)
{
    MAP_EACH (entry, nodes) {
        struct node *node = entry->value;
        if (node->file->page)
            node->place = hashed_pages_place(pages, node->file);
        else
            set_place(node, (struct digest){ 0 });
        node->is_named = node->file->page || node->named_by;
    }
    struct naming_pass pass = { .folder = folder };
    MAP_EACH (entry, nodes)
        if (!((struct node *)entry->value)->is_named)
            name_from(&pass, entry->value);
}

/* By the name of the member that stands for each group: the folder of the first parcel whose group
 * kept the same names for the same bytes. Its other members cannot clash, since they have hashes.
 * `homes` has those folders by digest. */
static struct map *settle_groups(struct folder *folder, const struct parcel *parcel,
                                 const struct map *nodes, struct map **homes)
{
    struct map *digests = NULL, *folders = NULL;
    MAP_EACH (entry, nodes) {
        const struct node *node = entry->value;
        if (!node->named_by)
            continue;
        if (!map_find(digests, node->group->name))
            map_give(&digests, node->group->name, shared_new(sizeof(struct digest), NULL));
        struct digest *digest = map_get(digests, node->group->name);
        digest_mix_text(digest, node->place);
        digest_mix(digest, digest_as_rewritten(folder, node));
    }
    MAP_EACH (entry, digests) {
        struct digest_hex key = digest_hex(*(struct digest *)entry->value);
        if (!map_find(*homes, key.text))
            map_give(homes, key.text, shared_text(parcel->folder));
        map_set(&folders, entry->key, map_get(*homes, key.text));
    }
    release(digests);
    return folders;
}

static void put_node(struct folder *folder, const struct node *node, const char *place)
{
    struct loose_file *loose = node->file->loose;
    struct buffer *text = rewritten(folder, node);
    if (text)
        folder_put_text(folder, place, text, digest_of(text->data, text->size));
    else if (node->file->text)
        folder_put_text(folder, place, node->bytes, node->checksum);
    else if (loose && loose_file_original(loose))
        folder_put_file(folder, place, loose);
    else if (node->bytes)
        folder_put_obtained(folder, place, (struct content){ .file = loose }, node->bytes);
    release(text);
}

static void put_nodes(struct hashed *hashed, struct folder *folder, struct parcel *parcel,
                      const struct map *nodes, struct map **homes)
{
    struct map *folders = settle_groups(folder, parcel, nodes, homes);
    json_t *files = json_object(), *mutable = json_array();
    MAP_EACH (entry, nodes) {
        const struct node *node = entry->value;
        char *place = node->group ? xformat("%s%s", (char *)map_get(folders, node->group->name),
                                            node->place + strlen(SOME_FOLDER))
                                  : xstrdup(node->place);
        put_node(folder, node, place);
        map_give(&parcel->places, entry->key, shared_text(place));
        json_object_set_new(files, entry->key, json_string(place));
        if (node->named_by) {
            json_array_append_new(mutable, json_string(place));
            map_give(&hashed->kept, entry->key, shared_text(node->named_by));
        }
        free(place);
    }
    char *path = xformat("%s/" BUILT_NAMES, parcel->folder);
    folder_put_entry(
        folder, path,
        json_pack("{si so so}", "version", NAMES_VERSION, "files", files, "mutable", mutable));
    free(path);
    release(folders);
}

static void report_clash(const struct map *nodes, struct map **problems)
{
    const struct node *node = map_get(nodes, BUILT_NAMES);
    if (node && node->named_by)
        problems_put(problems, BUILT_NAMES,
                     problem_new(SEVERITY_ERROR, BUILT_NAMES, 0,
                                 "is in the way of the list that --hash-names writes; rename it"));
}

void hashed_put(struct hashed *hashed, struct folder *folder, struct parcels *parcels,
                struct map **problems)
{
    struct map *survey = survey_take(folder, parcels), *homes = NULL;
    hashed_pages_wait(&hashed->pages);
    PARCELS_EACH (parcel, parcels) {
        if (!parcel->is_hashed)
            continue;
        struct map *nodes = graph_make(parcel->export, survey);
        name_all(&hashed->pages, folder, nodes);
        put_nodes(hashed, folder, parcel, nodes, &homes);
        report_clash(nodes, problems);
        release(nodes);
    }
    release(homes);
    release(survey);
}
