#include "client/game/cache.h"

#include <assert.h>
#include <stdlib.h>

#include "client/game/game.h"
#include "client/game/placeholder.h"
#include "client/game/upload.h"

static void mark_used(struct atlasd_atlas *atlas)
{
    struct cache *cache = &atlas->registry->client->cache;
    struct atlasd_atlas *older = atlas->game.older, *newer = atlas->game.newer;
    if (cache->newest == atlas)
        return;
    if (newer) {
        newer->game.older = older;
        *(older ? &older->game.newer : &cache->oldest) = newer;
    }
    atlas->game.older = cache->newest;
    atlas->game.newer = NULL;
    *(cache->newest ? &cache->newest->game.newer : &cache->oldest) = atlas;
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
    send_wish(&atlas->wish, atlas->game.holds + atlas->game.prefetches > 0);
}

void atlasd_cache_hold_sprite(struct atlasd_sprite *sprite)
{
    bool was_held = is_held(sprite);
    sprite->game.holds++;
    atomic_store(&sprite->is_held_as_image, true);
    if (!was_held)
        send_wish(&sprite->wish, true);
}

void atlasd_cache_borrow_sprite(struct atlasd_sprite *sprite)
{
    bool was_held = is_held(sprite);
    sprite->game.borrowed = true;
    if (!was_held)
        send_wish(&sprite->wish, true);
}

void atlasd_cache_release_sprite(struct atlasd_sprite *sprite)
{
    if (!sprite || !is_held(sprite))
        return;
    if (sprite->game.holds > 0)
        sprite->game.holds--;
    else
        sprite->game.borrowed = false;
    atomic_store(&sprite->is_held_as_image, sprite->game.holds > 0);
    if (!is_held(sprite))
        send_wish(&sprite->wish, false);
}

void atlasd_cache_return_sprites(struct atlasd_atlas *atlas)
{
    struct atlasd_sprite *sprite;
    for (size_t i = 0; (sprite = atlasd_sprite_at(atlas, i)); i++) {
        if (sprite->game.borrowed && sprite->game.holds == 0)
            send_wish(&sprite->wish, false);
        sprite->game.borrowed = false;
    }
}

void atlasd_cache_sprite_leaves(const struct atlasd_sprite *sprite)
{
    const struct page *page = sprite->game.placement.page;
    sprite->registry->client->cache.may_shrink |= page && !is_held_by_atlas(page);
}

/* Keeps the totals in step with the page. `bytes` is 0 for a page that is not in. */
static void account(struct page *page, bool shared, size_t bytes)
{
    struct atlasd_atlas *atlas = page->atlas;
    struct cache *cache = &atlas->registry->client->cache;
    assert(cache->bytes >= page->game.bytes);
    atlas->game.pages_shared += shared - page->game.shared;
    atlas->game.pages_in += (shared && bytes) - (page->game.shared && page->game.bytes);
    cache->may_shrink |= bytes > page->game.bytes || shared != page->game.shared;
    cache->bytes = cache->bytes - page->game.bytes + bytes;
    page->game.shared = shared;
    page->game.bytes = bytes;
}

static void set_textures(struct page *page, struct textures textures)
{
    const struct atlasd_options *options = &page->atlas->registry->client->options;
    struct textures old = page->game.textures;
    page->game.textures = textures;
    if (!old.colour || !options->destroy_texture)
        return;
    for (int i = 0; i < WIRE_MAX_MAPS; i++)
        if (old.maps[i])
            options->destroy_texture(options->user, old.maps[i]);
    options->destroy_texture(options->user, old.colour);
}

/* Takes the text, which may be NULL. */
static void set_failure(struct page *page, char *failure)
{
    page->atlas->game.pages_failed += (failure != NULL) - (page->game.failure != NULL);
    free(page->game.failure);
    page->game.failure = failure;
}

static void apply_patch(const struct page_step *step)
{
    struct page *page = step->page;
    if (!step->planes.at[0].bytes || !page->game.textures.colour)
        return;
    if (page->game.copy.at[0].bytes) {
        atlasd_shape_paste(&step->shape, step->planes, page->game.copy);
        page->game.copy_is_newer = true;
    } else {
        atlasd_upload_patch(page->atlas->registry->client, &page->game.textures, &step->shape,
                            step->planes);
    }
}

static void forget_copy(struct page *page)
{
    atlasd_planes_free(&page->game.copy);
    page->game.copy_is_newer = false;
}

/* Once for all the patches of a revision. */
static void upload_copy(const struct page_step *step)
{
    struct page *page = step->page;
    /* Out of the page's hands meanwhile, since the callback may evict it. */
    struct planes copy = page->game.copy;
    page->game.copy = (struct planes){ 0 };
    page->game.copy_is_newer = false;
    struct textures textures =
        atlasd_upload_page(page->atlas->registry->client, &step->info, &step->shape, copy);
    page->game.copy = copy;
    set_textures(page, textures);
}

static void replace_texture(struct page_step *step)
{
    struct page *page = step->page;
    const struct atlasd_client *client = page->atlas->registry->client;
    bool creates = step->action == PAGE_CREATE && step->epoch == atomic_load(&page->epoch);
    struct textures textures =
        creates ? atlasd_upload_page(client, &step->info, &step->shape, step->planes)
                : (struct textures){ 0 };
    size_t bytes = creates ? atlasd_shape_size(&step->shape) : 0;
    forget_copy(page);
    if (textures.colour && step->may_be_patched &&
        atlasd_upload_needs_copy(client, step->shape.texture)) {
        page->game.copy = step->planes;
        step->planes = (struct planes){ 0 };
        bytes *= 2;
    }
    bool has_size = creates || !page->atlas->is_picture;
    page->game.width = has_size ? step->info.width : 0;
    page->game.height = has_size ? step->info.height : 0;
    account(page, step->shared, bytes);
    if (step->failure.message || !step->is_awaited)
        set_failure(page, step->failure.message);
    step->failure.message = NULL;
    set_textures(page, textures);
}

void atlasd_cache_apply(struct page_step *step)
{
    struct page *page = step->page;
    if (step->action == PAGE_PATCH) {
        apply_patch(step);
        return;
    }
    if (!page->game.listed) {
        page->game.listed = true;
        page->game.next = page->atlas->game.pages;
        page->atlas->game.pages = page;
    }
    if (step->action != PAGE_KEEP) {
        replace_texture(step);
        return;
    }
    account(page, step->shared, page->game.bytes);
    if (page->game.copy_is_newer)
        upload_copy(step);
}

const char *atlasd_cache_failure(const struct atlasd_atlas *atlas)
{
    if (atlas->game.pages_failed == 0)
        return NULL;
    for (const struct page *page = atlas->game.pages; page; page = page->game.next)
        if (page->game.shared && page->game.failure)
            return page->game.failure;
    return NULL;
}

void atlasd_cache_forget_failures(struct atlasd_atlas *atlas)
{
    for (struct page *page = atlas->game.pages; page && atlas->game.pages_failed > 0;
         page = page->game.next)
        set_failure(page, NULL);
}

static void evict(struct page *page)
{
    atomic_fetch_add(&page->epoch, 1);
    account(page, page->game.shared, 0);
    forget_copy(page);
    set_textures(page, (struct textures){ 0 });
}

static void mark_pages_of_held_sprites(struct atlasd_atlas *atlas)
{
    for (struct page *page = atlas->game.pages; page; page = page->game.next)
        page->game.has_held_sprite = false;
    const struct atlasd_sprite *sprite;
    for (size_t i = 0; (sprite = atlasd_sprite_at(atlas, i)); i++)
        if (is_held(sprite) && sprite->game.placement.page)
            sprite->game.placement.page->game.has_held_sprite = true;
}

static void trim_atlas(struct atlasd_client *client, struct atlasd_atlas *atlas)
{
    bool marked = false, evicted = false;
    for (struct page *page = atlas->game.pages;
         page && client->cache.bytes > client->options.memory_budget; page = page->game.next) {
        if (!page->game.bytes || is_held_by_atlas(page))
            continue;
        if (!marked)
            mark_pages_of_held_sprites(atlas);
        marked = true;
        if (page->game.has_held_sprite)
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
        newer = atlas->game.newer;
        trim_atlas(client, atlas);
    }
}

static void empty_atlas(struct atlasd_atlas *atlas)
{
    atlasd_cache_forget_failures(atlas);
    for (struct page *page = atlas->game.pages; page; page = page->game.next)
        evict(page);
}

void atlasd_cache_empty(struct atlasd_client *client)
{
    atlasd_placeholder_destroy(client);
    struct atlasd_atlas *atlas;
    for (size_t i = 0; (atlas = atlasd_atlas_at(client, i)); i++)
        empty_atlas(atlas);
    for (size_t i = 0; (atlas = atlasd_registry_picture_at(&client->registry, i)); i++)
        empty_atlas(atlas);
}

void atlasd_reload_textures(struct atlasd_client *client)
{
    bool was_in_callbacks = client->in_callbacks;
    client->in_callbacks = true;
    atlasd_cache_empty(client);
    client->in_callbacks = was_in_callbacks;
    for (struct atlasd_atlas *atlas = client->cache.oldest; atlas; atlas = atlas->game.newer)
        atlasd_mailbox_wish(&client->mailbox, &atlas->wish);
}
