#include "client/model/update.h"

#include <stdlib.h>

void atlasd_queue_push(struct update_queue *queue, struct update *update)
{
    update->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = update;
    queue->last = update;
}

struct update *atlasd_queue_pop(struct update_queue *queue)
{
    struct update *update = queue->first;
    if (update)
        queue->first = update->next;
    return update;
}

static bool touches(const struct update *update, const struct update *load)
{
    for (const struct page_step *step = update->pages; step && load->pages; step = step->next)
        if (step->page == load->pages->page)
            return true;
    for (const struct file_step *step = update->files; step && load->files; step = step->next)
        if (step->file == load->files->file)
            return true;
    return false;
}

static bool must_follow(const struct update *later, const struct update *earlier)
{
    /* A load is of use only with the frames and page list of the manifest before it. */
    if (later->is_load)
        return earlier->change.caught_up || touches(earlier, later);
    return !earlier->is_load || later->answers || touches(later, earlier);
}

struct update *atlasd_queue_take_ready(struct update_queue *queue, bool loads_too)
{
    for (struct update *update = queue->first, *before = NULL; update;
         before = update, update = update->next) {
        if (update->downloads_left > 0 || (update->is_load && !loads_too))
            continue;
        const struct update *earlier = queue->first;
        while (earlier != update && !must_follow(update, earlier))
            earlier = earlier->next;
        if (earlier != update)
            continue;
        *(before ? &before->next : &queue->first) = update->next;
        if (queue->last == update)
            queue->last = before;
        return update;
    }
    return NULL;
}

void atlasd_queue_put_back(struct update_queue *queue, struct update *update)
{
    update->next = queue->first;
    if (!queue->first)
        queue->last = update;
    queue->first = update;
}

void atlasd_queue_clear(struct update_queue *queue)
{
    while (queue->first)
        atlasd_update_free(atlasd_queue_pop(queue));
}

void atlasd_problems_free(struct problems *problems)
{
    json_decref(problems->json);
    free(problems->items);
}

void atlasd_update_free_steps(struct update *update)
{
    for (struct page_step *step = update->pages, *next; step; step = next) {
        next = step->next;
        json_decref(step->source);
        for (int plane = 0; plane < WIRE_MAX_PLANES; plane++)
            atlasd_pool_give(&step->page->atlas->registry->pool, step->planes.at[plane]);
        free(step->failure.message);
        free(step);
    }
    for (struct file_step *step = update->files, *next; step; step = next) {
        next = step->next;
        json_decref(step->source);
        atlasd_text_free(&step->bytes);
        free(step->pages.at);
        free(step->failure.message);
        free(step);
    }
    for (struct sprite_step *step = update->sprites, *next; step; step = next) {
        next = step->next;
        free(step->boxes);
        free(step->mesh);
        free(step);
    }
    for (struct animation_step *step = update->animations, *next; step; step = next) {
        next = step->next;
        free(step->cels);
        free(step);
    }
    for (struct atlas_step *step = update->atlases, *next; step; step = next) {
        next = step->next;
        free(step);
    }
}

const struct file_change *atlasd_update_file_change(const struct update *update, size_t index)
{
    const struct file_change *changes = (const struct file_change *)update->file_changes.data;
    return index < update->file_changes.size / sizeof *changes ? &changes[index] : NULL;
}

void atlasd_update_free(struct update *update)
{
    atlasd_update_free_steps(update);
    const struct file_change *change;
    for (size_t i = 0; (change = atlasd_update_file_change(update, i)); i++)
        free(change->name);
    atlasd_text_free(&update->file_changes);
    json_decref(update->file_list);
    atlasd_problems_free(&update->problems);
    free(update->trouble);
    free(update);
}
