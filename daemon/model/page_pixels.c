/* The memory that a page is drawn from and in. */
#include <stdlib.h>

#include "model/page.h"
#include "render/make.h"

void page_hold(const struct page *page)
{
    MAP_EACH (slot, page->slots)
        rendition_hold(frame_use(slot->value).rendition);
}

void page_drop(const struct page *page)
{
    MAP_EACH (slot, page->slots)
        rendition_drop(frame_use(slot->value).rendition);
}

bool page_is_loaded(const struct page *page)
{
    MAP_EACH (slot, page->slots)
        if (!use_is_loaded(frame_use(slot->value)))
            return false;
    return true;
}

static struct use *uses_of(const struct page *page)
{
    struct use *uses = xcalloc(map_count(page->slots), sizeof *uses), *next = uses;
    MAP_EACH (slot, page->slots)
        *next++ = frame_use(slot->value);
    return uses;
}

/* As measured on pages of sprites. A plain page is drawn in bands, and needs only its file. */
static int encoder_bytes_a_texel(const struct page *page, bool is_for_search)
{
    unsigned containers = is_for_search ? page_search_terms(page).containers : 0;
    if (containers & 1U << CONTAINER_AVIF)
        return 40;
    if (containers & 1U << CONTAINER_WEBP)
        return 28;
    if (containers)
        return 14;
    return texturing_is_plain(page->style.texturing) ? 1 : 8;
}

static int64_t bytes_to_make(const struct page *page, bool is_for_search)
{
    int64_t sprites = 0, loading = 0;
    MAP_EACH (slot, page->slots) {
        struct use use = frame_use(slot->value);
        const struct recipe *recipe = &use.rendition->recipe;
        sprites += INT64_C(4) * use.part->trimmed.width * use.part->trimmed.height *
                   (1 + (recipe->maps ? recipe->maps->count : 0));
        if (!use_is_loaded(use))
            loading = MAX(loading, recipe_source_bytes(recipe));
    }
    return sprites +
           MAX(loading, size_area(page_size(page)) * encoder_bytes_a_texel(page, is_for_search));
}

static struct renderer *renderer_of(const struct page *page)
{
    return frame_use(page->slots->value).rendition->renderer;
}

void page_reserve(const struct page *page, int64_t bytes)
{
    if (!page->slots)
        return;
    allowance_reserve(&renderer_of(page)->allowance, bytes);
    renderer_make_room(renderer_of(page), bytes);
}

void page_release(const struct page *page)
{
    if (page->slots)
        allowance_release(&renderer_of(page)->allowance);
}

bool page_pin(const struct page *page, bool is_for_search, struct error *err)
{
    if (!page->slots)
        return true;
    struct renderer *renderer = renderer_of(page);
    int64_t bytes = bytes_to_make(page, is_for_search);
    struct use *uses = uses_of(page);
    allowance_reserve(&renderer->allowance, bytes);
    bool ok = renditions_pin(uses, map_count(page->slots), err);
    renderer_make_room(renderer, bytes);
    free(uses);
    return ok;
}

void page_unpin(const struct page *page)
{
    struct use *uses = uses_of(page);
    page_release(page);
    renditions_unpin(uses, map_count(page->slots));
    free(uses);
}
