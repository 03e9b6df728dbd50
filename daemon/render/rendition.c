#include "render/rendition.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "base/abandon.h"
#include "render/maps.h"
#include "render/meshes.h"

/* Past this, a picture that was only being checked is made again when its page is. */
#define MOST_KEPT_FROM_CHECKS (192 * MEBIBYTE)

struct decoding {
    struct lock lock;
    struct rendition **members; /* Emptied by finishing, which also breaks the cycle. */
    size_t count;
};

void renderer_init(struct renderer *renderer, struct workers *workers, struct index *index)
{
    *renderer = (struct renderer){ .workers = workers, .index = index };
    lock_init(&renderer->lock, RANK_RENDERER);
}

void renderer_clear(struct renderer *renderer)
{
    lock_destroy(&renderer->lock);
}

void renderer_set_budget(struct renderer *renderer, int64_t budget, bool keeps_idle)
{
    renderer->pixel_budget = keeps_idle ? budget - budget / 8 : 0;
}

static void unload(struct renderer *renderer, struct rendition *rendition)
{
    assert(lock_is_held(&renderer->lock) && rendition->is_loaded && !rendition->holds);
    DL_DELETE(renderer->idle, rendition);
    renderer->pixel_bytes -= product_weight(&rendition->product);
    product_unload(&rendition->product);
    rendition->is_loaded = false;
}

static void rendition_clear(void *block)
{
    struct rendition *rendition = block;
    struct renderer *renderer = rendition->renderer;
    lock_take(&renderer->lock);
    if (rendition->is_loaded)
        unload(renderer, rendition);
    lock_drop(&renderer->lock);

    product_free(&rendition->product);
    lock_destroy(&rendition->load_lock);
    free(rendition->failure);
    release(rendition->decoding);
    release(rendition->recipe.linked);
    release(rendition->recipe.maps);
    release(rendition->recipe.order.sliced);
    release(rendition->recipe.file);
}

static void decoding_clear(void *block)
{
    lock_destroy(&((struct decoding *)block)->lock);
}

static void join_decoding(struct rendition *rendition, struct map **decodings)
{
    struct digest source = recipe_source_key(&rendition->recipe);
    /* These decide the decoding. */
    digest_mix_number(&source, rendition->recipe.order.keeps_colours);
    digest_mix_number(&source, rendition->recipe.order.layers);
    struct decoding *decoding = retain(map_get(*decodings, digest_hex(source).text));
    if (!decoding) {
        decoding = shared_new(sizeof *decoding, decoding_clear);
        lock_init(&decoding->lock, RANK_DECODING);
        map_set(decodings, digest_hex(source).text, decoding);
    }
    ARRAY_PUSH(decoding->members, decoding->count, retain(rendition));
    rendition->decoding = decoding;
    rendition->renderer->workers->counts.ordered++;
}

static struct part foreseen_part(const struct rendition *rendition)
{
    const struct file_row *row = &rendition->recipe.file->row;
    if (rendition->recipe.making == MAKE_NOTHING)
        return (struct part){ .role = PART_FILE,
                              .digest = row->content,
                              .byte_count = row->stamp.size };
    struct size size = order_size(&rendition->recipe.order, row->facts.size);
    return (struct part){ .role = PART_FRAME,
                          .digest = rendition->key,
                          .source_size = row->facts.size,
                          .size = size,
                          .trimmed = { 0, 0, size.width, size.height },
                          .notes = json_incref(json_object_get(row->facts.details, "notes")) };
}

struct rendition *rendition_new(struct renderer *renderer, const struct recipe *recipe,
                                struct map **decodings)
{
    struct rendition *rendition = shared_new(sizeof *rendition, rendition_clear);
    rendition->renderer = renderer;
    rendition->recipe = *recipe;
    retain(recipe->file);
    retain(recipe->linked);
    retain(recipe->maps);
    retain(recipe->order.sliced);
    rendition->key = recipe_key(recipe);
    lock_init(&rendition->load_lock, RANK_RENDITION_LOAD);
    if (recipe->making != MAKE_AT_ONCE)
        ARRAY_PUSH(rendition->product.parts, rendition->product.count, foreseen_part(rendition));
    else
        join_decoding(rendition, decodings);
    return rendition;
}

void rendition_check(struct rendition *rendition, struct map **decodings)
{
    if (rendition->recipe.making == MAKE_ON_DEMAND)
        join_decoding(rendition, decodings);
}

void rendition_succeed(struct rendition *rendition, struct rendition *earlier)
{
    /* A frame's origin does not take in its maps. */
    if (rendition->recipe.maps || earlier->recipe.maps)
        return;
    const struct source_kind *kind = rendition->recipe.file->row.facts.kind;
    if (rendition->decoding &&
        (kind->yield == YIELDS_FRAMES || kind->is_banded || rendition->recipe.order.layers))
        rendition->earlier = rendition_hold(earlier);
}

struct reading {
    struct source_input *inputs;
    struct buffer **contents; /* Which the inputs borrow. */
    size_t count;
};

/* After a failure, too, the caller ends the reading. */
static bool read_inputs(const struct recipe *recipe, struct reading *reading, struct error *err)
{
    const struct linked *linked = recipe->linked;
    size_t count = linked ? linked->count : 1;
    *reading = (struct reading){ .inputs = xcalloc(count, sizeof *reading->inputs) };
    int64_t size = 0;
    for (size_t i = 0; linked && i < count; i++)
        size += ((const struct art_file *)linked->versions[i]->file)->row.stamp.size;
    if (size > (int64_t)SOURCE_MAX_MEBIBYTES << 20)
        return error_set(err, 0,
                         "is, with the files that it names, larger than the limit of %d MiB",
                         SOURCE_MAX_MEBIBYTES);
    for (size_t i = 0; i < count; i++) {
        struct art_file *file =
            linked ? (struct art_file *)linked->versions[i]->file : recipe->file;
        struct buffer *bytes = art_file_read(file, err);
        if (!bytes)
            return i > 0 && error_set(err, 0, "%s %s", file->path, err->message);
        ARRAY_PUSH(reading->contents, reading->count, bytes);
        reading->inputs[i] =
            linked ? linked->inputs[i]
                   : (struct source_input){ .name = file->path, .facts = &file->row.facts };
        reading->inputs[i].bytes = buffer_bytes(bytes);
        reading->inputs[i].keeps_colours = recipe->order.keeps_colours;
    }
    return true;
}

static void end_reading(struct reading *reading)
{
    for (size_t i = 0; i < reading->count; i++)
        release(reading->contents[i]);
    free(reading->contents);
    free(reading->inputs);
}

static bool render_source(const struct recipe *recipe, const struct order *orders, size_t count,
                          struct product *products, struct error *err)
{
    struct reading reading;
    bool ok = read_inputs(recipe, &reading, err) &&
              recipe->file->row.facts.kind->render(reading.inputs, orders, count, products, err);
    end_reading(&reading);
    return ok;
}

/* One more order gives the sprite's coverage before it is scaled, from the same decoding. */
static bool render_with_maps(const struct recipe *recipe, const struct order *orders, size_t count,
                             struct product *products, struct error *err)
{
    struct order *all = memcpy(xcalloc(count + 1, sizeof *all), orders, count * sizeof *all);
    struct product *made = xcalloc(count + 1, sizeof *made);
    all[count] = recipe_plain_order(recipe);
    bool ok = render_source(recipe, all, count + 1, made, err);
    for (int index = 0; ok && index < recipe->maps->count; index++) {
        struct recipe source = maps_recipe(recipe, index);
        struct product map = { 0 };
        ok = render_source(&source, &source.order, 1, &map, err);
        for (size_t i = 0; ok && i < count; i++)
            ok = maps_add(recipe, index, &made[count], &map, &orders[i], &made[i], err);
        if (!ok)
            error_set(err, 0, "its map %s: %s", source.file->path, err->message);
        product_free(&map);
    }
    memcpy(products, made, count * sizeof *made);
    product_free(&made[count]);
    free(made);
    free(all);
    return ok;
}

/* On failure the products are left empty. */
static bool render(const struct rendition *rendition, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    const struct recipe *recipe = &rendition->recipe;
    struct workers *workers = rendition->renderer->workers;
    if (work_is_abandoned())
        return error_set(err, 0, "is no longer wanted");
    workers->counts.decoded++;
    bool ok =
        (recipe->maps ? render_with_maps : render_source)(recipe, orders, count, products, err);
    for (size_t i = 0; !ok && i < count; i++)
        product_free(&products[i]);
    return ok;
}

static void mark_loaded(struct rendition *rendition)
{
    struct renderer *renderer = rendition->renderer;
    lock_take(&renderer->lock);
    rendition->is_loaded = true;
    renderer->pixel_bytes += product_weight(&rendition->product);
    lock_drop(&renderer->lock);
}

static bool recall(struct rendition *rendition)
{
    struct renderer *renderer = rendition->renderer;
    struct product checked = { 0 }; /* Its being there shows that it has passed a check. */
    rendition->is_in_index =
        renderer->may_recall &&
        index_read_product(renderer->index, rendition->recipe.file->row.content, rendition->key,
                           rendition->recipe.making == MAKE_ON_DEMAND ? &checked
                                                                      : &rendition->product);
    product_free(&checked);
    return rendition->is_in_index;
}

static void take_pixels(struct rendition *rendition, struct product *fresh)
{
    for (size_t i = 0; i < fresh->count; i++) {
        rendition->product.parts[i].image = fresh->parts[i].image;
        rendition->product.parts[i].bytes = fresh->parts[i].bytes;
        rendition->product.parts[i].maps = fresh->parts[i].maps;
        fresh->parts[i].maps = NULL;
        fresh->parts[i].image = (struct image){ 0 };
        fresh->parts[i].bytes = (struct buffer){ 0 };
    }
    mark_loaded(rendition);
}

/* The parts may have come from the index, which is only a cache, so they are not taken on trust. */
static bool agrees(const struct rendition *rendition, const struct product *fresh)
{
    if (fresh->count != rendition->product.count)
        return false;
    for (size_t i = 0; i < fresh->count; i++) {
        const struct part *known = &rendition->product.parts[i];
        if (memcmp(&known->trimmed, &fresh->parts[i].trimmed, sizeof known->trimmed) != 0 ||
            !(rendition->recipe.making == MAKE_ON_DEMAND ||
              digest_equal(known->digest, fresh->parts[i].digest)))
            return false;
    }
    return true;
}

/* One that is made on demand keeps its foreseen part, so that a check changes no id. */
static void take_product(struct rendition *rendition, struct product *fresh)
{
    struct renderer *renderer = rendition->renderer;
    fresh->earlier = NULL;
    if (rendition->recipe.making == MAKE_AT_ONCE) {
        rendition->product = *fresh;
        mark_loaded(rendition);
        return;
    }
    lock_take(&renderer->lock);
    bool has_room = renderer->pixel_bytes < MOST_KEPT_FROM_CHECKS;
    lock_drop(&renderer->lock);
    if (has_room && agrees(rendition, fresh))
        take_pixels(rendition, fresh);
    product_free(fresh);
}

static void finish_together(const struct decoding *decoding)
{
    struct rendition **members = decoding->members;
    size_t member_count = decoding->count;
    struct rendition **unknown = NULL;
    struct order *orders = xcalloc(member_count, sizeof *orders);
    struct product *products = xcalloc(member_count, sizeof *products);
    size_t count = 0;
    for (size_t i = 0; i < member_count; i++) {
        orders[count] = members[i]->recipe.order;
        struct rendition *earlier = members[i]->earlier;
        products[count].earlier =
            earlier && rendition_is_loaded(earlier) ? &earlier->product : NULL;
        if (!recall(members[i]))
            ARRAY_PUSH(unknown, count, members[i]);
    }

    struct error err;
    bool ok = count && render(unknown[0], orders, count, products, &err);
    for (size_t i = 0; i < count; i++) {
        /* One profile's order may be past a limit, which must not fail the others. */
        if ((ok || (count > 1 && render(unknown[i], &orders[i], 1, &products[i], &err))) &&
            meshes_add(&unknown[i]->recipe, &products[i], &err)) {
            take_product(unknown[i], &products[i]);
        } else {
            product_free(&products[i]);
            unknown[i]->failure = memcpy(xcalloc(1, sizeof err), &err, sizeof err);
            unknown[i]->was_abandoned = work_is_abandoned();
            unknown[i]->has_failed = true;
        }
    }
    for (size_t i = 0; i < member_count; i++)
        if (members[i]->earlier)
            rendition_drop(members[i]->earlier);
    free(products);
    free(orders);
    free(unknown);
}

static bool is_stopping(const void *renderer)
{
    return ((const struct renderer *)renderer)->workers->are_stopping;
}

static bool is_unwanted(const void *context)
{
    const struct decoding *decoding = context;
    bool is_wanted = false;
    for (size_t i = 0; i < decoding->count; i++)
        is_wanted |= decoding->members[i]->wanted > 0;
    return !is_wanted || is_stopping(decoding->members[0]->renderer);
}

void rendition_finish(struct rendition *rendition)
{
    struct decoding *decoding = rendition->decoding;
    if (!decoding)
        return;
    lock_take(&decoding->lock);
    if (decoding->count) {
        work_abandon_when(is_unwanted, decoding);
        finish_together(decoding);
        work_abandon_when(NULL, NULL);
        rendition->renderer->workers->counts.finished += decoding->count;
        while (decoding->count)
            release(decoding->members[--decoding->count]);
        free(decoding->members);
    }
    lock_drop(&decoding->lock);
}

struct rendition *rendition_hold(struct rendition *rendition)
{
    struct renderer *renderer = rendition->renderer;
    lock_take(&renderer->lock);
    if (rendition->holds++ == 0 && rendition->is_loaded)
        DL_DELETE(renderer->idle, rendition);
    lock_drop(&renderer->lock);
    return retain(rendition);
}

void rendition_drop(struct rendition *rendition)
{
    struct renderer *renderer = rendition->renderer;
    lock_take(&renderer->lock);
    assert(rendition->holds > 0);
    if (--rendition->holds == 0 && rendition->is_loaded)
        DL_APPEND(renderer->idle, rendition);
    while (renderer->idle && renderer->pixel_bytes > renderer->pixel_budget)
        unload(renderer, renderer->idle);
    lock_drop(&renderer->lock);
    release(rendition);
}

void rendition_unload(struct rendition *rendition)
{
    struct renderer *renderer = rendition->renderer;
    lock_take(&renderer->lock);
    if (rendition->is_loaded && !rendition->holds)
        unload(renderer, rendition);
    lock_drop(&renderer->lock);
}

bool rendition_is_loaded(struct rendition *rendition)
{
    struct renderer *renderer = rendition->renderer;
    lock_take(&renderer->lock);
    bool is_loaded = rendition->is_loaded;
    lock_drop(&renderer->lock);
    return is_loaded;
}

static void fail_late(struct rendition *rendition)
{
    rendition->has_failed = true;
    rendition->renderer->must_replan = true;
    workers_wake_owner(rendition->renderer->workers);
}

/* As when a library that decodes or draws has been upgraded. The next round makes it anew. */
static bool disown(struct rendition *rendition, struct error *err)
{
    struct renderer *renderer = rendition->renderer;
    renderer->may_recall = false;
    index_condemn(renderer->index, "a file no longer gives the pixels that it lists");
    fail_late(rendition);
    return error_set(err, 0, "is not as the store remembered it; try again");
}

static bool render_again(struct rendition *rendition, struct error *err)
{
    struct product fresh = { 0 };
    bool ok = render(rendition, &rendition->recipe.order, 1, &fresh, err) &&
              (agrees(rendition, &fresh) || disown(rendition, err));
    if (ok)
        take_pixels(rendition, &fresh);
    else if (rendition_is_unchecked(rendition) && rendition->wanted && !rendition->has_failed)
        fail_late(rendition); /* The next round checks it, and reports what is wrong. */
    product_free(&fresh);
    return ok || error_set(err, 0, "%s: %s", rendition->recipe.file->path, err->message);
}

bool rendition_load(struct rendition *rendition, struct error *err)
{
    lock_take(&rendition->load_lock);
    work_abandon_when(is_stopping, rendition->renderer);
    bool ok = rendition_is_loaded(rendition) || render_again(rendition, err);
    work_abandon_when(NULL, NULL);
    lock_drop(&rendition->load_lock);
    return ok;
}
