#include "build/editor.h"

#include <stdlib.h>
#include <string.h>

struct arrivals {
    struct arrival *items;
    size_t count;
};

static void editor_clear(void *block)
{
    struct editor *editor = block;
    roster_clear(&editor->roster);
    sequences_clear(&editor->sequences);
    arrangement_free(editor->arrangement);
    release(editor->atlas);
    release(editor->files);
    release(editor->frames);
    release(editor->animations);
    free(editor->name);
}

struct editor *editor_new(struct workshop *shop, const char *name)
{
    struct editor *editor = shared_new(sizeof *editor, editor_clear);
    editor->shop = shop;
    editor->name = xstrdup(name);
    return editor;
}

static void update_file(struct editor *editor, const char *name, const struct offer *offer)
{
    const struct loose_file *old = map_get(editor->files, name);
    if (!offer)
        map_remove(&editor->files, name);
    else if (!old || old->asset != offer->asset)
        map_give(&editor->files, name, loose_file_new(name, offer->asset, offer->part));
}

static struct digest frame_digest(const char *name, const struct frame *frame)
{
    struct digest digest = digest_of(&frame->style, sizeof frame->style);
    digest_mix(&digest, frame->part->digest);
    digest_mix_text(&digest, name);
    return digest;
}

static void count_style(struct editor *editor, const struct frame *frame, int change)
{
    if (frame->style.alone)
        return;
    editor->smooth_count += frame->style.nearest ? 0 : change;
    editor->premultiplied_count += frame->style.premultiplied ? change : 0;
    editor->translucent_count += frame->part->is_opaque ? 0 : change;
    editor->colour_count += frame->style.data ? 0 : change;
    editor->compression_counts[frame->asset->compression] += change;
}

/* One frame that asks for it compresses the atlas, unless one forbids it. */
static enum choice compression_of(const struct editor *editor)
{
    const int *counts = editor->compression_counts;
    return counts[CHOICE_NO] ? CHOICE_NO : counts[CHOICE_YES] ? CHOICE_YES : CHOICE_UNSAID;
}

/* A new frame goes into the map at once, and gets its place before anyone else sees the map. */
static void update_frame(struct editor *editor, const char *name, const struct offer *offer,
                         struct arrivals *arrivals)
{
    bool may_be_numbered = offer && !product_has_animations(&offer->asset->rendition->product);
    sequences_put(&editor->sequences, editor->name, name, may_be_numbered ? offer : NULL);
    const struct frame *old = map_get(editor->frames, name);
    /* One that looks the same is replaced too, since its old source may not be there to draw. */
    if (old && offer && old->asset == offer->asset && old->part == offer->part)
        return;

    struct arrival arrival = { .frame = offer ? frame_new(offer->asset, offer->part) : NULL };
    if (old) {
        arrival.before = frame_row_of(old);
        count_style(editor, old, -1);
        digest_subtract(&editor->contents, frame_digest(name, old));
        if (editor->arrangement)
            arrangement_vacate(editor->arrangement, old);
    }
    if (arrival.frame) {
        count_style(editor, arrival.frame, +1);
        digest_add(&editor->contents, frame_digest(name, arrival.frame));
        map_give(&editor->frames, name, arrival.frame);
        ARRAY_PUSH(arrivals->items, arrivals->count, arrival);
    } else {
        map_remove(&editor->frames, name);
    }
}

static int group_of(const struct editor *editor, const struct map *entry, const struct map *named,
                    struct map **groups)
{
    const struct frame *frame = entry->value;
    const char *stated = map_get(named, entry->key);
    char *animation =
        stated ? xstrdup(stated) : sequence_name(editor->name, entry->key, frame->part);
    int group = 0;
    if (animation && map_find(editor->animations, animation)) {
        const int *known = map_get(*groups, animation);
        group = known ? *known : (int)map_count(*groups) + 1;
        if (!known)
            map_give(groups, animation, shared_copy(&group, sizeof group));
    }
    free(animation);
    return group;
}

/* Makes every frame an arrival, in the order of their names, at the place that `rows` give. */
static void unplace_all(struct editor *editor, const struct map *rows, struct arrivals *arrivals)
{
    arrangement_free(editor->arrangement);
    editor->arrangement = NULL;
    editor->was_repacked = true;
    free(arrivals->items);
    *arrivals = (struct arrivals){ 0 };

    struct map *frames = editor->frames;
    struct map *groups = NULL;
    struct map *named = sequences_named_by_frame(&editor->sequences);
    editor->frames = NULL;
    MAP_EACH (entry, frames) {
        const struct frame_row *row = map_get(rows, entry->key);
        struct arrival arrival = { .frame = frame_copy(entry->value),

                                   .group = group_of(editor, entry, named, &groups) };
        if (row)
            arrival.before = *row;
        map_give(&editor->frames, entry->key, arrival.frame);
        ARRAY_PUSH(arrivals->items, arrivals->count, arrival);
    }
    release(named);
    release(groups);
    release(frames);
}

static bool borrow_layout(const struct editor *editor, const struct edit *edit,
                          struct digest settings, struct atlas_rows *rows)
{
    for (size_t k = 0; k < edit->kin_count; k++) {
        const struct atlas *kin = edit->kin[k];
        if (!digest_equal(kin->settings, settings) ||
            !digest_equal(kin->contents, editor->contents))
            continue;
        for (size_t i = 0; i < kin->page_count; i++)
            ARRAY_PUSH(rows->pages, rows->page_count,
                       (struct page_row){ .size = page_size(kin->pages[i]),
                                          .alone = kin->pages[i]->style.alone });
        MAP_EACH (entry, kin->frames) {
            struct frame_row row = frame_row_of(entry->value);
            map_give(&rows->frames, entry->key, shared_copy(&row, sizeof row));
        }
        return true;
    }
    return false;
}

/* A layout measures waste from when it is made, so it cannot see what was deleted before that. */
static bool has_lost_much(const struct editor *editor, const struct map *rows)
{
    int64_t kept = 0;
    int64_t lost = 0;
    MAP_EACH (entry, rows) {
        struct size size = ((struct frame_row *)entry->value)->size;
        *(map_find(editor->frames, entry->key) ? &kept : &lost) +=
            (int64_t)size.width * size.height;
    }
    return lost > kept / 4 && lost > 512 * 512;
}

/* Starts from the layout that this atlas had in the last run, or has in another profile. */
static void restore(struct editor *editor, const struct edit *edit, const struct page_rules *rules,
                    struct digest settings, struct arrivals *arrivals)
{
    struct atlas_key key = { edit->profile->name, editor->name };
    struct atlas_rows rows;
    if (!index_read_atlas(store_index(editor->shop->store), key, settings, &rows) &&
        !borrow_layout(editor, edit, settings, &rows))
        return;
    if (!has_lost_much(editor, rows.frames)) {
        unplace_all(editor, rows.frames, arrivals);
        editor->arrangement = arrangement_restore(rules, rows.pages, rows.page_count);
    }
    atlas_rows_free(&rows);
}

static struct atlas *arrange(struct editor *editor, const struct edit *edit,
                             struct arrivals *arrivals)
{
    struct page_rules rules = texturing_rules(edit->profile, compression_of(editor));
    struct atlas *atlas = atlas_new();
    atlas->settings = page_rules_digest(&rules);
    atlas->contents = editor->contents;

    bool is_sticky = editor->shop->is_serving;
    bool keeps_layout =
        is_sticky && editor->atlas && digest_equal(editor->atlas->settings, atlas->settings);
    if (!keeps_layout) {
        arrangement_free(editor->arrangement);
        editor->arrangement = NULL;
        if (is_sticky)
            restore(editor, edit, &rules, atlas->settings, arrivals);
    }
    if (editor->arrangement)
        arrangement_place(editor->arrangement, arrivals->items, arrivals->count);
    if (!editor->arrangement || arrangement_is_wasteful(editor->arrangement)) {
        unplace_all(editor, NULL, arrivals);
        editor->arrangement = arrangement_pack(&rules, is_sticky ? PACK_ROOMY : PACK_DENSE,
                                               arrivals->items, arrivals->count);
        editor->shop->counts.packed++;
    }

    struct page_style packed = { .premultiplied = editor->premultiplied_count > 0,
                                 .nearest = !editor->smooth_count,
                                 .data = !editor->colour_count,
                                 .texturing = texturing_for(edit->profile, compression_of(editor),
                                                            !editor->translucent_count) };
    arrangement_seal(editor->arrangement, packed, atlas);
    atlas->frames = retain(editor->frames);
    atlas->animations = retain(editor->animations);
    return atlas;
}

void editor_apply(struct editor *editor, const struct edit *edit)
{
    struct map *touched = NULL;
    MAP_EACH (entry, edit->assets)
        roster_put(&editor->roster, entry->key, entry->value, &touched);

    struct arrivals arrivals = { 0 };
    MAP_EACH (entry, touched) {
        const struct offer *offer = roster_decide(&editor->roster, entry->key);
        if (strcmp(editor->name, LOOSE_FILES) == 0)
            update_file(editor, entry->key, offer);
        else if (entry->key[0] == ANIMATION_MARK)
            sequences_put_named(&editor->sequences, entry->key + 1, offer);
        else
            update_frame(editor, entry->key, offer, &arrivals);
    }
    sequences_apply(&editor->sequences, &editor->animations);

    editor->was_repacked = false;
    struct atlas *atlas = editor->frames ? arrange(editor, edit, &arrivals) : NULL;
    if (!atlas || !editor->shop->is_serving) {
        arrangement_free(editor->arrangement);
        editor->arrangement = NULL;
    }
    release(editor->atlas);
    editor->atlas = atlas;
    free(arrivals.items);
    release(touched);
}
