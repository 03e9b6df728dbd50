/* Which pages the game wants and lacks, and which of them to fetch next. */
#include "client/plan.h"

bool atlasd_plan_wants(const struct page *page)
{
    return page->planned.description &&
           (page->planned.demand > 0 ||
            (page->atlas->planned.wanted && !page->planned.wire.on_demand));
}

void atlasd_plan_notice_eviction(struct page *page)
{
    unsigned epoch = atomic_load(&page->epoch);
    if (page->planned.epoch == epoch)
        return;
    page->planned.epoch = epoch;
    page->planned.held = false;
    json_decref(page->planned.delivered);
    page->planned.delivered = NULL;
}

/* `held` is not asked, since a lost connection may yet undo it. */
void atlasd_plan_load_later(struct page *page)
{
    struct registry *registry = page->atlas->registry;
    if (page->planned.in_loads || !atlasd_plan_wants(page))
        return;
    page->planned.in_loads = true;
    page->planned.next_load = registry->planned.loads;
    registry->planned.loads = page;
}

void atlasd_plan_note_wish(const struct wish *wish)
{
    bool wanted = atomic_load(&wish->wanted);
    if (!wish->sprite) {
        wish->atlas->planned.wanted = wanted;
        for (int index = 0; index < wish->atlas->planned.page_count; index++)
            atlasd_plan_load_later(wish->atlas->planned.pages[index]);
        return;
    }
    struct page *page = wish->sprite->planned.page;
    if (page) {
        page->planned.demand = page->planned.demand + wanted - wish->sprite->planned.wanted;
        atlasd_plan_load_later(page);
    }
    wish->sprite->planned.wanted = wanted;
}

/* A page that a sprite is waiting for is never less urgent than a plain load. */
static int priority_of(const struct page *page)
{
    int priority = page->atlas->planned.wanted ? atomic_load(&page->atlas->wish.priority) : 0;
    return page->planned.demand > 0 && priority < 0 ? 0 : priority;
}

/* A scan, since priorities change while pages wait, and it costs little beside a download. */
struct page *atlasd_plan_next_load(struct registry *registry)
{
    struct page **best = NULL;
    for (struct page **link = &registry->planned.loads, *page; (page = *link);) {
        atlasd_plan_notice_eviction(page);
        if (page->planned.held || !atlasd_plan_wants(page)) {
            page->planned.in_loads = false;
            *link = page->planned.next_load;
            continue;
        }
        if (!best || priority_of(page) >= priority_of(*best))
            best = link;
        link = &page->planned.next_load;
    }
    if (!best)
        return NULL;
    struct page *page = *best;
    *best = page->planned.next_load;
    page->planned.in_loads = false;
    return page;
}
