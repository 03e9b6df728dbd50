#include "source/layers/frames.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "image/colour.h"
#include "source/bands.h"
#include "source/layers/split.h"

/* A smaller frame is drawn again about as fast as its rows are compared. */
enum { LEAST_BANDED_PIXELS = 256 * 256 };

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
static bool count_pixels(struct framer *framer, const struct survey *survey, const char *name,
                         const json_t *notes, struct error *err)
{
    struct rect covered = survey->nodes[LAYER_NO_GROUP].chosen;
    for (size_t i = 0; i < framer->count; i++) {
        const struct order *order = &framer->orders[i];
        bool is_trimmed = order->trim && !order_slices(order, name, notes);
        framer->pixels_kept[i] +=
            size_area(order_size(order, is_trimmed ? (struct size){ covered.width, covered.height }
                                                   : survey->tree->size));
        if (!frames_check_total(framer->pixels_kept[i], err))
            return false;
    }
    return true;
}

static bool draw_part(struct framer *framer, const struct survey *survey, struct rect part,
                      struct error *err)
{
    struct compositor *compositor = &framer->compositor;
    if (!compositor_draw_part(compositor, survey, part, err))
        return false;
    struct colour_space space = { .profile = framer->colour_profile,
                                  .samples = survey->tree->is_grey ? SAMPLES_GREY : SAMPLES_RGBA };
    if (!rect_is_empty(compositor->drawn) && colour_judge(&space) == COLOUR_OTHER) {
        struct image drawn = image_view(&compositor->canvas, compositor->drawn);
        colour_convert(&space, NULL, &drawn);
    }
    return true;
}

static bool draw(struct framer *framer, const struct survey *survey, struct error *err)
{
    return draw_part(framer, survey, survey->nodes[LAYER_NO_GROUP].chosen, err);
}

static bool add_whole(struct framer *framer, const struct survey *survey, const char *name,
                      json_t *notes, struct error *err)
{
    return draw(framer, survey, err) &&
           products_add_sparse_frame(framer->products, framer->orders, framer->count,
                                     &framer->compositor.canvas, framer->compositor.drawn, name,
                                     notes, err);
}

struct banded_frame {
    struct framer *framer;
    const struct survey *survey;
};

static void mix_rows(struct digest *digest, const struct layer_tree *tree,
                     const struct raster *raster, struct strip rows)
{
    struct rect part =
        rect_intersect(raster->bounds, (struct rect){ 0, rows.y, tree->size.width, rows.height });
    if (!rect_is_empty(part))
        digest_mix(digest, tree->digest_rows(tree->context, raster, part.y - raster->bounds.y,
                                             part.height));
}

static struct digest digest_rows(void *context, struct strip rows)
{
    const struct survey *survey = ((struct banded_frame *)context)->survey;
    struct digest digest = { 0 };
    for (size_t i = 0; i < survey->tree->count; i++) {
        const struct layer *layer = &survey->tree->layers[i];
        if (!survey->nodes[i].is_chosen)
            continue;
        mix_rows(&digest, survey->tree, &layer->pixels, rows);
        for (size_t k = 0; k < layer->mask_count; k++)
            mix_rows(&digest, survey->tree, &layer->masks[k].raster, rows);
    }
    return digest;
}

static bool draw_rows(void *context, int y, const struct image *rows, struct error *err)
{
    struct banded_frame *frame = context;
    if (!draw_part(frame->framer, frame->survey, (struct rect){ 0, y, rows->width, rows->height },
                   err))
        return false;
    for (int i = 0; i < rows->height; i++)
        memcpy(image_at(rows, 0, i), image_at(&frame->framer->compositor.canvas, 0, y + i),
               (size_t)rows->width * 4);
    return true;
}

static bool add_banded(struct framer *framer, const struct survey *survey, const char *name,
                       struct error *err)
{
    struct banded_picture picture = { .size = survey->tree->size,
                                      .digest = survey_digest(survey, false),
                                      .digest_rows = digest_rows,
                                      .draw_rows = draw_rows,
                                      .context = &(struct banded_frame){ framer, survey } };
    digest_mix(&picture.digest, framer->profile_digest);
    struct bands *bands = bands_of(&picture, NULL);
    bool is_added;
    bool ok = products_redraw_frame(framer->products, framer->orders, framer->count, &picture,
                                    bands, name, &is_added, err) &&
              (is_added || add_whole(framer, survey, name, NULL, err));
    if (ok)
        products_mark_bands(framer->products, framer->orders, framer->count, bands);
    release(bands);
    return ok;
}

bool framer_add(struct framer *framer, const struct survey *survey, const char *name, json_t *notes,
                struct error *err)
{
    if (!count_pixels(framer, survey, name, notes, err))
        return false;
    struct digest digest = survey_digest(survey, true);
    digest_mix(&digest, framer->profile_digest);
    digest_mix_text(&digest, name);
    char *text = notes ? json_dumps(notes, JSON_COMPACT) : NULL;
    digest_mix_text(&digest, text);
    free(text);
    if (products_repeat_moved_frame(framer->products, framer->orders, framer->count, digest))
        return true;

    struct rect covered = survey->nodes[LAYER_NO_GROUP].chosen;
    bool is_banded = survey->tree->digest_rows && !notes &&
                     (int64_t)covered.width * covered.height >= LEAST_BANDED_PIXELS;
    if (!(is_banded ? add_banded(framer, survey, name, err)
                    : add_whole(framer, survey, name, notes, err)))
        return false;
    products_mark_part(framer->products, framer->orders, framer->count, digest);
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
