#include "client/cache.h"

#include <stdlib.h>

#include "client/client.h"
#include "client/sprites.h"
#include "client/upload.h"

static void mark_used(struct atlasd_atlas *atlas)
{
    struct cache *cache = &atlas->registry->client->cache;
    struct atlasd_atlas *older = atlas->shown.older, *newer = atlas->shown.newer;
    if (cache->newest == atlas)
        return;
    if (newer) {
        newer->shown.older = older;
        *(older ? &older->shown.newer : &cache->oldest) = newer;
    }
    atlas->shown.older = cache->newest;
    atlas->shown.newer = NULL;
    *(cache->newest ? &cache->newest->shown.newer : &cache->oldest) = atlas;
    cache->newest = atlas;
}

static void send_wish(struct wish *wish, bool wanted)
{
    struct atlasd_client *client = wish->atlas->registry->client;
    mark_used(wish->atlas);
    atomic_store(&wish->wanted, wanted);
    atlasd_mailbox_wish(&client->mailbox, wish);
    client->cache.may_shrink |= !wanted;
    client->has_chores |= !wanted && client->cache.bytes > client->options.memory_budget;
}

void atlasd_cache_holds_changed(struct atlasd_atlas *atlas)
{
    send_wish(&atlas->wish, atlas->shown.holds + atlas->shown.prefetches > 0);
}

void atlasd_cache_hold_sprite(struct atlasd_sprite *sprite)
{
    bool was_held = is_held(sprite);
    sprite->shown.holds++;
    atomic_store(&sprite->is_held_as_image, true);
    if (!was_held)
        send_wish(&sprite->wish, true);
}

void atlasd_cache_borrow_sprite(struct atlasd_sprite *sprite)
{
    bool was_held = is_held(sprite);
    sprite->shown.borrowed = true;
    if (!was_held)
        send_wish(&sprite->wish, true);
}

void atlasd_release_sprite(struct atlasd_sprite *sprite)
{
    sprite = atlasd_sprite_let_go(sprite);
    if (!sprite || !is_held(sprite))
        return;
    if (sprite->shown.holds > 0)
        sprite->shown.holds--;
    else
        sprite->shown.borrowed = false;
    atomic_store(&sprite->is_held_as_image, sprite->shown.holds > 0);
    if (!is_held(sprite))
        send_wish(&sprite->wish, false);
}

void atlasd_cache_return_sprites(struct atlasd_atlas *atlas)
{
    struct atlasd_sprite *sprite;
    for (size_t i = 0; (sprite = atlasd_sprite_at(atlas, i)); i++) {
        if (sprite->shown.borrowed && sprite->shown.holds == 0)
            send_wish(&sprite->wish, false);
        sprite->shown.borrowed = false;
    }
}

void atlasd_cache_sprite_leaves(const struct atlasd_sprite *sprite)
{
    const struct page *page = sprite->shown.placement.page;
    sprite->registry->client->cache.may_shrink |= page && !is_held_by_atlas(page);
}

/* Keeps the totals in step with the page. `bytes` is 0 for a page that is not in. */
static void account(struct page *page, bool shared, size_t bytes)
{
    struct atlasd_atlas *atlas = page->atlas;
    struct cache *cache = &atlas->registry->client->cache;
    atlas->shown.pages_shared += shared - page->shown.shared;
    atlas->shown.pages_in += (shared && bytes) - (page->shown.shared && page->shown.bytes);
    cache->may_shrink |= bytes > page->shown.bytes || shared != page->shown.shared;
    cache->bytes = cache->bytes - page->shown.bytes + bytes;
    page->shown.shared = shared;
    page->shown.bytes = bytes;
}

static void set_texture(struct page *page, void *texture)
{
    const struct atlasd_options *options = &page->atlas->registry->client->options;
    void *old = page->shown.texture;
    page->shown.texture = texture;
    if (old && options->destroy_texture)
        options->destroy_texture(options->user, old);
}

/* Takes the text, which may be NULL. */
static void set_failure(struct page *page, char *failure)
{
    page->atlas->shown.pages_failed += (failure != NULL) - (page->shown.failure != NULL);
    free(page->shown.failure);
    page->shown.failure = failure;
}

static void apply_patch(const struct page_step *step)
{
    struct page *page = step->page;
    if (!step->planes.colour || !page->shown.texture)
        return;
    if (page->shown.copy.colour) {
        atlasd_layout_paste(&step->layout, step->planes, page->shown.copy);
        page->shown.copy_is_newer = true;
    } else {
        atlasd_upload_patch(page->atlas->registry->client, page->shown.texture, &step->layout,
                            step->planes);
    }
}

static void forget_copy(struct page *page)
{
    atlasd_planes_free(&page->shown.copy);
    page->shown.copy_is_newer = false;
}

/* Once for all the patches of a revision. */
static void upload_copy(const struct page_step *step)
{
    struct page *page = step->page;
    /* Out of the page's hands meanwhile, since the callback may evict it. */
    struct planes copy = page->shown.copy;
    page->shown.copy = (struct planes){ 0 };
    page->shown.copy_is_newer = false;
    void *texture =
        atlasd_upload_page(page->atlas->registry->client, &step->info, &step->layout, copy);
    page->shown.copy = copy;
    set_texture(page, texture);
}

static void replace_texture(struct page_step *step)
{
    struct page *page = step->page;
    const struct atlasd_client *client = page->atlas->registry->client;
    bool creates = step->action == PAGE_CREATE && step->epoch == atomic_load(&page->epoch);
    void *texture =
        creates ? atlasd_upload_page(client, &step->info, &step->layout, step->planes) : NULL;
    size_t bytes = creates ? atlasd_layout_size(&step->layout) : 0;
    forget_copy(page);
    if (texture && step->may_be_patched && atlasd_upload_needs_copy(client, step->layout.texture)) {
        page->shown.copy = step->planes;
        step->planes = (struct planes){ 0 };
        bytes *= 2;
    }
    page->shown.width = step->info.width;
    page->shown.height = step->info.height;
    account(page, step->shared, bytes);
    if (step->failure.message || !step->is_awaited)
        set_failure(page, step->failure.message);
    step->failure.message = NULL;
    set_texture(page, texture);
}

void atlasd_cache_apply(struct page_step *step)
{
    struct page *page = step->page;
    if (step->action == PAGE_PATCH) {
        apply_patch(step);
        return;
    }
    if (!page->shown.listed) {
        page->shown.listed = true;
        page->shown.next = page->atlas->shown.pages;
        page->atlas->shown.pages = page;
    }
    if (step->action != PAGE_KEEP) {
        replace_texture(step);
        return;
    }
    account(page, step->shared, page->shown.bytes);
    if (page->shown.copy_is_newer)
        upload_copy(step);
}

const char *atlasd_cache_failure(const struct atlasd_atlas *atlas)
{
    if (atlas->shown.pages_failed == 0)
        return NULL;
    for (const struct page *page = atlas->shown.pages; page; page = page->shown.next)
        if (page->shown.shared && page->shown.failure)
            return page->shown.failure;
    return NULL;
}

void atlasd_cache_forget_failures(struct atlasd_atlas *atlas)
{
    for (struct page *page = atlas->shown.pages; page && atlas->shown.pages_failed > 0;
         page = page->shown.next)
        set_failure(page, NULL);
}

static void evict(struct page *page)
{
    atomic_fetch_add(&page->epoch, 1);
    account(page, page->shown.shared, 0);
    forget_copy(page);
    set_texture(page, NULL);
}

static void mark_pages_of_held_sprites(struct atlasd_atlas *atlas)
{
    for (struct page *page = atlas->shown.pages; page; page = page->shown.next)
        page->shown.has_held_sprite = false;
    const struct atlasd_sprite *sprite;
    for (size_t i = 0; (sprite = atlasd_sprite_at(atlas, i)); i++)
        if (is_held(sprite) && sprite->shown.placement.page)
            sprite->shown.placement.page->shown.has_held_sprite = true;
}

static void trim_atlas(struct atlasd_client *client, struct atlasd_atlas *atlas)
{
    bool marked = false, evicted = false;
    for (struct page *page = atlas->shown.pages;
         page && client->cache.bytes > client->options.memory_budget; page = page->shown.next) {
        if (!page->shown.bytes || is_held_by_atlas(page))
            continue;
        if (!marked)
            mark_pages_of_held_sprites(atlas);
        marked = true;
        if (page->shown.has_held_sprite)
            continue;
        evict(page);
        evicted = true;
    }
    /* A revision on its way may be moving a held sprite onto one of them. */
    if (evicted)
        atlasd_mailbox_wish(&client->mailbox, &atlas->wish);
}

void atlasd_cache_trim(struct atlasd_client *client)
{
    /* A game may hold more than its budget, and a mere repaint must not then visit all of it. */
    if (!client->cache.may_shrink)
        return;
    client->cache.may_shrink = false;
    for (struct atlasd_atlas *atlas = client->cache.oldest, *newer;
         atlas && client->cache.bytes > client->options.memory_budget; atlas = newer) {
        newer = atlas->shown.newer;
        trim_atlas(client, atlas);
    }
}

void atlasd_cache_empty(struct atlasd_client *client)
{
    atlasd_placeholder_destroy(client);
    struct atlasd_atlas *atlas;
    for (size_t i = 0; (atlas = atlasd_atlas_at(client, i)); i++) {
        atlasd_cache_forget_failures(atlas);
        for (struct page *page = atlas->shown.pages; page; page = page->shown.next)
            evict(page);
    }
}

void atlasd_reload_textures(struct atlasd_client *client)
{
    bool was_in_callbacks = client->in_callbacks;
    client->in_callbacks = true;
    atlasd_cache_empty(client);
    client->in_callbacks = was_in_callbacks;
    for (struct atlasd_atlas *atlas = client->cache.oldest; atlas; atlas = atlas->shown.newer)
        atlasd_mailbox_wish(&client->mailbox, &atlas->wish);
}
