#include "client/game/apply.h"

#include <assert.h>
#include <string.h>

#include "client/game/animations.h"
#include "client/game/cache.h"
#include "client/game/files.h"
#include "client/game/sprites.h"

static void apply_steps(struct update *update)
{
    for (struct page_step *step = update->pages; step; step = step->next) {
        atlasd_cache_apply(step);
        if (step->repaints)
            step->page->game.repainted_in = update->serial;
    }
    atlasd_sprites_apply(update);
    for (struct animation_step *step = update->animations; step; step = step->next)
        atlasd_animation_apply(step);
    for (const struct atlas_step *step = update->atlases; step; step = step->next) {
        step->atlas->game.exists = step->exists;
        step->atlas->game.picture = step->picture;
    }
    for (struct file_step *step = update->files; step; step = step->next)
        atlasd_files_apply(step);
}

static void set_connection(struct atlasd_client *client, const char *trouble)
{
    bool same = trouble ? !client->connected && strcmp(trouble, client->trouble.message) == 0
                        : client->connected;
    client->connected = !trouble;
    if (trouble)
        atlasd_error_set(&client->trouble, "%s", trouble);
    if (!same && client->options.connection_changed)
        client->options.connection_changed(client->options.user, trouble);
}

/* Leaves the old ones in the update, to be freed with it. */
static void swap_problems(struct atlasd_client *client, struct update *update)
{
    struct problems old = client->problems;
    client->problems = update->problems;
    update->problems = old;
    update->change.problems_changed =
        (old.count || client->problems.count) && !json_equal(old.json, client->problems.json);
}

/* True if the game should hear of a change. */
static bool note_revision(struct atlasd_client *client, const struct update *update)
{
    if (!update->revision[0])
        return false;
    bool is_new =
        strcmp(update->revision, client->latest) != 0 || (client->is_behind && !update->is_partial);
    client->is_behind = update->is_partial;
    memcpy(client->latest, update->revision, REVISION_SIZE);
    if (!update->is_partial)
        memcpy(client->revision, update->revision, REVISION_SIZE);
    return is_new;
}

static void apply_update(struct atlasd_client *client, struct update *update)
{
    update->serial = ++client->updates_applied;
    apply_steps(update);
    if (update->problems.json)
        swap_problems(client, update);
    if (update->answers) {
        client->sync_answered = update->answers;
        client->sync_succeeded = !update->trouble;
    }
    bool is_new = note_revision(client, update);
    if (update->has_profile) {
        is_new |= update->revision[0] && strcmp(update->profile.name, client->profile.name) != 0;
        client->profile = update->profile;
    }
    if (update->trouble || update->ends_trouble || update->change.caught_up)
        set_connection(client, update->trouble);
    update->change.revision = client->revision;
    if (update->files)
        atlasd_files_report(client);
    if (is_new && client->options.changed)
        client->options.changed(client->options.user, &update->change);
    if (is_new && !update->is_partial)
        atlasd_mailbox_applied(&client->mailbox, update);
}

void atlasd_apply_updates(struct atlasd_client *client)
{
    assert(client->in_callbacks);
    size_t uploaded = 0;
    struct update *update;
    while ((update = atlasd_queue_take_ready(&client->held_back,
                                             uploaded < client->options.upload_budget))) {
        size_t bytes =
            update->is_load && update->pages ? atlasd_shape_size(&update->pages->shape) : 0;
        if (uploaded > 0 && bytes > client->options.upload_budget - uploaded) {
            atlasd_queue_put_back(&client->held_back, update);
            uploaded = client->options.upload_budget;
            continue;
        }
        uploaded += bytes;
        apply_update(client, update);
        atlasd_update_free(update);
    }
}

const char *atlasd_change_file_at(const struct atlasd_change *change, size_t index,
                                  enum atlasd_effect *effect)
{
    const struct file_change *file =
        atlasd_update_file_change((const struct update *)change, index);
    if (effect)
        *effect = file ? file->effect : ATLASD_UNTOUCHED;
    return file ? file->name : NULL;
}

static bool overlap(struct atlasd_rect a, struct atlasd_rect b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

enum atlasd_effect atlasd_change_effect(const struct atlasd_change *change,
                                        const struct atlasd_sprite *sprite)
{
    const struct update *update = (const struct update *)change;
    sprite = atlasd_sprite_origin(sprite);
    if (sprite->game.effect_in == update->serial && sprite->game.effect != ATLASD_UNTOUCHED)
        return sprite->game.effect;
    const struct page *page = sprite->game.placement.page;
    if (!page || page->game.repainted_in != update->serial)
        return ATLASD_UNTOUCHED;
    struct atlasd_rect footprint = footprint_of(&sprite->game.placement.frame);
    for (const struct page_step *step = update->pages; step; step = step->next)
        if (step->page == page && step->repaints && overlap(step->shape.rect, footprint))
            return ATLASD_REPAINTED;
    return ATLASD_UNTOUCHED;
}
