#include "source/layers/compositor.h"

#include <stdlib.h>
#include <string.h>

#include "base/abandon.h"
#include "base/memory.h"
#include "source/layers/blend.h"

enum { MAX_PIXELS_SPENT = 1 << 30 };

/* Pixels for a part of the canvas. */
struct surface {
    struct image image;
    struct rect place;
};

struct drawing {
    const struct survey *survey;
    const struct layer *layers;
    const struct node *nodes;
    bool draws_all; /* Chosen or not, as the shape to which a chosen layer is clipped. */
    int64_t *pixels_spent;
    struct error *err;
};

static struct rgba *surface_at(const struct surface *surface, int x, int y)
{
    return (struct rgba *)image_at(&surface->image, x - surface->place.x, y - surface->place.y);
}

static bool spend(int64_t *total, struct rect part, struct error *err)
{
    *total += (int64_t)part.width * part.height;
    return *total <= MAX_PIXELS_SPENT ||
           error_set(err, 0, "its layers hold more than the limit of %d pixels over all frames",
                     MAX_PIXELS_SPENT);
}

static bool surface_create(const struct drawing *drawing, struct rect place,
                           struct surface *surface)
{
    surface->place = place;
    if (work_is_abandoned())
        return error_set(drawing->err, ECANCELED, "is no longer needed");
    return spend(drawing->pixels_spent, place, drawing->err) &&
           image_create_blank(&surface->image, (struct size){ place.width, place.height },
                              drawing->err);
}

static bool blame(const struct layer_tree *tree, int index, const char *words, struct error *err)
{
    char *path = layer_path(tree, index);
    error_fill(err, 0, 0, "layer \"%.200s\" %s", path, words);
    free(path);
    return false;
}

static bool blame_decoding(const struct drawing *drawing, int index)
{
    char *words = xformat("cannot be read: %s", drawing->err->message);
    blame(drawing->survey->tree, index, words, drawing->err);
    free(words);
    return false;
}

static bool is_wanted(const struct drawing *drawing, int index)
{
    return drawing->draws_all || drawing->nodes[index].is_chosen;
}

static struct rect part_of(const struct drawing *drawing, int index, struct rect within)
{
    const struct node *node = &drawing->nodes[index];
    return rect_intersect(drawing->draws_all ? node->covered : node->chosen, within);
}

static struct blending blending_of(const struct drawing *drawing, int index)
{
    const struct layer *layer = &drawing->layers[index];
    return (struct blending){ layer->mode, layer->opacity, layer->fill,
                              .keeps_alpha = layer->clipping == CLIP_TO_BELOW,
                              .rounds_as_aseprite = drawing->survey->tree->rounds_as_aseprite };
}

static bool apply_mask(const struct drawing *drawing, const struct layer_mask *mask,
                       struct rect part, uint8_t *shares)
{
    const struct layer_tree *tree = drawing->survey->tree;
    struct rect stored = rect_intersect(mask->raster.bounds, part);
    if (rect_is_empty(stored))
        stored = (struct rect){ 0 };
    uint8_t *values = xcalloc(stored.height + 1, stored.width + 1);
    bool ok = spend(drawing->pixels_spent, part, drawing->err) &&
              (rect_is_empty(stored) ||
               tree->decode_mask(tree->context, &mask->raster, stored, values, drawing->err));
    const uint8_t *next = values;
    for (int y = part.y; ok && y < part.y + part.height; y++)
        for (int x = part.x; x < part.x + part.width; x++, shares++) {
            int value =
                rect_contains(stored, (struct rect){ x, y, 1, 1 }) ? *next++ : mask->outside;
            *shares = blend_scale(*shares, 255 - blend_scale(255 - value, mask->density));
        }
    free(values);
    return ok;
}

/* How much of each pixel of the part the layer's masks let through, of `most`. NULL on failure. */
static uint8_t *shares_of(const struct drawing *drawing, int index, struct rect part, int most)
{
    const struct layer *layer = &drawing->layers[index];
    uint8_t *shares = xcalloc(part.height, part.width);
    memset(shares, most, (size_t)part.height * part.width);
    for (size_t i = 0; i < layer->mask_count; i++)
        if (!apply_mask(drawing, &layer->masks[i], part, shares)) {
            free(shares);
            blame_decoding(drawing, index);
            return NULL;
        }
    return shares;
}

static bool mask_surface(const struct drawing *drawing, int index, const struct surface *own)
{
    if (!drawing->layers[index].mask_count)
        return true;
    uint8_t *shares = shares_of(drawing, index, own->place, 255);
    if (!shares)
        return false;
    const uint8_t *share = shares;
    for (int y = 0; y < own->place.height; y++) {
        struct rgba *row = (struct rgba *)image_at(&own->image, 0, y);
        for (int x = 0; x < own->place.width; x++)
            row[x].alpha = blend_scale(row[x].alpha, *share++);
    }
    free(shares);
    return true;
}

static bool decode(const struct drawing *drawing, int index, const struct surface *own)
{
    const struct layer_tree *tree = drawing->survey->tree;
    const struct raster *pixels = &drawing->layers[index].pixels;
    struct rect part = rect_intersect(pixels->bounds, own->place);
    if (rect_is_empty(part))
        return true;
    struct image into = { part.width, part.height, own->image.stride,
                          (uint8_t *)surface_at(own, part.x, part.y) };
    return tree->decode_pixels(tree->context, pixels, part, &into, drawing->err) ||
           blame_decoding(drawing, index);
}

static bool draw_members(const struct drawing *drawing, int group, int end,
                         const struct surface *onto, struct rect within);

/* A layer or a group by itself, through its masks. The caller frees the image, even on failure. */
static bool draw_alone(const struct drawing *drawing, int index, struct rect part,
                       struct surface *own)
{
    return surface_create(drawing, part, own) &&
           (drawing->layers[index].is_group ? draw_members(drawing, index, NO_LAYER, own, part)
                                            : decode(drawing, index, own)) &&
           mask_surface(drawing, index, own);
}

static void put(const struct surface *own, const struct surface *onto, const struct blending *how)
{
    struct rect part = own->place;
    for (int y = part.y; y < part.y + part.height; y++)
        blend_row(surface_at(onto, part.x, y), surface_at(own, part.x, y), part.width, how);
}

static bool refuse_apart(const struct drawing *drawing, int index)
{
    return blame(drawing->survey->tree, index,
                 "blends with layers below it that are in another frame; set it or its group to "
                 "Normal, clip it to a layer, or merge it down",
                 drawing->err);
}

/* A game draws one frame plainly over another, so none may need to blend with what it lacks. */
static bool check_apart(const struct drawing *drawing, int index, const struct surface *own,
                        const struct surface *below, const struct blending *how)
{
    if (drawing->draws_all || (how->mode == MODE_NORMAL && !how->keeps_alpha))
        return true;
    struct rect missing = survey_missing_below(drawing->survey, index, own->place);
    for (int y = missing.y; y < missing.y + missing.height; y++)
        if (blend_sees_through(surface_at(below, missing.x, y), surface_at(own, missing.x, y),
                               missing.width, how))
            return refuse_apart(drawing, index);
    return true;
}

static bool put_in_frame(const struct drawing *drawing, int index, const struct surface *own,
                         const struct surface *onto, const struct blending *how)
{
    if (!check_apart(drawing, index, own, onto, how))
        return false;
    put(own, onto, how);
    return true;
}

/* The next wanted layer above `index` that is clipped to `base`. */
static int next_clipped(const struct drawing *drawing, int base, int index)
{
    do
        index = drawing->nodes[index].next;
    while (index != NO_LAYER && drawing->nodes[index].base == base && !is_wanted(drawing, index));
    return index != NO_LAYER && drawing->nodes[index].base == base ? index : NO_LAYER;
}

static void cut(const struct surface *own, const struct surface *shape, const struct blending *how)
{
    struct rect part = own->place;
    for (int y = part.y; y < part.y + part.height; y++)
        blend_cut_row(surface_at(shape, part.x, y), surface_at(own, part.x, y), part.width, how);
}

/* Draws the layers clipped to a base, short of `end`: on the base's own pixels, or within their
 * shape on `backdrop` if that is not NULL. */
static bool draw_clipped(const struct drawing *drawing, int base, int end,
                         const struct surface *shape, const struct surface *backdrop)
{
    bool ok = true;
    for (int i = base; ok && (i = next_clipped(drawing, base, i)) != NO_LAYER && i != end;) {
        struct rect part = part_of(drawing, i, shape->place);
        if (rect_is_empty(part))
            continue;
        struct surface own = { 0 };
        struct blending how = blending_of(drawing, i);
        how.keeps_alpha = !backdrop;
        ok = draw_alone(drawing, i, part, &own);
        if (ok && backdrop) {
            cut(&own, shape,
                &(struct blending){ MODE_NORMAL, drawing->layers[base].opacity, 255, false,
                                    false });
            ok = put_in_frame(drawing, i, &own, backdrop, &how);
        } else if (ok) {
            put(&own, shape, &how);
        }
        image_free(&own.image);
    }
    return ok;
}

/* A clipped layer in a frame without its base: what it adds to that, as plain pixels. */
static bool draw_cut(const struct drawing *drawing, int index, struct rect part,
                     const struct surface *onto)
{
    struct blending how = blending_of(drawing, index);
    if (how.mode >= MODE_BEHIND)
        return refuse_apart(drawing, index);
    struct drawing all = *drawing;
    all.draws_all = true;
    int base = drawing->nodes[index].base;
    struct surface own = { 0 }, shape = { 0 };
    bool ok = draw_alone(drawing, index, part, &own);
    if (base == NO_LAYER)
        ok = ok && surface_create(drawing, part, &shape) &&
             draw_members(&all, drawing->layers[index].group, index, &shape, part) &&
             check_apart(drawing, index, &own, &shape, &how);
    else
        ok = ok && draw_alone(&all, base, part, &shape) &&
             draw_clipped(&all, base, index, &shape, NULL);
    if (ok) {
        cut(&own, &shape, &how);
        how = base == NO_LAYER ? (struct blending){ .opacity = 255, .fill = 255 }
                               : blending_of(drawing, base);
        ok = put_in_frame(drawing, base == NO_LAYER ? index : base, &own, onto, &how);
    }
    image_free(&shape.image);
    image_free(&own.image);
    return ok;
}

/* Its members go straight on what is below, and its opacity and masks fade that change. */
static bool draw_through(const struct drawing *drawing, int index, struct rect part,
                         const struct surface *onto)
{
    const struct layer *group = &drawing->layers[index];
    int opacity = blend_scale(group->opacity, group->fill);
    if (opacity == 255 && !group->mask_count)
        return draw_members(drawing, index, NO_LAYER, onto, part);

    struct surface own = { 0 };
    bool ok = surface_create(drawing, part, &own);
    for (int y = part.y; ok && y < part.y + part.height; y++)
        memcpy(surface_at(&own, part.x, y), surface_at(onto, part.x, y),
               part.width * sizeof(struct rgba));
    ok = ok && draw_members(drawing, index, NO_LAYER, &own, part);
    uint8_t *shares = ok ? shares_of(drawing, index, part, opacity) : NULL;
    for (int y = 0; shares && y < part.height; y++)
        blend_fade_row(surface_at(onto, part.x, part.y + y), surface_at(&own, part.x, part.y + y),
                       shares + (size_t)y * part.width, part.width);
    ok = shares != NULL;
    free(shares);
    image_free(&own.image);
    return ok;
}

/* With the layers that are clipped to it. */
static bool draw_layer(const struct drawing *drawing, int index, struct rect part,
                       const struct surface *onto)
{
    const struct layer *layer = &drawing->layers[index];
    if (!drawing->draws_all && survey_is_cut(drawing->survey, index))
        return draw_cut(drawing, index, part, onto);
    if (layer->is_group && layer->passes_through && layer->clipping != CLIP_TO_BELOW &&
        next_clipped(drawing, index, index) == NO_LAYER)
        return draw_through(drawing, index, part, onto);

    struct surface own = { 0 };
    struct blending how = blending_of(drawing, index);
    bool is_apart = layer->blends_clipped_apart;
    bool ok = draw_alone(drawing, index, part, &own) &&
              (is_apart || draw_clipped(drawing, index, NO_LAYER, &own, NULL)) &&
              put_in_frame(drawing, index, &own, onto, &how) &&
              (!is_apart || draw_clipped(drawing, index, NO_LAYER, &own, onto));
    image_free(&own.image);
    return ok;
}

/* From the bottom up, short of `end`. */
static bool draw_members(const struct drawing *drawing, int group, int end,
                         const struct surface *onto, struct rect within)
{
    for (int i = drawing->nodes[group].first; i != end; i = drawing->nodes[i].next) {
        int base = drawing->nodes[i].base;
        struct rect part = part_of(drawing, i, within);
        if (!rect_is_empty(part) && (base == NO_LAYER || !is_wanted(drawing, base)) &&
            !draw_layer(drawing, i, part, onto))
            return false;
    }
    return true;
}

bool compositor_draw(struct compositor *compositor, const struct survey *survey, struct error *err)
{
    return compositor_draw_part(compositor, survey, survey->nodes[LAYER_NO_GROUP].chosen, err);
}

bool compositor_draw_part(struct compositor *compositor, const struct survey *survey,
                          struct rect part, struct error *err)
{
    struct size size = survey->tree->size;
    if (!compositor->canvas.pixels && !image_create_blank(&compositor->canvas, size, err))
        return false;
    struct surface canvas = { compositor->canvas, { 0, 0, size.width, size.height } };
    struct rect old = compositor->drawn;
    for (int y = old.y; y < old.y + old.height; y++)
        memset(surface_at(&canvas, old.x, y), 0, old.width * sizeof(struct rgba));

    part = rect_intersect(part, survey->nodes[LAYER_NO_GROUP].chosen);
    compositor->drawn = rect_is_empty(part) ? (struct rect){ 0 } : part;
    struct drawing drawing = { survey, survey->tree->layers,      survey->nodes,
                               false,  &compositor->pixels_spent, err };
    return draw_members(&drawing, LAYER_NO_GROUP, NO_LAYER, &canvas, compositor->drawn);
}

void compositor_free(struct compositor *compositor)
{
    image_free(&compositor->canvas);
}

bool compositor_accepts(const struct survey *survey, struct error *err)
{
    int64_t pixels = 0;
    for (int i = 0; i < (int)survey->tree->count; i++) {
        const struct layer *layer = &survey->tree->layers[i];
        if (survey->nodes[i].is_shown && layer->opacity && layer->obstacle)
            return blame(survey->tree, i, layer->obstacle, err);
        if (!layer->is_group && !spend(&pixels, survey->nodes[i].covered, err))
            return false;
    }
    return true;
}
