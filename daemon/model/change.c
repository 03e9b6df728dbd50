#include "model/change.h"

#include <stdlib.h>
#include <string.h>

static void atlas_change_clear(void *block)
{
    struct atlas_change *change = block;
    for (size_t i = 0; i < change->changed_page_count; i++)
        release(change->changed_pages[i].page);
    free(change->changed_pages);
    patches_free(&change->patches);
    release(change->frames);
    release(change->animations);
}

static void compare_pages(struct atlas_change *change, int number, const struct page *old,
                          const struct page *new, bool was_repacked)
{
    bool has_same_texels = old && digest_equal(old->id, new->id);
    if (has_same_texels && memcmp(&old->style, &new->style, sizeof new->style) == 0)
        return;
    bool is_patched =
        old && !has_same_texels && !was_repacked && patches_add(&change->patches, number, old, new);
    ARRAY_PUSH(change->changed_pages, change->changed_page_count,
               (struct page_change){ number, retain(new), !is_patched });
}

static void compare_frames(void *frames, const char *name, void *old, void *new)
{
    if (!old || !new || !frame_equal(old, new))
        map_set(frames, name, new);
}

static void compare_animations(void *animations, const char *name, void *old, void *new)
{
    (void)old;
    map_set(animations, name, new);
}

struct atlas_change *atlas_change_between(const struct atlas *old, const struct atlas *new,
                                          bool was_repacked)
{
    if (old == new)
        return NULL;
    struct atlas_change *change = shared_new(sizeof *change, atlas_change_clear);
    change->is_gone = !new;
    if (!new)
        return change;
    const struct atlas nothing = { 0 };
    old = old ? old : &nothing;

    change->page_count = new->page_count;
    for (size_t i = 0; i < new->page_count; i++)
        compare_pages(change, (int)i, i < old->page_count ? old->pages[i] : NULL, new->pages[i],
                      was_repacked);
    map_diff(old->frames, new->frames, compare_frames, &change->frames);
    map_diff(old->animations, new->animations, compare_animations, &change->animations);
    if (old->page_count != new->page_count || change->changed_page_count || change->frames ||
        change->animations)
        return change;
    release(change);
    return NULL;
}

static void compare_files(void *files, const char *name, void *old_file, void *new_file)
{
    const struct loose_file *old = old_file, *new = new_file;
    if (!loose_file_equal(old, new))
        map_set(files, name, new);
}

/* The key of a collected problem says all that there is to it. */
static void compare_errors(void *differs, const char *key, void *old, void *new)
{
    (void)key;
    *(bool *)differs |= !old || !new;
}

struct change change_between(const struct snapshot *old, const struct snapshot *new,
                             const struct map *atlas_changes)
{
    const struct profile *was = &old->profile, *is = &new->profile;
    struct change change = {
        .atlases = retain(atlas_changes),
        .has_other_profile = strcmp(was->name, is->name) != 0 || was->scale != is->scale ||
                             memcmp(was->screen, is->screen, sizeof is->screen) != 0,
        .profile = *is,
    };
    map_diff(old->files, new->files, compare_files, &change.files);
    if (old->problems != new->problems || old->project.problems != new->project.problems) {
        struct map *old_errors = snapshot_errors(old);
        change.errors = snapshot_errors(new);
        map_diff(old_errors, change.errors, compare_errors, &change.has_other_errors);
        release(old_errors);
    }
    return change;
}

void change_clear(struct change *change)
{
    release(change->atlases);
    release(change->files);
    release(change->errors);
}

bool change_concerns_all(const struct change *change)
{
    return change->files || change->has_other_errors || change->has_other_profile;
}
