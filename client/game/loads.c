#include "client/game/loads.h"

#include <assert.h>
#include <limits.h>
#include <stdlib.h>

#include "client/game/cache.h"
#include "client/game/game.h"
#include "client/io/sized.h"

struct load {
    struct load *next;
    struct atlasd_atlas *atlas;
    struct atlasd_load_options options;
    bool cancelled;
    int done, total; /* As last reported. */
};

static void add_load(struct cache *cache, struct load *load)
{
    load->next = NULL;
    *(cache->loads ? &cache->last_load->next : &cache->loads) = load;
    cache->last_load = load;
}

static void take_hold(struct atlasd_atlas *atlas, const struct atlasd_load_options *options)
{
    int priority = options->prefetch ? INT_MIN : options->priority;
    bool news = !atomic_load(&atlas->wish.wanted) || priority > atomic_load(&atlas->wish.priority);
    if (news)
        atomic_store(&atlas->wish.priority, priority);
    *(options->prefetch ? &atlas->game.prefetches : &atlas->game.holds) += 1;
    if (!news && atlas->game.pages_failed == 0)
        return;
    atlasd_cache_forget_failures(atlas);
    atlasd_cache_holds_changed(atlas);
}

struct atlasd_atlas *atlasd_load_with_sized(struct atlasd_client *client, const char *name,
                                            const struct atlasd_load_options *options,
                                            size_t options_size)
{
    struct atlasd_load_options ours;
    atlasd_copy_sized(&ours, sizeof ours, options, options_size);
    struct atlasd_atlas *atlas =
        client->closing ? NULL : atlasd_registry_atlas(&client->registry, name);
    if (!atlas)
        return NULL;
    if (options) {
        struct load *load = malloc(sizeof *load);
        if (!load)
            return NULL;
        *load = (struct load){ .atlas = atlas, .options = ours };
        add_load(&client->cache, load);
        client->has_chores = true;
    }
    take_hold(atlas, &ours);
    return atlas;
}

struct atlasd_atlas *atlasd_load(struct atlasd_client *client, const char *name)
{
    return atlasd_load_with(client, name, NULL);
}

static void end_prefetch(struct atlasd_atlas *atlas)
{
    assert(atlas->game.prefetches > 0);
    atlas->game.prefetches--;
    atlasd_cache_holds_changed(atlas);
}

static void mark_cancelled(struct load *load)
{
    load->cancelled = true;
    load->atlas->registry->client->has_chores = true;
}

void atlasd_release(struct atlasd_atlas *atlas)
{
    if (!atlas || atlas->game.holds == 0 || --atlas->game.holds > 0)
        return;
    for (struct load *load = atlas->registry->client->cache.loads; load; load = load->next)
        if (load->atlas == atlas && !load->options.prefetch)
            mark_cancelled(load);
    atomic_store(&atlas->wish.priority, INT_MIN);
    atlasd_cache_return_sprites(atlas);
    atlasd_cache_holds_changed(atlas);
}

void atlasd_cancel(struct atlasd_atlas *atlas, void *user)
{
    for (struct load *load = atlas ? atlas->registry->client->cache.loads : NULL; load;
         load = load->next) {
        if (load->atlas != atlas || load->options.user != user || load->cancelled)
            continue;
        mark_cancelled(load);
        if (load->options.prefetch)
            end_prefetch(atlas);
        else
            atlasd_release(atlas);
    }
}

enum atlasd_state atlasd_atlas_state(const struct atlasd_atlas *atlas)
{
    if (!atlas->game.exists)
        return atlasd_revision(atlas->registry->client) ? ATLASD_MISSING : ATLASD_LOADING;
    bool all_in = atlas->game.pages_in == atlas->game.pages_shared;
    if (!atomic_load(&atlas->wish.wanted))
        return all_in && atlas->game.pages_in > 0 ? ATLASD_READY : ATLASD_UNLOADED;
    if (all_in)
        return ATLASD_READY;
    return atlasd_cache_failure(atlas) ? ATLASD_FAILED : ATLASD_LOADING;
}

static bool is_absent(const struct page *page)
{
    return page && !page->game.bytes && !page->game.failure;
}

static bool awaits_a_page(struct atlasd_atlas *atlas)
{
    bool lacks_any = false;
    for (const struct page *page = atlas->game.pages; page; page = page->game.next) {
        if (is_absent(page) && page->game.shared && atlas->game.holds > 0)
            return true;
        lacks_any |= is_absent(page);
    }
    const struct atlasd_sprite *sprite;
    for (size_t i = 0; lacks_any && (sprite = atlasd_sprite_at(atlas, i)); i++)
        if (is_held(sprite) && is_absent(sprite->game.placement.page))
            return true;
    return false;
}

bool atlasd_is_loading(struct atlasd_client *client)
{
    for (struct atlasd_atlas *atlas = client->cache.oldest; atlas; atlas = atlas->game.newer)
        if (awaits_a_page(atlas))
            return true;
    const struct atlasd_file *file;
    for (size_t i = 0; (file = atlasd_registry_file_at(&client->registry, i)); i++)
        if (file->game.holds > 0 && !file->game.known)
            return true;
    return !atlasd_revision(client);
}

bool atlasd_load_succeeded(const struct atlasd_atlas *atlas, struct atlasd_error *error)
{
    enum atlasd_state state = atlasd_atlas_state(atlas);
    if (state == ATLASD_MISSING)
        atlasd_error_set(error, "there is no atlas named \"%s\"", atlas->name);
    else if (state != ATLASD_READY)
        atlasd_error_set(error, "cannot load \"%s\": %s", atlas->name,
                         state == ATLASD_FAILED ? atlasd_cache_failure(atlas) : "it was released");
    return state == ATLASD_READY;
}

static void report_progress(struct load *load)
{
    int done = load->atlas->game.pages_in, total = load->atlas->game.pages_shared;
    if (load->cancelled || !load->options.progress || (done == load->done && total == load->total))
        return;
    load->done = done;
    load->total = total;
    load->options.progress(load->options.user, load->atlas, done, total);
}

/* Frees the load, which has left the list. */
static void finish_load(struct load *load)
{
    struct atlasd_error error = { "the load was cancelled" };
    bool ok = !load->cancelled && atlasd_atlas_state(load->atlas) != ATLASD_LOADING &&
              atlasd_load_succeeded(load->atlas, &error);
    if (load->options.prefetch && !load->cancelled)
        end_prefetch(load->atlas);
    if (load->options.done)
        load->options.done(load->options.user, load->atlas, ok ? NULL : error.message);
    free(load);
}

/* Callbacks may add to the list and mark its members, but only this takes from it. What they add
 * waits for the next poll, so a `done` that loads again cannot hold up the frame. */
void atlasd_loads_report(struct atlasd_client *client)
{
    struct cache *cache = &client->cache;
    assert(client->in_callbacks);
    const struct load *last = cache->last_load;
    bool more = true;
    for (struct load *load; more && (load = cache->loads);) {
        more = load != last;
        report_progress(load);
        cache->loads = load->next;
        if (client->closing || load->cancelled || atlasd_atlas_state(load->atlas) != ATLASD_LOADING)
            finish_load(load);
        else
            add_load(cache, load);
    }
}
