/* Keeps the last good art where a page or file could not be had. Frames and pixels belong together,
 * so an atlas stays as it was, whole, until a manifest brings it up to date. */
#include <stdlib.h>

#include "client/plan.h"

static void note_page(struct page_step *step)
{
    struct page *page = step->page;
    if (!step->failure.message) {
        if (step->action == PAGE_CREATE || (step->action == PAGE_DROP && !step->is_awaited))
            page->planned.has_failed = false;
        return;
    }
    atlasd_plan_notice_eviction(page);
    page->planned.has_failed = true;
    page->atlas->planned.is_behind |= page->planned.delivered != NULL;
    if (step->failure.is_cut) {
        free(step->failure.message);
        step->failure.message = NULL;
        step->is_awaited = true;
    }
}

/* A sprite that has a texture must not move to a page that has none. */
static void note_sprite(const struct sprite_step *step)
{
    if (!step->placement.page || !step->placement.page->planned.has_failed)
        return;
    if (is_delivered(step->sprite) || step->predecessor)
        step->sprite->wish.atlas->planned.is_behind = true;
    if (step->predecessor)
        step->predecessor->wish.atlas->planned.is_behind = true;
}

/* Also keeps a failure that the game has heard of, or need not, from its readers. */
static bool holds_back_file(struct registry *registry, const struct file_step *step)
{
    if (!step->failure.message || step->epoch != step->file->planned.epoch)
        return false;
    const json_t *delivered = step->file->planned.delivered;
    registry->planned.is_behind |= json_is_object(delivered);
    return json_is_object(delivered) || json_is_false(delivered) || step->failure.is_cut;
}

/* Moves each `step` of a list for which the condition holds to another list. */
#define MOVE_STEPS(type, from, to, condition)                                                      \
    for (struct type **link = &(from), *step; (step = *link);) {                                   \
        if (condition) {                                                                           \
            *link = step->next;                                                                    \
            step->next = (to);                                                                     \
            (to) = step;                                                                           \
        } else {                                                                                   \
            link = &step->next;                                                                    \
        }                                                                                          \
    }

static void remove_atlases_behind(struct update *update, struct update *removed)
{
    MOVE_STEPS(page_step, update->pages, removed->pages, step->page->atlas->planned.is_behind)
    MOVE_STEPS(sprite_step, update->sprites, removed->sprites,
               step->sprite->wish.atlas->planned.is_behind)
    MOVE_STEPS(animation_step, update->animations, removed->animations,
               step->atlas->planned.is_behind)
    MOVE_STEPS(atlas_step, update->atlases, removed->atlases, step->atlas->planned.is_behind)
}

void atlasd_plan_hold_back(struct registry *registry, struct update *update)
{
    if (update->change.caught_up) {
        registry->planned.is_behind = false;
        for (const struct atlas_step *step = update->atlases; step; step = step->next)
            step->atlas->planned.is_behind = false;
    }
    for (struct page_step *step = update->pages; step; step = step->next)
        note_page(step);
    for (const struct sprite_step *step = update->sprites; step; step = step->next)
        note_sprite(step);
    for (const struct atlas_step *step = update->atlases; step; step = step->next)
        registry->planned.is_behind |= step->atlas->planned.is_behind;

    struct update removed = { 0 };
    remove_atlases_behind(update, &removed);
    MOVE_STEPS(file_step, update->files, removed.files, holds_back_file(registry, step))
    atlasd_update_free_steps(&removed);
    update->is_partial = registry->planned.is_behind;
}
