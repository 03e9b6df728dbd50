#include "publish/publish.h"

static void replace_pages(struct objects *objects, const struct atlas *old, const struct atlas *new)
{
    size_t old_count = old ? old->page_count : 0;
    size_t new_count = new ? new->page_count : 0;
    for (size_t i = 0; i < MAX(old_count, new_count); i++) {
        if (i < old_count && i < new_count && old->pages[i] == new->pages[i])
            continue;
        if (i < new_count)
            objects_add(objects, (struct content){ .page = new->pages[i] });
        if (i < old_count)
            objects_remove(objects, old->pages[i]->id);
    }
}

struct pass {
    struct objects *objects;
    const struct publication *publication;
};

static void replace_atlas(void *context, const char *name, void *old_atlas, void *new_atlas)
{
    const struct pass *pass = context;
    const struct atlas *old = old_atlas;
    struct atlas *new = new_atlas;
    replace_pages(pass->objects, old, new);
    if (new)
        new->revision = !old || map_find(pass->publication->atlas_changes, name)
                            ? pass->publication->revision
                            : old->revision;
}

static void remove_file(struct objects *objects, const struct loose_file *file)
{
    objects_remove(objects, file->id);
    if (file->metrics)
        objects_remove(objects, file->metrics->id);
}

static void replace_file(void *context, const char *name, void *old_file, void *new_file)
{
    (void)name;
    const struct pass *pass = context;
    struct loose_file *old = old_file, *new = new_file;
    if (new) {
        objects_add(pass->objects, (struct content){ .file = new });
        if (new->metrics)
            objects_add(pass->objects, (struct content){ .file = new->metrics });
        pass->publication->new->file_bytes += (int64_t) new->part->byte_count;
    }
    if (old) {
        remove_file(pass->objects, old);
        pass->publication->new->file_bytes -= (int64_t)old->part->byte_count;
    }
}

/* NULL where a client would see no change. */
static struct event *event_of(const struct publication *publication)
{
    struct change change =
        change_between(publication->old, publication->new, publication->atlas_changes);
    struct event *event = change.atlases || change_concerns_all(&change)
                              ? event_new(&change, publication->revision, publication->saved_at)
                              : NULL;
    change_clear(&change);
    return event;
}

bool publish(struct objects *objects, struct channel *channel,
             const struct publication *publication)
{
    const struct snapshot *old = publication->old;
    struct snapshot *new = publication->new;
    MAP_EACH (entry, publication->atlas_changes) {
        const struct atlas_change *change = entry->value;
        for (size_t i = 0; i < change->patches.count; i++)
            objects_add_patch(objects, change->patches.items[i].texels);
    }
    struct pass pass = { objects, publication };
    map_diff(old ? old->atlases : NULL, new->atlases, replace_atlas, &pass);
    map_diff(old ? old->files : NULL, new->files, replace_file, &pass);

    struct event *event = old ? event_of(publication) : NULL;
    bool takes_revision = !old || event;
    if (takes_revision)
        new->revision = publication->revision;
    if (!old || (event && event->concerns_all))
        new->loose_revision = publication->revision;
    channel_publish(channel, new, event);
    release(event);
    return takes_revision;
}

void publish_end(struct objects *objects, const struct snapshot *last)
{
    MAP_EACH (entry, last->atlases)
        replace_pages(objects, entry->value, NULL);
    MAP_EACH (entry, last->files)
        remove_file(objects, entry->value);
}
