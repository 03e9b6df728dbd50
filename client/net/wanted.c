#include "client/net/wanted.h"

bool atlasd_page_is_wanted(const struct page *page)
{
    return page->net.description &&
           (page->net.demand > 0 || (page->atlas->net.wanted && !page->net.wire.on_demand));
}

void atlasd_page_notice_eviction(struct page *page)
{
    unsigned epoch = atomic_load(&page->epoch);
    if (page->net.epoch == epoch)
        return;
    page->net.epoch = epoch;
    page->net.held = false;
    json_decref(page->net.delivered);
    page->net.delivered = NULL;
}

/* `held` is not asked, since a lost connection may yet undo it. */
void atlasd_page_load_later(struct page *page)
{
    struct registry *registry = page->atlas->registry;
    if (page->net.in_loads || !atlasd_page_is_wanted(page))
        return;
    page->net.in_loads = true;
    page->net.next_load = registry->net.loads;
    registry->net.loads = page;
}

void atlasd_wish_note(const struct wish *wish)
{
    bool wanted = atomic_load(&wish->wanted);
    if (!wish->sprite) {
        wish->atlas->net.wanted = wanted;
        for (int index = 0; index < wish->atlas->net.page_count; index++)
            atlasd_page_load_later(wish->atlas->net.pages[index]);
        return;
    }
    struct page *page = wish->sprite->net.page;
    if (page) {
        page->net.demand = page->net.demand + wanted - wish->sprite->net.wanted;
        atlasd_page_load_later(page);
    }
    wish->sprite->net.wanted = wanted;
}

/* A page that a sprite is waiting for is never less urgent than a plain load. */
static int priority_of(const struct page *page)
{
    int priority = page->atlas->net.wanted ? atomic_load(&page->atlas->wish.priority) : 0;
    return page->net.demand > 0 && priority < 0 ? 0 : priority;
}

/* A scan, since priorities change while pages wait, and it costs little beside a download. */
struct page *atlasd_page_next_to_load(struct registry *registry)
{
    struct page **best = NULL;
    for (struct page **cursor = &registry->net.loads, *page; (page = *cursor);) {
        atlasd_page_notice_eviction(page);
        if (page->net.held || !atlasd_page_is_wanted(page)) {
            page->net.in_loads = false;
            *cursor = page->net.next_load;
            continue;
        }
        if (!best || priority_of(page) >= priority_of(*best))
            best = cursor;
        cursor = &page->net.next_load;
    }
    if (!best)
        return NULL;
    struct page *page = *best;
    *best = page->net.next_load;
    page->net.in_loads = false;
    return page;
}
