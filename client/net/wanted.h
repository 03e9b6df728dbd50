/* Which pages the game wants and lacks, and which of them to fetch next. */
#ifndef CLIENT_NET_WANTED_H
#define CLIENT_NET_WANTED_H
#include "client/model/handles.h"

bool atlasd_page_is_wanted(const struct page *page);
void atlasd_page_notice_eviction(struct page *page);
void atlasd_page_load_later(struct page *page);
struct page *atlasd_page_next_to_load(struct registry *registry); /* The most urgent, or NULL. */
void atlasd_wish_note(const struct wish *wish); /* For an atlas or sprite, at any time. */

#endif
