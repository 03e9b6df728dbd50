#include "client/net/hold_back.h"

#include <stdlib.h>

#include "client/net/wanted.h"

static void note_page(struct page_step *step)
{
    struct page *page = step->page;
    if (!step->failure.message) {
        if (step->action == PAGE_CREATE || (step->action == PAGE_DROP && !step->is_awaited))
            page->net.has_failed = false;
        return;
    }
    atlasd_page_notice_eviction(page);
    page->net.has_failed = true;
    page->atlas->net.is_behind |= page->net.delivered != NULL;
    if (step->failure.is_cut) {
        free(step->failure.message);
        step->failure.message = NULL;
        step->is_awaited = true;
    }
}

/* A sprite that has a texture must not move to a page that has none. */
static void note_sprite(const struct sprite_step *step)
{
    if (!step->placement.page || !step->placement.page->net.has_failed)
        return;
    if (is_delivered(step->sprite) || step->predecessor)
        step->sprite->wish.atlas->net.is_behind = true;
    if (step->predecessor)
        step->predecessor->wish.atlas->net.is_behind = true;
}

static bool has_page_behind(const struct file_step *step)
{
    bool is_behind = false;
    for (size_t i = 0; i < step->pages.count; i++)
        is_behind |= step->pages.at[i]->wish.atlas->net.is_behind;
    return is_behind && json_is_object(step->file->net.delivered);
}

/* A font's metrics are of use only with the pages that were made with them. */
static void note_font(const struct file_step *step)
{
    bool has_failed = step->failure.message && json_is_object(step->file->net.delivered);
    if (has_failed || has_page_behind(step))
        for (size_t i = 0; i < step->pages.count; i++)
            step->pages.at[i]->wish.atlas->net.is_behind = true;
}

/* Also keeps a failure that the game has heard of, or need not, from its readers. */
static bool holds_back_file(struct registry *registry, const struct file_step *step)
{
    if (step->epoch != step->file->net.epoch)
        return false;
    if (!step->failure.message)
        return has_page_behind(step);
    const json_t *delivered = step->file->net.delivered;
    registry->net.is_behind |= json_is_object(delivered);
    return json_is_object(delivered) || json_is_false(delivered) || step->failure.is_cut;
}

/* Moves each `step` of a list for which the condition holds to another list. */
#define MOVE_STEPS(type, from, to, condition)                                                      \
    for (struct type **cursor = &(from), *step; (step = *cursor);) {                               \
        if (condition) {                                                                           \
            *cursor = step->next;                                                                  \
            step->next = (to);                                                                     \
            (to) = step;                                                                           \
        } else {                                                                                   \
            cursor = &step->next;                                                                  \
        }                                                                                          \
    }

static void remove_atlases_behind(struct update *update, struct update *removed)
{
    MOVE_STEPS(page_step, update->pages, removed->pages, step->page->atlas->net.is_behind)
    MOVE_STEPS(sprite_step, update->sprites, removed->sprites,
               step->sprite->wish.atlas->net.is_behind)
    MOVE_STEPS(animation_step, update->animations, removed->animations, step->atlas->net.is_behind)
    MOVE_STEPS(atlas_step, update->atlases, removed->atlases, step->atlas->net.is_behind)
}

void atlasd_hold_back(struct registry *registry, struct update *update)
{
    if (update->change.caught_up) {
        registry->net.is_behind = false;
        for (const struct atlas_step *step = update->atlases; step; step = step->next)
            step->atlas->net.is_behind = false;
    }
    for (struct page_step *step = update->pages; step; step = step->next)
        note_page(step);
    for (const struct sprite_step *step = update->sprites; step; step = step->next)
        note_sprite(step);
    for (const struct file_step *step = update->files; step; step = step->next)
        note_font(step);
    for (const struct atlas_step *step = update->atlases; step; step = step->next)
        registry->net.is_behind |= step->atlas->net.is_behind;

    struct update removed = { 0 };
    remove_atlases_behind(update, &removed);
    MOVE_STEPS(file_step, update->files, removed.files, holds_back_file(registry, step))
    atlasd_update_free_steps(&removed);
    update->is_partial = registry->net.is_behind;
}
