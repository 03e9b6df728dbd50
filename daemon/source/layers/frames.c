#include "source/layers/frames.h"

#include <stdlib.h>

#include "base/memory.h"
#include "image/colour.h"
#include "source/layers/split.h"

struct framer framer_new(struct product *products, const struct order *orders, size_t count,
                         struct bytes colour_profile)
{
    return (struct framer){ products,
                            orders,
                            count,
                            orders->keeps_colours ? (struct bytes){ 0 } : colour_profile,
                            digest_of(colour_profile.data, colour_profile.size),
                            .pixels_kept = xcalloc(count, sizeof(int64_t)) };
}

void framer_free(struct framer *framer)
{
    compositor_free(&framer->compositor);
    free(framer->pixels_kept);
}

/* A frame that is trimmed keeps only what its layers cover, however large the canvas is. */
static bool count_pixels(struct framer *framer, const struct survey *survey, const json_t *notes,
                         struct error *err)
{
    struct rect covered = survey->nodes[LAYER_NO_GROUP].chosen;
    for (size_t i = 0; i < framer->count; i++) {
        const struct order *order = &framer->orders[i];
        bool is_trimmed = order->trim && !json_object_get(notes, "slice");
        framer->pixels_kept[i] +=
            size_area(order_size(order, is_trimmed ? (struct size){ covered.width, covered.height }
                                                   : survey->tree->size));
        if (!frames_check_total(framer->pixels_kept[i], err))
            return false;
    }
    return true;
}

static bool draw(struct framer *framer, const struct survey *survey, struct error *err)
{
    struct compositor *compositor = &framer->compositor;
    if (!compositor_draw(compositor, survey, err))
        return false;
    if (framer->colour_profile.size && !rect_is_empty(compositor->drawn)) {
        struct image drawn = image_view(&compositor->canvas, compositor->drawn);
        colour_apply_profile(framer->colour_profile, &drawn);
    }
    return true;
}

bool framer_add(struct framer *framer, const struct survey *survey, const char *name, json_t *notes,
                struct error *err)
{
    if (!count_pixels(framer, survey, notes, err))
        return false;
    struct digest digest = survey_digest(survey);
    digest_mix(&digest, framer->profile_digest);
    digest_mix_text(&digest, name);
    char *text = notes ? json_dumps(notes, JSON_COMPACT) : NULL;
    digest_mix_text(&digest, text);
    free(text);
    if (products_repeat_moved_frame(framer->products, framer->orders, framer->count, digest))
        return true;

    if (!draw(framer, survey, err) ||
        !products_add_frame(framer->products, framer->orders, framer->count,
                            &framer->compositor.canvas, name, notes, err))
        return false;
    products_mark_frame(framer->products, framer->orders, framer->count, digest);
    return true;
}

static bool add_split(struct framer *framer, const struct survey *survey, struct error *err)
{
    struct split split;
    bool ok = split_layers(survey, framer->orders->layers, &split, err);
    for (size_t i = 0; ok && i < split.count; i++) {
        char *name = xformat("#%s", split.names[i]);
        survey_choose(survey, split.frames, (int)i);
        ok = framer_add(framer, survey, name, NULL, err);
        free(name);
    }
    split_free(&split);
    return ok;
}

bool products_add_layers(struct product *products, const struct order *orders, size_t count,
                         const struct layer_tree *tree, struct error *err)
{
    struct survey survey = survey_of(tree);
    struct framer framer = framer_new(products, orders, count, tree->colour_profile);
    survey_choose(&survey, NULL, NO_FRAME);
    bool ok = compositor_accepts(&survey, err);
    if (orders->layers == LAYERS_FLAT)
        ok = ok && draw(&framer, &survey, err) &&
             products_take_picture(products, orders, count, &framer.compositor.canvas, err);
    else
        ok = ok && add_split(&framer, &survey, err);
    framer_free(&framer);
    survey_free(&survey);
    return ok;
}

bool layer_tree_flatten(const struct layer_tree *tree, struct image *picture, struct error *err)
{
    struct survey survey = survey_of(tree);
    struct compositor compositor = { 0 };
    survey_choose(&survey, NULL, NO_FRAME);
    bool ok = compositor_accepts(&survey, err) && compositor_draw(&compositor, &survey, err);
    if (ok)
        *picture = compositor.canvas;
    else
        compositor_free(&compositor);
    survey_free(&survey);
    return ok;
}
