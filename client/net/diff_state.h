/* What the files that implement diff.h share. Threads: the network thread. */
#ifndef CLIENT_NET_DIFF_STATE_H
#define CLIENT_NET_DIFF_STATE_H
#include "client/model/update.h"
#include "client/net/wanted.h"

/* The making of one update. */
struct diff {
    struct update *update;
    struct page_step **pages_end;
    bool whole;           /* From a manifest: what it leaves out is gone. */
    bool shrunk;          /* A page of this atlas has lost area, which frames may still be on. */
    struct page *touched; /* The pages of this atlas that may need a step. */
    const char *text;     /* The manifest, if the JSON is its skeleton. */
    size_t text_size;
};

static inline void touch_page(struct diff *diff, struct page *page)
{
    if (page->net.touched)
        return;
    atlasd_page_notice_eviction(page);
    page->net.touched = true;
    page->net.next_touched = diff->touched;
    diff->touched = page;
}

static inline struct page *page_at(const struct atlasd_atlas *atlas, json_int_t index)
{
    return index >= 0 && index < atlas->net.page_count ? atlas->net.pages[index] : NULL;
}

static inline bool fits_page(struct atlasd_rect rect, const struct page *page)
{
    return page && page->net.description && rect.x + rect.width <= page->net.wire.width &&
           rect.y + rect.height <= page->net.wire.height;
}

#endif
