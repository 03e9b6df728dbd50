#include "render/rendition.h"

#include <stdlib.h>
#include <string.h>

#include "base/abandon.h"
#include "render/make.h"
#include "render/meshes.h"
#include "render/pixels.h"

struct decoding {
    struct lock lock;
    struct rendition **members; /* Emptied by finishing, which also breaks the cycle. */
    size_t count;
};

void renderer_init(struct renderer *renderer, struct workers *workers, struct index *index)
{
    *renderer = (struct renderer){ .workers = workers, .index = index };
    lock_init(&renderer->lock, RANK_RENDERER);
    allowance_init(&renderer->allowance, workers);
}

void renderer_clear(struct renderer *renderer)
{
    allowance_clear(&renderer->allowance);
    lock_destroy(&renderer->lock);
}

void renderer_set_budget(struct renderer *renderer, int64_t budget, bool keeps_idle)
{
    renderer->allowance.total = budget;
    renderer->keeps_idle = keeps_idle;
}

static void rendition_clear(void *block)
{
    struct rendition *rendition = block;
    pixels_forget(rendition);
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
    rendition->recipe.order.pixels_only = recipe->making == MAKE_ON_DEMAND;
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
    const struct facts *facts = &rendition->recipe.file->row.facts;
    if (rendition->decoding && (facts->kind->yield != YIELDS_PICTURE || facts_are_banded(facts) ||
                                rendition->recipe.order.layers))
        rendition->earlier = rendition_hold(earlier);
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
    bool ok = recipe_make(recipe, orders, count, products, err);
    for (size_t i = 0; !ok && i < count; i++)
        product_free(&products[i]);
    return ok;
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

/* The parts may have come from the index, which is only a cache, so they are not taken on trust.
 * `wanted` says which to compare, or is NULL for all. */
static bool agrees(const struct rendition *rendition, const struct product *fresh,
                   const bool *wanted)
{
    if (fresh->count != rendition->product.count)
        return false;
    for (size_t i = 0; i < fresh->count; i++) {
        const struct part *known = &rendition->product.parts[i];
        if (wanted && !wanted[i] && !part_weight(&fresh->parts[i]))
            continue;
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
    if (rendition->recipe.making == MAKE_AT_ONCE) {
        rendition->product = (struct product){ .parts = fresh->parts, .count = fresh->count };
        pixels_count(rendition);
        return;
    }
    if (agrees(rendition, fresh, NULL))
        pixels_take(rendition, fresh);
    product_free(fresh);
}

/* A rendition while its product is first made. */
struct attempt {
    struct rendition *rendition;
    struct product earlier; /* On loan, if it has parts. */
    size_t sifted;          /* Of the product's parts. */
    int64_t admitted;
};

/* Of a frame for which there is no room, only the record is kept. */
static bool sift_frames(struct product *product)
{
    struct attempt *attempt = product->context;
    for (; attempt->sifted < product->count; attempt->sifted++) {
        struct part *part = &product->parts[attempt->sifted];
        int64_t weight = part_weight(part);
        if (pixels_admit(attempt->rendition->renderer, weight))
            attempt->admitted += weight;
        else if (meshes_add(&attempt->rendition->recipe,
                            &(struct product){ .parts = part, .count = 1 }, &(struct error){ 0 }))
            part_unload(part);
    }
    return true;
}

static struct product empty_product(struct attempt *attempt)
{
    attempt->sifted = 0;
    return (struct product){ .earlier = attempt->earlier.parts ? &attempt->earlier : NULL,
                             .wants_frame = sift_frames,
                             .context = attempt };
}

static void fail(struct rendition *rendition, const struct error *err)
{
    rendition->failure = memcpy(xcalloc(1, sizeof *err), err, sizeof *err);
    rendition->was_abandoned = work_is_abandoned();
    rendition->has_failed = true;
}

/* From one decoding, for which it reserves so many bytes. */
static void make_together(struct attempt *attempts, size_t count, int64_t bytes)
{
    struct renderer *renderer = attempts->rendition->renderer;
    struct order *orders = xcalloc(count, sizeof *orders);
    struct product *products = xcalloc(count, sizeof *products);
    for (size_t i = 0; i < count; i++) {
        struct rendition *rendition = attempts[i].rendition;
        if (rendition->earlier)
            pixels_lend(rendition->earlier, &attempts[i].earlier);
        orders[i] = rendition->recipe.order;
        products[i] = empty_product(&attempts[i]);
    }
    allowance_reserve(&renderer->allowance, bytes);
    renderer_make_room(renderer, bytes);

    struct error err;
    bool ok = render(attempts->rendition, orders, count, products, &err);
    for (size_t i = 0; i < count; i++) {
        struct rendition *rendition = attempts[i].rendition;
        if (!ok)
            products[i] = empty_product(&attempts[i]);
        /* One profile's order may be past a limit, which must not fail the others. */
        bool is_made =
            (ok || (count > 1 && render(rendition, &orders[i], 1, &products[i], &err))) &&
            meshes_add(&rendition->recipe, &products[i], &err);
        if (!is_made)
            fail(rendition, &err);
    }

    allowance_release(&renderer->allowance);
    for (size_t i = 0; i < count; i++) {
        struct rendition *rendition = attempts[i].rendition;
        if (attempts[i].earlier.parts)
            pixels_end_loan(rendition->earlier, &attempts[i].earlier);
        pixels_give_back(renderer, attempts[i].admitted);
        if (rendition->failure)
            product_free(&products[i]);
        else
            take_product(rendition, &products[i]);
    }
    free(products);
    free(orders);
}

/* With many profiles, a large source is decoded several times, for some of them at a time. */
static void make_in_batches(struct attempt *attempts, size_t count)
{
    const struct rendition *any = attempts->rendition;
    int64_t source = recipe_source_bytes(&any->recipe);
    int64_t most = MAX(any->renderer->allowance.total / 4, 3 * source);
    for (size_t first = 0, end = 0; first < count; first = end) {
        int64_t bytes = source;
        for (; end < count; end++) {
            int64_t more = recipe_order_bytes(&attempts[end].rendition->recipe);
            if (end > first && bytes + more > most)
                break;
            bytes += more;
        }
        make_together(attempts + first, end - first, bytes);
    }
}

static void finish_together(const struct decoding *decoding)
{
    struct attempt *attempts = xcalloc(decoding->count, sizeof *attempts);
    size_t count = 0;
    for (size_t i = 0; i < decoding->count; i++)
        if (!recall(decoding->members[i]))
            attempts[count++].rendition = decoding->members[i];
    if (count)
        make_in_batches(attempts, count);
    for (size_t i = 0; i < decoding->count; i++)
        if (decoding->members[i]->earlier)
            rendition_drop(decoding->members[i]->earlier);
    free(attempts);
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

struct selection {
    bool *wanted;
    size_t count;
};

static bool is_selected(struct product *product)
{
    const struct selection *selection = product->context;
    return product->count < selection->count && selection->wanted[product->count];
}

static bool render_again(struct rendition *rendition, struct error *err)
{
    struct selection selection = { pixels_wanted(rendition), rendition->product.count };
    struct product fresh = { .wants_frame = is_selected, .context = &selection };
    bool ok = render(rendition, &rendition->recipe.order, 1, &fresh, err) &&
              (agrees(rendition, &fresh, selection.wanted) || disown(rendition, err));
    int64_t weight = product_weight(&fresh);
    if (ok)
        pixels_take(rendition, &fresh);
    else if (rendition_is_unchecked(rendition) && rendition->wanted && !rendition->has_failed)
        fail_late(rendition); /* The next round checks it, and reports what is wrong. */
    product_free(&fresh);
    free(selection.wanted);
    renderer_make_room(rendition->renderer, weight);
    return ok || error_set(err, 0, "%s: %s", rendition->recipe.file->path, err->message);
}

static bool load(struct use use, struct error *err)
{
    struct rendition *rendition = use.rendition;
    lock_take(&rendition->load_lock);
    work_abandon_when(is_stopping, rendition->renderer);
    bool ok = use_is_loaded(use) || render_again(rendition, err);
    work_abandon_when(NULL, NULL);
    lock_drop(&rendition->load_lock);
    return ok;
}

bool renditions_pin(const struct use *uses, size_t count, struct error *err)
{
    pixels_pin(uses, count);
    for (size_t i = 0; i < count; i++)
        if (!use_is_loaded(uses[i]) && !load(uses[i], err))
            return false;
    return true;
}
