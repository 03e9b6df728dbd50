#include "arrange/atlas_builder.h"

#include <stdlib.h>
#include <string.h>

struct arrivals {
    struct arrival *items;
    size_t count;
};

static void atlas_builder_clear(void *block)
{
    struct atlas_builder *builder = block;
    name_table_clear(&builder->names);
    sequences_clear(&builder->sequences);
    arrangement_free(builder->arrangement);
    release(builder->atlas);
    release(builder->files);
    release(builder->frames);
    release(builder->animations);
    release(builder->map_counts);
    free(builder->name);
}

struct atlas_builder *atlas_builder_new(const char *name, bool is_sticky, struct index *index)
{
    struct atlas_builder *builder = shared_new(sizeof *builder, atlas_builder_clear);
    builder->is_sticky = is_sticky;
    builder->index = index;
    builder->name = xstrdup(name);
    return builder;
}

static void update_file(struct atlas_builder *builder, const char *name,
                        const struct named_part *named)
{
    const struct loose_file *old = map_get(builder->files, name);
    if (!named)
        map_remove(&builder->files, name);
    else if (!old || old->asset != named->asset)
        map_give(&builder->files, name, loose_file_new(name, named->asset, named->part));
}

static struct digest frame_digest(const char *name, const struct frame *frame)
{
    struct digest digest = digest_of(&frame->style, sizeof frame->style);
    digest_mix(&digest, frame->part->digest);
    digest_mix_number(&digest, frame->asset->is_exact);
    digest_mix_text(&digest, name);
    return digest;
}

static void count_style(struct atlas_builder *builder, const struct frame *frame, int change)
{
    const struct map_sources *maps = frame->asset->recipe.maps;
    for (int i = 0; maps && i < maps->count; i++)
        map_tally(&builder->map_counts, maps->suffixes.at[i], change);
    if (frame->style.alone)
        return;
    builder->smooth_count += frame->style.nearest ? 0 : change;
    builder->premultiplied_count += frame->style.premultiplied ? change : 0;
    builder->translucent_count += frame->part->is_opaque ? 0 : change;
    builder->colour_count += frame->style.data ? 0 : change;
    builder->compression_counts[frame->asset->compression] += change;
}

/* One frame that asks for it compresses the atlas, unless one forbids it. */
static enum choice compression_of(const struct atlas_builder *builder)
{
    const int *counts = builder->compression_counts;
    return counts[CHOICE_NO] ? CHOICE_NO : counts[CHOICE_YES] ? CHOICE_YES : CHOICE_UNSAID;
}

/* A new frame goes into the map at once, and gets its place before anyone else sees the map. */
static void update_frame(struct atlas_builder *builder, const char *name,
                         const struct named_part *named, struct arrivals *arrivals)
{
    sequences_put(&builder->sequences, builder->name, name, named);
    const struct frame *old = map_get(builder->frames, name);
    /* One that looks the same is replaced too, since its old source may not be there to draw. */
    if (old && named && old->asset == named->asset && old->part == named->part)
        return;

    struct arrival arrival = { .frame = named ? frame_new(named->asset, named->part) : NULL };
    if (old) {
        arrival.before = frame_row_of(old);
        count_style(builder, old, -1);
        digest_subtract(&builder->contents, frame_digest(name, old));
        if (builder->arrangement)
            arrangement_vacate(builder->arrangement, old);
    }
    if (arrival.frame) {
        count_style(builder, arrival.frame, +1);
        digest_add(&builder->contents, frame_digest(name, arrival.frame));
        map_give(&builder->frames, name, arrival.frame);
        ARRAY_PUSH(arrivals->items, arrivals->count, arrival);
    } else {
        map_remove(&builder->frames, name);
    }
}

static int group_of(const struct atlas_builder *builder, const struct map *entry,
                    const struct map *named, struct map **groups)
{
    const struct frame *frame = entry->value;
    const char *stated = map_get(named, entry->key);
    char *animation = stated ? xstrdup(stated)
                             : sequence_name(builder->name, entry->key, frame->asset, frame->part);
    int group = 0;
    if (animation && map_find(builder->animations, animation)) {
        const int *known = map_get(*groups, animation);
        group = known ? *known : (int)map_count(*groups) + 1;
        if (!known)
            map_give(groups, animation, shared_copy(&group, sizeof group));
    }
    free(animation);
    return group;
}

/* Makes every frame an arrival, in the order of their names, at the place that `rows` give. */
static void unplace_all(struct atlas_builder *builder, const struct map *rows,
                        struct arrivals *arrivals)
{
    arrangement_free(builder->arrangement);
    builder->arrangement = NULL;
    builder->was_repacked = true;
    free(arrivals->items);
    *arrivals = (struct arrivals){ 0 };

    struct map *frames = builder->frames;
    struct map *groups = NULL;
    struct map *named = sequences_named_by_frame(&builder->sequences);
    builder->frames = NULL;
    MAP_EACH (entry, frames) {
        const struct frame_row *row = map_get(rows, entry->key);
        struct arrival arrival = { .frame = frame_copy(entry->value),

                                   .group = group_of(builder, entry, named, &groups) };
        if (row)
            arrival.before = *row;
        map_give(&builder->frames, entry->key, arrival.frame);
        ARRAY_PUSH(arrivals->items, arrivals->count, arrival);
    }
    release(named);
    release(groups);
    release(frames);
}

static bool borrow_layout(const struct atlas_builder *builder, const struct edit *edit,
                          struct digest settings, struct atlas_rows *rows)
{
    for (size_t k = 0; k < edit->sibling_count; k++) {
        const struct atlas *sibling = edit->siblings[k];
        if (!digest_equal(sibling->settings, settings) ||
            !digest_equal(sibling->contents, builder->contents))
            continue;
        for (size_t i = 0; i < sibling->page_count; i++)
            ARRAY_PUSH(rows->pages, rows->page_count,
                       (struct page_row){ .size = page_size(sibling->pages[i]),
                                          .alone = sibling->pages[i]->style.alone });
        MAP_EACH (entry, sibling->frames) {
            struct frame_row row = frame_row_of(entry->value);
            map_give(&rows->frames, entry->key, shared_copy(&row, sizeof row));
        }
        return true;
    }
    return false;
}

/* A layout measures waste from when it is made, so it cannot see what was deleted before that. */
static bool has_lost_much(const struct atlas_builder *builder, const struct map *rows)
{
    int64_t kept = 0;
    int64_t lost = 0;
    MAP_EACH (entry, rows) {
        struct size size = ((struct frame_row *)entry->value)->size;
        *(map_find(builder->frames, entry->key) ? &kept : &lost) +=
            (int64_t)size.width * size.height;
    }
    return lost > kept / 4 && lost > 512 * 512;
}

/* Starts from the layout that this atlas had in the last run, or has in another profile. */
static void restore(struct atlas_builder *builder, const struct edit *edit,
                    const struct page_rules *rules, struct digest settings,
                    struct arrivals *arrivals)
{
    struct atlas_key key = { edit->profile->name, builder->name };
    struct atlas_rows rows = { 0 };
    if (!(builder->index && index_read_atlas(builder->index, key, settings, &rows)) &&
        !borrow_layout(builder, edit, settings, &rows))
        return;
    if (!has_lost_much(builder, rows.frames)) {
        unplace_all(builder, rows.frames, arrivals);
        builder->arrangement = arrangement_restore(rules, rows.pages, rows.page_count);
    }
    atlas_rows_free(&rows);
}

/* Each rule keeps within the limit, but several may feed one atlas. */
static struct map_suffixes list_maps(struct atlas_builder *builder)
{
    struct map_suffixes maps = { 0 };
    struct problem *problem = NULL;
    int count = 0;
    MAP_EACH (entry, builder->map_counts) {
        if (count < WIRE_MAX_MAPS)
            memcpy(maps.at[count++], entry->key, strlen(entry->key) + 1);
        else if (!problem)
            problem = problem_new(
                SEVERITY_ERROR, builder->name, 0,
                "this atlas has more than the limit of %d kinds of map, so \"%s\" is left out",
                WIRE_MAX_MAPS, entry->key);
    }
    problems_put(&builder->names.problems, KEY_JOIN "maps", problem);
    return maps;
}

static struct atlas *arrange(struct atlas_builder *builder, const struct edit *edit,
                             const struct map_suffixes *maps, struct arrivals *arrivals)
{
    struct page_rules rules = texturing_rules(edit->profile, compression_of(builder));
    struct atlas *atlas = atlas_new();
    atlas->settings = page_rules_digest(&rules);
    atlas->contents = builder->contents;

    bool is_sticky = builder->is_sticky;
    bool keeps_layout =
        is_sticky && builder->atlas && digest_equal(builder->atlas->settings, atlas->settings);
    if (!keeps_layout) {
        arrangement_free(builder->arrangement);
        builder->arrangement = NULL;
        if (is_sticky)
            restore(builder, edit, &rules, atlas->settings, arrivals);
    }
    if (builder->arrangement)
        arrangement_place(builder->arrangement, arrivals->items, arrivals->count);
    if (!builder->arrangement || arrangement_is_wasteful(builder->arrangement)) {
        unplace_all(builder, NULL, arrivals);
        builder->arrangement = arrangement_pack(&rules, is_sticky ? PACK_ROOMY : PACK_DENSE,
                                                arrivals->items, arrivals->count);
        builder->was_packed = true;
    }

    struct page_style packed = { .premultiplied = builder->premultiplied_count > 0,
                                 .nearest = !builder->smooth_count,
                                 .data = !builder->colour_count,
                                 .texturing = texturing_for(edit->profile, compression_of(builder),
                                                            !builder->translucent_count) };
    arrangement_seal(builder->arrangement, packed, maps, atlas);
    atlas->frames = retain(builder->frames);
    atlas->frame_count = map_count(atlas->frames);
    atlas->animations = retain(builder->animations);
    return atlas;
}

void atlas_builder_apply(struct atlas_builder *builder, const struct edit *edit)
{
    struct map *touched = NULL;
    MAP_EACH (entry, edit->assets)
        name_table_put(&builder->names, entry->key, entry->value, &touched);

    struct arrivals arrivals = { 0 };
    MAP_EACH (entry, touched) {
        const struct named_part *named = name_table_decide(&builder->names, entry->key);
        if (strcmp(builder->name, LOOSE_FILES) == 0)
            update_file(builder, entry->key, named);
        else if (entry->key[0] == ANIMATION_MARK)
            sequences_put_named(&builder->sequences, entry->key + 1, named);
        else
            update_frame(builder, entry->key, named, &arrivals);
    }
    sequences_put_speeds(&builder->sequences, builder->name, edit->speeds);
    sequences_apply(&builder->sequences, builder->name, &builder->animations,
                    &builder->names.problems);

    builder->was_repacked = builder->was_packed = false;
    struct map_suffixes maps = list_maps(builder);
    struct atlas *atlas = builder->frames ? arrange(builder, edit, &maps, &arrivals) : NULL;
    if (!atlas || !builder->is_sticky) {
        arrangement_free(builder->arrangement);
        builder->arrangement = NULL;
    }
    release(builder->atlas);
    builder->atlas = atlas;
    free(arrivals.items);
    release(touched);
}
