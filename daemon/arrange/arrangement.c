#include "arrange/arrangement.h"

#include <stdlib.h>
#include <string.h>

#include "atlas/layout.h"

/* The layout numbers only the pages that sprites share; the atlas numbers all of them. */
struct atlas_page {
    struct page *page;
    int in_layout; /* -1 for a page of its own. */
    bool has_changed;
};

struct arrangement {
    struct page_rules rules;
    struct layout *layout; /* NULL where places are taken on trust, from pack_atlas(). */
    struct atlas_page *pages;
    size_t page_count;
    int *page_of_layout_page;
    size_t layout_page_count;
    size_t first_hole; /* No page of its own before this one is empty. */

    struct map *twins; /* The frames that share a place with the one on the page, by twin_key. */
    struct map *by_pixels; /* A frame with those pixels, by pixels_key. */
};

static struct digest_hex pixels_key(const struct frame *frame)
{
    struct digest digest = frame->part->digest;
    if (frame->style.alone)
        digest_mix(&digest, digest_of(&frame->style, sizeof frame->style));
    /* A page knows only one of the frames that share a place. */
    if (frame->asset->is_exact)
        digest_mix_text(&digest, "exact");
    return digest_hex(digest);
}

static int add_page(struct arrangement *arrangement, struct size size, bool alone)
{
    int number = (int)arrangement->page_count;
    size = alone ? size : page_holding(&arrangement->rules, size);
    struct atlas_page entry = {
        .page = page_new((struct rect){ 0, 0, size.width, size.height }, arrangement->rules.padding,
                         arrangement->rules.align, (struct page_style){ .alone = alone }),
        .in_layout = alone ? -1 : (int)arrangement->layout_page_count,
        .has_changed = true,
    };
    ARRAY_PUSH(arrangement->pages, arrangement->page_count, entry);
    if (!alone)
        ARRAY_PUSH(arrangement->page_of_layout_page, arrangement->layout_page_count, number);
    return number;
}

static struct page *edit_page(struct arrangement *arrangement, int number)
{
    arrangement->pages[number].has_changed = true;
    return page_edit(&arrangement->pages[number].page);
}

static struct place in_layout(const struct arrangement *arrangement, struct place place)
{
    place.page = arrangement->pages[place.page].in_layout;
    return cell_inset(&arrangement->rules, place, -1);
}

static struct size cell_of(const struct page_rules *rules, const struct frame *frame)
{
    return cell_size(rules, frame_row_of(frame).size);
}

static struct arrangement *arrangement_new(const struct page_rules *rules)
{
    struct arrangement *arrangement = xcalloc(1, sizeof *arrangement);
    arrangement->rules = *rules;
    return arrangement;
}

static void start_layout(struct arrangement *arrangement)
{
    struct size *sizes = xcalloc(arrangement->layout_page_count, sizeof *sizes);
    for (size_t i = 0; i < arrangement->layout_page_count; i++)
        sizes[i] = page_size(arrangement->pages[arrangement->page_of_layout_page[i]].page);
    struct page_rules rules = cell_rules(&arrangement->rules);
    arrangement->layout = layout_new(&rules, sizes, arrangement->layout_page_count);
    free(sizes);
}

struct arrangement *arrangement_restore(const struct page_rules *rules,
                                        const struct page_row *pages, size_t page_count)
{
    struct arrangement *arrangement = arrangement_new(rules);
    for (size_t i = 0; i < page_count; i++)
        add_page(arrangement, pages[i].size, pages[i].alone);
    start_layout(arrangement);
    return arrangement;
}

void arrangement_free(struct arrangement *arrangement)
{
    if (!arrangement)
        return;
    for (size_t i = 0; i < arrangement->page_count; i++)
        release(arrangement->pages[i].page);
    layout_free(arrangement->layout);
    release(arrangement->twins);
    release(arrangement->by_pixels);
    free(arrangement->pages);
    free(arrangement->page_of_layout_page);
    free(arrangement);
}

/* Given no frame, what the keys of all at that place start with. */
static char *twin_key(struct place place, const struct frame *frame)
{
    return frame ? xformat("%s" KEY_JOIN "%p", slot_key(place).text, (const void *)frame)
                 : xformat("%s" KEY_JOIN, slot_key(place).text);
}

static void occupy(struct arrangement *arrangement, struct page *page, const struct frame *frame)
{
    page_add(page, frame);
    map_set(&arrangement->by_pixels, pixels_key(frame).text, frame);
}

/* A page is drawn from a frame that is still there, whose source is sure to be. */
static bool promote_twin(struct arrangement *arrangement, struct page *page, struct place place)
{
    char *prefix = twin_key(place, NULL);
    const struct map *twin = map_next(arrangement->twins, prefix, NULL);
    free(prefix);
    if (!twin)
        return false;
    occupy(arrangement, page, twin->value);
    char *key = xstrdup(twin->key);
    map_remove(&arrangement->twins, key);
    free(key);
    return true;
}

void arrangement_vacate(struct arrangement *arrangement, const struct frame *frame)
{
    if (frame_is_blank(frame))
        return;
    struct frame_row row = frame_row_of(frame);
    if (map_get(arrangement->pages[row.place.page].page->slots, slot_key(row.place).text) !=
        frame) {
        char *key = twin_key(row.place, frame);
        map_remove(&arrangement->twins, key);
        free(key);
        return;
    }

    struct page *page = edit_page(arrangement, row.place.page);
    struct digest_hex pixels = pixels_key(frame);
    if (map_get(arrangement->by_pixels, pixels.text) == frame)
        map_remove(&arrangement->by_pixels, pixels.text);
    page_remove(page, row.place);
    if (promote_twin(arrangement, page, row.place))
        return;
    if (frame->style.alone)
        arrangement->first_hole = MIN(arrangement->first_hole, (size_t)row.place.page);
    else
        layout_remove(arrangement->layout, in_layout(arrangement, row.place),
                      cell_of(&arrangement->rules, frame));
}

static void shape_own_page(struct page *page, const struct frame *frame)
{
    const struct page_rules *rules = &frame->asset->own_rules;
    struct size size = page_holding(rules, frame_row_of(frame).size);
    page->area = (struct rect){ 0, 0, size.width, size.height };
    page->style = frame->style;
    page->align = rules->align;
    /* The picture starts on a block, and repeats its edge to the end of the last. */
    page->padding =
        has_cells(rules) ? 2 * round_up(rules->padding + 1, rules->align) : rules->padding;
}

/* The place is free, or already has the same pixels. */
static void put_at(struct arrangement *arrangement, struct frame *frame, struct place place)
{
    frame_move(frame, place);
    if (map_find(arrangement->pages[place.page].page->slots, slot_key(place).text)) {
        char *key = twin_key(place, frame);
        map_set(&arrangement->twins, key, frame);
        free(key);
        return;
    }
    struct page *page = edit_page(arrangement, place.page);
    if (frame->style.alone)
        shape_own_page(page, frame);
    occupy(arrangement, page, frame);
}

static bool can_return(struct arrangement *arrangement, const struct arrival *arrival)
{
    const struct frame *frame = arrival->frame;
    struct place place = arrival->before.place;
    if (place.page < 0 || (size_t)place.page >= arrangement->page_count)
        return false;
    const struct page *page = arrangement->pages[place.page].page;
    if (page->style.alone != frame->style.alone)
        return false;

    const struct frame *occupant = map_get(page->slots, slot_key(place).text);
    if (occupant)
        return strcmp(pixels_key(occupant).text, pixels_key(frame).text) == 0;
    if (frame->style.alone)
        return !page->slots && place.x == 0 && place.y == 0 && !place.rotated;
    return !arrangement->layout || layout_claim(arrangement->layout, in_layout(arrangement, place),
                                                cell_of(&arrangement->rules, frame));
}

static struct place find_own_page(struct arrangement *arrangement)
{
    for (; arrangement->first_hole < arrangement->page_count; arrangement->first_hole++) {
        const struct page *page = arrangement->pages[arrangement->first_hole].page;
        if (page->style.alone && !page->slots)
            return (struct place){ .page = (int)arrangement->first_hole };
    }
    return (struct place){ .page = add_page(arrangement, (struct size){ 1, 1 }, true) };
}

static struct place find_place(struct arrangement *arrangement, const struct frame *frame)
{
    const struct frame *twin = map_get(arrangement->by_pixels, pixels_key(frame).text);
    if (twin)
        return frame_row_of(twin).place;
    if (frame->style.alone)
        return find_own_page(arrangement);

    struct place place = layout_insert(arrangement->layout, cell_of(&arrangement->rules, frame));
    place = cell_inset(&arrangement->rules, place, +1);
    if ((size_t)place.page == arrangement->layout_page_count)
        place.page =
            add_page(arrangement, layout_page_size(arrangement->layout, place.page), false);
    else
        place.page = arrangement->page_of_layout_page[place.page];
    return place;
}

/* Who gets to choose first, so that a sprite that grows never takes the place of one that did not.
 */
enum claim { CLAIM_UNCHANGED, CLAIM_FITS, CLAIM_GREW, CLAIM_NONE, CLAIM_BLANK };

static enum claim claim_of(const struct arrival *arrival)
{
    struct frame_row now = frame_row_of(arrival->frame);
    struct size was = arrival->before.size;
    if (frame_is_blank(arrival->frame))
        return CLAIM_BLANK;
    if (was.width <= 0)
        return CLAIM_NONE;
    if (digest_equal(now.pixels, arrival->before.pixels))
        return CLAIM_UNCHANGED;
    return now.size.width <= was.width && now.size.height <= was.height ? CLAIM_FITS : CLAIM_GREW;
}

void arrangement_place(struct arrangement *arrangement, struct arrival *arrivals, size_t count)
{
    enum claim *claims = xcalloc(count, sizeof *claims);
    for (size_t i = 0; i < count; i++)
        claims[i] = claim_of(&arrivals[i]);

    for (enum claim turn = CLAIM_UNCHANGED; turn < CLAIM_BLANK; turn++) {
        for (size_t i = 0; i < count; i++) {
            struct frame *frame = arrivals[i].frame;
            if (claims[i] != turn)
                continue;
            if (turn == CLAIM_NONE)
                put_at(arrangement, frame, find_place(arrangement, frame));
            else if (can_return(arrangement, &arrivals[i]))
                put_at(arrangement, frame, arrivals[i].before.place);
            else
                claims[i] = CLAIM_NONE;
        }
    }
    free(claims);
}

struct group {
    int leader; /* Itself, or the group that it has joined. */
    int64_t area;
};

static int leader_of(const struct group *groups, int group)
{
    while (groups[group].leader != group)
        group = groups[group].leader;
    return group;
}

/* Two animations with a picture in common can only each be on one page by being on the same one. */
static void join_groups(const struct page_rules *rules, const struct arrival *arrivals,
                        const size_t *item_of, size_t count, struct pack_item *items,
                        size_t item_count)
{
    struct group *groups = xcalloc(count + 1, sizeof *groups);
    for (size_t i = 0; i <= count; i++)
        groups[i].leader = (int)i;
    for (size_t i = 0; i < item_count; i++)
        groups[items[i].group].area += (int64_t)(items[i].size.width + rules->padding) *
                                       (items[i].size.height + rules->padding);

    int64_t likely_to_fit = (int64_t)page_limit(rules) * page_limit(rules) * 4 / 5;
    for (size_t i = 0; i < count; i++) {
        if (item_of[i] == SIZE_MAX || !arrivals[i].group)
            continue;
        struct pack_item *item = &items[item_of[i]];
        if (!item->group)
            item->group = arrivals[i].group;
        int first = leader_of(groups, item->group);
        int second = leader_of(groups, arrivals[i].group);
        if (first != second && groups[first].area + groups[second].area <= likely_to_fit) {
            groups[second].leader = first;
            groups[first].area += groups[second].area;
        }
    }
    for (size_t i = 0; i < item_count; i++)
        items[i].group = leader_of(groups, items[i].group);
    free(groups);
}

/* One item for each different picture. item_of is SIZE_MAX for an arrival that is not packed. */
static size_t list_items(const struct page_rules *rules, const struct arrival *arrivals,
                         size_t count, struct pack_item *items, size_t *item_of)
{
    struct map *seen = NULL;
    size_t item_count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct frame *frame = arrivals[i].frame;
        item_of[i] = SIZE_MAX;
        if (frame_is_blank(frame) || frame->style.alone)
            continue;
        const size_t *twin = map_get(seen, pixels_key(frame).text);
        item_of[i] = twin ? *twin : item_count;
        if (twin)
            continue;
        map_give(&seen, pixels_key(frame).text, shared_copy(&item_count, sizeof item_count));
        items[item_count++] =
            (struct pack_item){ .size = cell_of(rules, frame), .group = arrivals[i].group };
    }
    release(seen);
    return item_count;
}

struct arrangement *arrangement_pack(const struct page_rules *rules, enum pack_goal goal,
                                     struct arrival *arrivals, size_t count)
{
    struct pack_item *items = xcalloc(count, sizeof *items);
    size_t *item_of = xcalloc(count, sizeof *item_of);
    size_t item_count = list_items(rules, arrivals, count, items, item_of);
    struct page_rules cells = cell_rules(rules);
    join_groups(&cells, arrivals, item_of, count, items, item_count);

    struct arrangement *arrangement = arrangement_new(rules);
    struct size *sizes = NULL;
    size_t page_count = item_count ? pack_atlas(&cells, goal, items, item_count, &sizes) : 0;
    for (size_t i = 0; i < page_count; i++)
        add_page(arrangement, sizes[i], false);
    if (goal == PACK_ROOMY)
        start_layout(arrangement);

    for (size_t i = 0; i < count; i++) {
        arrivals[i].before = (struct frame_row){ 0 };
        if (item_of[i] != SIZE_MAX) {
            arrivals[i].before = frame_row_of(arrivals[i].frame);
            arrivals[i].before.place = cell_inset(rules, items[item_of[i]].place, +1);
        }
    }
    arrangement_place(arrangement, arrivals, count);
    free(sizes);
    free(item_of);
    free(items);
    return arrangement;
}

bool arrangement_is_wasteful(const struct arrangement *arrangement)
{
    return layout_is_wasteful(arrangement->layout);
}

void arrangement_seal(struct arrangement *arrangement, struct page_style packed,
                      const struct map_suffixes *maps, struct atlas *atlas)
{
    /* An empty page of its own keeps its number for the sake of later ones, unless it is last. */
    while (arrangement->page_count) {
        struct page *last = arrangement->pages[arrangement->page_count - 1].page;
        if (!last->style.alone || last->slots)
            break;
        release(last);
        arrangement->page_count--;
    }
    arrangement->first_hole = MIN(arrangement->first_hole, arrangement->page_count);
    /* Blank frames, too, name a page. */
    if (!arrangement->page_count)
        add_page(arrangement, (struct size){ 1, 1 }, true);

    for (size_t i = 0; i < arrangement->page_count; i++) {
        struct atlas_page *entry = &arrangement->pages[i];
        if (entry->in_layout >= 0 && memcmp(&entry->page->style, &packed, sizeof packed) != 0)
            edit_page(arrangement, (int)i)->style = packed;
        if (memcmp(&entry->page->maps, maps, sizeof *maps) != 0)
            edit_page(arrangement, (int)i)->maps = *maps;
        if (entry->has_changed && entry->in_layout < 0 && !entry->page->slots) {
            entry->page->area = (struct rect){ 0, 0, 1, 1 };
            entry->page->style =
                (struct page_style){ .alone = true, .texturing.container = CONTAINER_PNG };
        }
        if (entry->has_changed)
            page_seal(entry->page);
        entry->has_changed = false;
        ARRAY_PUSH(atlas->pages, atlas->page_count, retain(entry->page));
    }
}
