#include "publish/publish.h"

#include <stdlib.h>

#include "base/clock.h"

static void atlas_change_clear(void *block)
{
    struct atlas_change *change = block;
    release(change->text);
    patches_free(&change->patches);
}

struct atlas_change *atlas_change_between(const struct atlas *old, struct atlas *new,
                                          bool was_repacked)
{
    struct atlas_change *change = shared_new(sizeof *change, atlas_change_clear);
    change->text = describe_atlas_change(old, new, was_repacked, &change->patches);
    if (change->text)
        return change;
    release(change);
    return NULL;
}

static void offer_pages(struct objects *objects, const struct atlas *old, const struct atlas *new)
{
    size_t old_count = old ? old->page_count : 0;
    size_t new_count = new ? new->page_count : 0;
    for (size_t i = 0; i < MAX(old_count, new_count); i++) {
        if (i < old_count && i < new_count && old->pages[i] == new->pages[i])
            continue;
        if (i < new_count) {
            objects_renew(objects, new->pages[i]->id, new->pages[i], NULL);
            objects_add_page(objects, new->pages[i]);
        }
        if (i < old_count)
            objects_remove(objects, old->pages[i]->id);
    }
}

static void offer_file(void *objects, const char *name, void *old, void *new)
{
    (void)name;
    if (new) {
        objects_renew(objects, ((struct loose_file *)new)->id, NULL, new);
        objects_add_file(objects, new);
    }
    if (old)
        objects_remove(objects, ((struct loose_file *)old)->id);
}

static void count_file(void *context, const char *name, void *old, void *new)
{
    (void)name;
    struct snapshot *snapshot = context;
    if (new)
        snapshot->file_bytes += (int64_t)((struct loose_file *)new)->part->byte_count;
    if (old)
        snapshot->file_bytes -= (int64_t)((struct loose_file *)old)->part->byte_count;
}

/* Takes over both. Gives the second, or NULL if they are equal. */
static json_t *if_different(json_t *before, json_t *now)
{
    if (json_equal(before, now)) {
        json_decref(now);
        now = NULL;
    }
    json_decref(before);
    return now;
}

static json_t *changed_errors(const struct snapshot *old, const struct snapshot *new)
{
    if (old->problems == new->problems && old->project.problems == new->project.problems)
        return NULL;
    return if_different(describe_errors(old), describe_errors(new));
}

static void describe_rest(const struct publication *publication, struct event *event)
{
    const struct snapshot *old = publication->old;
    json_t *files = describe_files_change(old->files, publication->new->files);
    json_t *errors = changed_errors(old, publication->new);
    json_t *profile =
        if_different(describe_profile(&old->profile), describe_profile(&publication->new->profile));
    event->concerns_all = errors || profile || json_object_size(files);

    const int64_t microsecond = 1000;
    char *object = json_text(json_pack(
        "{so so* so* so* sI}", "files", files, "errors", errors, "profile", profile, "saved",
        publication->saved_at ? json_integer(publication->saved_at / microsecond) : NULL,
        "published", (json_int_t)(clock_wall() / microsecond)));
    event->rest = xstrdup(object + 1);
    free(object);
}

struct pass {
    struct objects *objects;
    const struct publication *publication;
};

static void put_atlas(void *context, const char *name, void *old_atlas, void *new_atlas)
{
    const struct pass *pass = context;
    const struct atlas *old = old_atlas;
    struct atlas *new = new_atlas;
    offer_pages(pass->objects, old, new);
    if (new)
        new->revision = !old || map_find(pass->publication->atlas_changes, name)
                            ? pass->publication->revision
                            : old->revision;
}

bool publish(struct objects *objects, struct channel *channel,
             const struct publication *publication)
{
    const struct snapshot *old = publication->old;
    struct snapshot *new = publication->new;
    struct event *event = event_new();
    event->revision = publication->revision;
    MAP_EACH (entry, publication->atlas_changes) {
        const struct atlas_change *change = entry->value;
        for (size_t i = 0; i < change->patches.count; i++)
            objects_add_patch(objects, change->patches.items[i].texels);
        map_set(&event->atlases, entry->key, change->text);
    }
    map_diff(old ? old->atlases : NULL, new->atlases, put_atlas,
             &(struct pass){ objects, publication });
    map_diff(old ? old->files : NULL, new->files, offer_file, objects);
    map_diff(old ? old->files : NULL, new->files, count_file, new);
    if (old)
        describe_rest(publication, event);

    bool is_news = event->atlases || event->concerns_all;
    if (is_news || !old)
        new->revision = event->revision;
    if (event->concerns_all || !old)
        new->loose_revision = event->revision;
    channel_publish(channel, new, is_news ? event : NULL);
    release(event);
    return is_news || !old;
}

void publish_end(struct objects *objects, const struct snapshot *last)
{
    MAP_EACH (entry, last->atlases)
        offer_pages(objects, entry->value, NULL);
    map_diff(last->files, NULL, offer_file, objects);
}
