/* Which frame lies where in one atlas: the layout, shared duplicates, and pages of their own.
 * One thread uses an arrangement at a time. */
#ifndef ARRANGE_ARRANGEMENT_H
#define ARRANGE_ARRANGEMENT_H
#include "atlas/pack.h"
#include "model/page.h"

/* A frame that needs a place, which is written into it. */
struct arrival {
    struct frame *frame;
    struct frame_row before; /* Where it lay, if its size is not zero. */
    int group;               /* As in pack_item. */
};

struct arrangement;

/* Starts with the given pages, all empty, for arrivals that know where they lay on them. */
struct arrangement *arrangement_restore(const struct page_rules *rules,
                                        const struct page_row *pages, size_t page_count);

/* Starts with every arrival placed, by packing. A PACK_DENSE one cannot be changed afterwards. */
struct arrangement *arrangement_pack(const struct page_rules *rules, enum pack_goal goal,
                                     struct arrival *arrivals, size_t count);
void arrangement_free(struct arrangement *arrangement); /* Accepts NULL. */

void arrangement_vacate(struct arrangement *arrangement, const struct frame *frame);

/* Puts each arrival where it lay if it still fits there, and else in free space. Moves no other. */
void arrangement_place(struct arrangement *arrangement, struct arrival *arrivals, size_t count);

bool arrangement_is_wasteful(const struct arrangement *arrangement);

/* Gives the atlas its pages. `packed` is the style of those that sprites share.
 * All get the same maps, since engines list those by page. */
void arrangement_seal(struct arrangement *arrangement, struct page_style packed,
                      const struct map_suffixes *maps, struct atlas *atlas);

#endif
