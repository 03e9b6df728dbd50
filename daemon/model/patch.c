#include "model/patch.h"

#include <stdlib.h>
#include <string.h>

#include "atlas/compose.h"
#include "texture/texture.h"

enum {
    MAX_PATCHES_A_PAGE = 64, /* Past this, one request beats many. */
    /* Below this it is cheaper to send a whole sprite than to make its old pixels again. */
    WORTH_RELOADING_PIXELS = 512 * 512,
};

struct slot_change {
    const struct frame *old, *new;
};

struct slot_changes {
    struct slot_change items[MAX_PATCHES_A_PAGE];
    size_t count; /* Goes on counting when they do not fit. */
};

static void note_change(void *context, const char *key, void *old_frame, void *new_frame)
{
    (void)key;
    struct slot_changes *changes = context;
    const struct frame *old = old_frame;
    const struct frame *new = new_frame;
    if (old && new && old->wire.rotated == new->wire.rotated &&
        digest_equal(old->part->digest, new->part->digest))
        return;
    if (changes->count < MAX_PATCHES_A_PAGE)
        changes->items[changes->count] = (struct slot_change){ old, new };
    changes->count++;
}

static struct rect whole_sprite(const struct frame *frame)
{
    return (struct rect){ 0, 0, frame->wire.rect.width, frame->wire.rect.height };
}

static bool blends_blocks(const struct page *page)
{
    return atlasd_textures[page->style.texturing.texture].blends_blocks;
}

static struct rect footprint(const struct page *page, const struct frame *frame, struct rect part)
{
    struct frame_row row = frame_row_of(frame);
    if (!blends_blocks(page))
        return compose_footprint(page_size(page), page->padding, page->align, row.place, row.size,
                                 part);

    /* With its empty guard blocks, which a patch wraps round to, it has the page's neighbours. */
    struct rect cell = compose_footprint(page_size(page), page->padding, page->align, row.place,
                                         row.size, whole_sprite(frame));
    return (struct rect){ cell.x, cell.y, cell.width + page->align, cell.height + page->align };
}

static struct rect around_both(struct rect a, struct rect b)
{
    if (rect_is_empty(a) || rect_is_empty(b))
        return rect_is_empty(a) ? b : a;
    int x = MIN(a.x, b.x), y = MIN(a.y, b.y);
    return (struct rect){ x, y, MAX(a.x + a.width, b.x + b.width) - x,
                          MAX(a.y + a.height, b.y + b.height) - y };
}

/* In any plane, of two loaded frames of one size. */
static struct rect difference(const struct page *page, struct slot_change change)
{
    struct rect part = image_difference(&change.old->part->image, &change.new->part->image);
    for (int i = 0; i < WIRE_MAX_MAPS && *page->maps.at[i]; i++) {
        const struct image *old = frame_map(change.old, page->maps.at[i]);
        const struct image *new = frame_map(change.new, page->maps.at[i]);
        if (old && new)
            part = around_both(part, image_difference(old, new));
        else if (old || new)
            return whole_sprite(change.new);
    }
    return part;
}

/* The part of the new sprite that differs from the one that lay there. Never empty. */
static struct rect changed_part(const struct page *page, struct slot_change change)
{
    struct rect part = whole_sprite(change.new);
    if (!change.old || change.old->wire.rotated != change.new->wire.rotated ||
        !size_equal(frame_row_of(change.old).size, frame_row_of(change.new).size))
        return part;

    struct use both[] = { frame_use(change.old), frame_use(change.new) };
    if (!use_is_loaded(both[0]) && part.width * part.height < WORTH_RELOADING_PIXELS)
        return part;
    struct error err;
    if (renditions_pin(both, 2, &err))
        part = difference(page, change);
    renditions_unpin(both, 2);
    return rect_is_empty(part) ? (struct rect){ 0, 0, 1, 1 } : part;
}

/* Grows a rectangle of a frame's blocks by as far as colour is bled in the page's mip levels. */
static struct rect with_bleeding(const struct page *page, const struct frame *frame,
                                 struct rect rect)
{
    if (!page_bleeds_levels(page))
        return rect;
    struct rect cell = footprint(page, frame, whole_sprite(frame));
    int reach = round_up(mip_bleeding_reach(page->style.texturing.mip_levels), page->align);
    return page->style.repeat ? cell : rect_intersect(rect_grow(rect, reach), cell);
}

static void append(struct patches *patches, int number, const struct page *page, struct rect rect,
                   const struct frame *frame)
{
    if (frame)
        rect = with_bleeding(page, frame, rect);
    /* All blanks of one size are the same object. */
    struct rect area = frame ? rect : (struct rect){ 0, 0, rect.width, rect.height };
    struct page *texels = page_new(area, page->padding, page->align, page->style);
    texels->style.alone = texels->style.jpeg = false;
    texels->is_patch = true;
    texels->has_alpha_plane = page->has_alpha_plane;
    texels->maps = page->maps;
    texels->drawn = frame ? with_bleeding(page, frame, area) : area;
    if (frame)
        page_add(texels, frame);
    page_seal(texels);
    ARRAY_PUSH(patches->items, patches->count, (struct patch){ number, rect, texels });
}

/* It lies with the pixels of the page's one sprite, which outlast any one state of the page. */
static atomic_bool *fetch_hint(const struct page *page)
{
    return &((const struct frame *)page->slots->value)->asset->rendition->was_fetched;
}

void patches_expect_client(const struct page *page)
{
    if (page->style.alone && page->slots)
        *fetch_hint(page) = true;
}

static bool is_patchable(const struct page *old, const struct page *new)
{
    if (!size_equal(page_size(old), page_size(new)) || old->padding != new->padding ||
        old->align != new->align || old->has_alpha_plane != new->has_alpha_plane ||
        memcmp(&old->maps, &new->maps, sizeof old->maps) != 0 ||
        memcmp(&old->style, &new->style, sizeof old->style) != 0)
        return false;
    if (!new->style.alone)
        return true;

    /* One cut short by the largest size may halve unevenly, and a patch would then not fit it. */
    if ((new->area.width | new->area.height) % (1 << new->style.texturing.mip_levels))
        return false;

    /* A page of its own is not built until a client has asked for it. It has no guard blocks. */
    if (!old->slots || !new->slots || blends_blocks(new) || page_is_new_jpeg(old) ||
        page_is_new_jpeg(new))
        return false;
    if (!*fetch_hint(old))
        return false;
    patches_expect_client(new); /* Whoever has the old page will have the new. */
    return true;
}

bool patches_add(struct patches *patches, int number, const struct page *old,
                 const struct page *new)
{
    if (!is_patchable(old, new))
        return false;
    struct slot_changes changes = { .count = 0 };
    map_diff(old->slots, new->slots, note_change, &changes);
    if (changes.count == 0 || changes.count > MAX_PATCHES_A_PAGE)
        return false;

    /* Clear first, since one sprite may have taken room that another left. */
    for (const struct slot_change *c = changes.items; c < changes.items + changes.count; c++) {
        if (!c->old)
            continue;
        struct rect left = footprint(old, c->old, whole_sprite(c->old));
        if (!c->new || !rect_contains(footprint(new, c->new, whole_sprite(c->new)), left))
            append(patches, number, new, left, NULL);
    }
    for (const struct slot_change *c = changes.items; c < changes.items + changes.count; c++)
        if (c->new)
            append(patches, number, new, footprint(new, c->new, changed_part(new, *c)), c->new);
    return true;
}

void patches_free(struct patches *patches)
{
    for (size_t i = 0; i < patches->count; i++)
        release(patches->items[i].texels);
    free(patches->items);
    *patches = (struct patches){ 0 };
}
