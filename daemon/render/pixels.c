#include "render/pixels.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

static bool is_absent(const struct part *part)
{
    return part->role == PART_FRAME ? !part->image.pixels && !rect_is_empty(part->trimmed)
                                    : !part->bytes.data && part->byte_count;
}

static void add_weight(struct rendition *rendition, int64_t bytes)
{
    rendition->weight += bytes;
    rendition->renderer->pixel_bytes += bytes;
}

static void unlist(struct rendition *rendition)
{
    assert(lock_is_held(&rendition->renderer->lock));
    if (rendition->list)
        DL_DELETE(*rendition->list, rendition);
    rendition->list = NULL;
}

static void list_last(struct rendition *rendition)
{
    unlist(rendition);
    if (!rendition->weight)
        return;
    rendition->list = rendition->holds ? &rendition->renderer->held : &rendition->renderer->idle;
    DL_APPEND(*rendition->list, rendition);
}

/* What is in use stays, and is listed again when that ends. */
static void unload(struct rendition *rendition)
{
    unlist(rendition);
    for (size_t i = 0; rendition->weight && !rendition->loans && i < rendition->product.count;
         i++) {
        if (rendition->pins && rendition->pins[i])
            continue;
        add_weight(rendition, -part_weight(&rendition->product.parts[i]));
        part_unload(&rendition->product.parts[i]);
    }
}

static bool is_over(const struct renderer *renderer)
{
    return renderer->pixel_bytes > allowance_for_pixels(&renderer->allowance);
}

static void evict(struct renderer *renderer)
{
    while (renderer->idle && (!renderer->keeps_idle || is_over(renderer)))
        unload(renderer->idle);
    while (renderer->held && is_over(renderer))
        unload(renderer->held);
}

static void evict_if_over(struct renderer *renderer)
{
    if (!is_over(renderer))
        return;
    lock_take(&renderer->lock);
    evict(renderer);
    lock_drop(&renderer->lock);
}

void renderer_make_room(struct renderer *renderer, int64_t bytes)
{
    evict_if_over(renderer);
    if (!allowance_is_passed(&renderer->allowance, bytes))
        return;
    allowance_measure(&renderer->allowance, &renderer->pixel_bytes);
    int64_t before = renderer->pixel_bytes;
    evict_if_over(renderer);
    /* What is freed may be of no use to the thread that needs it. */
    if (before - renderer->pixel_bytes > renderer->allowance.total / 16)
        allowance_measure(&renderer->allowance, &renderer->pixel_bytes);
}

bool pixels_admit(struct renderer *renderer, int64_t bytes)
{
    renderer->pixel_bytes += bytes;
    renderer_make_room(renderer, bytes);
    bool has_room = !is_over(renderer);
    if (!has_room)
        pixels_give_back(renderer, bytes);
    return has_room;
}

void pixels_give_back(struct renderer *renderer, int64_t bytes)
{
    renderer->pixel_bytes -= bytes;
}

void pixels_count(struct rendition *rendition)
{
    int64_t weight = product_weight(&rendition->product);
    lock_take(&rendition->renderer->lock);
    add_weight(rendition, weight);
    list_last(rendition);
    lock_drop(&rendition->renderer->lock);
}

void pixels_take(struct rendition *rendition, struct product *fresh)
{
    lock_take(&rendition->renderer->lock);
    for (size_t i = 0; i < fresh->count; i++) {
        struct part *part = &rendition->product.parts[i], *from = &fresh->parts[i];
        if (!is_absent(part) || !part_weight(from))
            continue;
        add_weight(rendition, part_weight(from));
        part_take_pixels(part, from);
    }
    list_last(rendition);
    lock_drop(&rendition->renderer->lock);
}

void pixels_forget(struct rendition *rendition)
{
    lock_take(&rendition->renderer->lock);
    unlist(rendition);
    add_weight(rendition, -rendition->weight);
    lock_drop(&rendition->renderer->lock);
    free(rendition->pins);
}

static void count_pins(const struct use *uses, size_t count, int change)
{
    if (!count)
        return;
    struct renderer *renderer = uses->rendition->renderer;
    lock_take(&renderer->lock);
    for (const struct use *use = uses; use < uses + count; use++) {
        struct rendition *rendition = use->rendition;
        if (!rendition->pins)
            rendition->pins = xcalloc(rendition->product.count, sizeof *rendition->pins);
        rendition->pins[use->part - rendition->product.parts] += change;
        list_last(rendition);
    }
    evict(renderer);
    lock_drop(&renderer->lock);
}

void pixels_pin(const struct use *uses, size_t count)
{
    count_pins(uses, count, +1);
}

void renditions_unpin(const struct use *uses, size_t count)
{
    count_pins(uses, count, -1);
}

bool *pixels_wanted(struct rendition *rendition)
{
    struct renderer *renderer = rendition->renderer;
    const struct product *product = &rendition->product;
    bool *wanted = xcalloc(product->count, sizeof *wanted);
    lock_take(&renderer->lock);
    int64_t absent = 0, most = allowance_for_pixels(&renderer->allowance);
    for (const struct part *part = product->parts; part < product->parts + product->count; part++)
        absent += is_absent(part) ? INT64_C(4) * part->trimmed.width * part->trimmed.height : 0;
    /* Other pages will want the rest, and some kinds must decode all frames to reach one. */
    bool takes_all = absent <= MAX(most / 8, (most - renderer->pixel_bytes) / 2);
    for (size_t i = 0; i < product->count; i++)
        wanted[i] = is_absent(&product->parts[i]) && (takes_all || rendition->pins[i]);
    lock_drop(&renderer->lock);
    return wanted;
}

bool pixels_lend(struct rendition *rendition, struct product *copy)
{
    lock_take(&rendition->renderer->lock);
    bool has_some = rendition->weight > 0;
    if (has_some) {
        rendition->loans++;
        size_t count = rendition->product.count;
        *copy = (struct product){ .parts = xcalloc(count, sizeof *copy->parts), .count = count };
        memcpy(copy->parts, rendition->product.parts, count * sizeof *copy->parts);
    }
    lock_drop(&rendition->renderer->lock);
    return has_some;
}

void pixels_end_loan(struct rendition *rendition, struct product *copy)
{
    free(copy->parts);
    lock_take(&rendition->renderer->lock);
    rendition->loans--;
    list_last(rendition);
    lock_drop(&rendition->renderer->lock);
}

struct rendition *rendition_hold(struct rendition *rendition)
{
    lock_take(&rendition->renderer->lock);
    if (rendition->holds++ == 0)
        list_last(rendition);
    lock_drop(&rendition->renderer->lock);
    return retain(rendition);
}

void rendition_drop(struct rendition *rendition)
{
    struct renderer *renderer = rendition->renderer;
    lock_take(&renderer->lock);
    assert(rendition->holds > 0);
    if (--rendition->holds == 0)
        list_last(rendition);
    evict(renderer);
    lock_drop(&renderer->lock);
    release(rendition);
}

void rendition_unload(struct rendition *rendition)
{
    lock_take(&rendition->renderer->lock);
    if (!rendition->holds)
        unload(rendition);
    lock_drop(&rendition->renderer->lock);
}

bool rendition_is_loaded(struct rendition *rendition)
{
    lock_take(&rendition->renderer->lock);
    bool is_loaded = rendition->weight > 0;
    lock_drop(&rendition->renderer->lock);
    return is_loaded;
}

bool use_is_loaded(struct use use)
{
    lock_take(&use.rendition->renderer->lock);
    bool is_loaded = !is_absent(use.part);
    lock_drop(&use.rendition->renderer->lock);
    return is_loaded;
}
