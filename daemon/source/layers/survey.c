#include "source/layers/survey.h"

#include <stdlib.h>

#include "base/memory.h"
#include "source/layers/blend.h"

static void mix_raster(struct digest *digest, const struct raster *raster, bool with_pixels)
{
    digest_mix(digest, digest_of(&raster->bounds, sizeof raster->bounds));
    if (with_pixels)
        digest_mix(digest, raster->digest);
}

static struct digest digest_of_layer(const struct layer *layer, bool with_pixels)
{
    const int settings[] = { layer->is_group,
                             layer->passes_through,
                             layer->opacity,
                             layer->fill,
                             (int)layer->mode,
                             (int)layer->clipping,
                             layer->blends_clipped_apart };
    struct digest digest = digest_of(settings, sizeof settings);
    mix_raster(&digest, &layer->pixels, with_pixels);
    for (size_t i = 0; i < layer->mask_count; i++) {
        mix_raster(&digest, &layer->masks[i].raster, with_pixels);
        digest_mix_number(&digest, layer->masks[i].outside << 8 | layer->masks[i].density);
    }
    return digest;
}

static void link_layers(const struct layer_tree *tree, struct node *nodes)
{
    struct so_far {
        int last, base;
    } *all = xcalloc(tree->count + 1, sizeof *all), *groups = all + 1;
    for (int i = LAYER_NO_GROUP; i < (int)tree->count; i++) {
        nodes[i] = (struct node){ NO_LAYER, NO_LAYER, NO_LAYER, .is_shown = true };
        groups[i] = (struct so_far){ NO_LAYER, NO_LAYER };
    }
    for (int i = 0; i < (int)tree->count; i++) {
        const struct layer *layer = &tree->layers[i];
        struct so_far *group = &groups[layer->group];
        struct node *node = &nodes[i];
        if (layer->clipping == CLIP_TO_BASE)
            node->base = group->base;
        else
            group->base = i;
        node->is_shown = layer->is_visible && nodes[layer->group].is_shown &&
                         (node->base == NO_LAYER || nodes[node->base].is_shown);
        if (!node->is_shown)
            continue;
        *(group->last == NO_LAYER ? &nodes[layer->group].first : &nodes[group->last].next) = i;
        group->last = i;
    }
    free(all);
}

/* `members` is what those cover, for a group. */
static struct rect covered_by(const struct layer *layer, struct rect members, struct rect canvas)
{
    if (mode_is_unbounded(layer->mode))
        return canvas;
    struct rect covered = rect_intersect(layer->is_group ? members : layer->pixels.bounds, canvas);
    for (size_t i = 0; i < layer->mask_count && !rect_is_empty(covered); i++)
        if (layer->masks[i].outside == 0 && layer->masks[i].density == 255)
            covered = rect_intersect(covered, layer->masks[i].raster.bounds);
    return rect_is_empty(covered) || !layer->opacity ? (struct rect){ 0 } : covered;
}

struct survey survey_of(const struct layer_tree *tree)
{
    struct node *nodes = (struct node *)xcalloc(tree->count + 1, sizeof *nodes) + 1;
    link_layers(tree, nodes);
    struct rect canvas = { 0, 0, tree->size.width, tree->size.height };
    for (int i = (int)tree->count; i-- > 0;) {
        const struct layer *layer = &tree->layers[i];
        struct node *node = &nodes[i], *group = &nodes[layer->group];
        if (!node->is_shown)
            continue;
        node->covered = covered_by(layer, node->covered, canvas);
        group->covered = rect_around(group->covered, node->covered);
        digest_mix(&node->digest, digest_of_layer(layer, true));
        digest_mix(&group->digest, node->digest);
    }
    return (struct survey){ tree, nodes };
}

void survey_free(struct survey *survey)
{
    free(survey->nodes - 1);
}

void survey_choose(const struct survey *survey, const int *frames, int frame)
{
    struct node *nodes = survey->nodes;
    for (int i = LAYER_NO_GROUP; i < (int)survey->tree->count; i++) {
        nodes[i].is_chosen = false;
        nodes[i].chosen = (struct rect){ 0 };
    }
    for (int i = (int)survey->tree->count; i-- > 0;) {
        const struct layer *layer = &survey->tree->layers[i];
        struct node *node = &nodes[i], *group = &nodes[layer->group];
        node->is_chosen |= node->is_shown && (!frames || frames[i] == frame);
        if (!node->is_chosen)
            continue;
        bool is_whole = !layer->is_group || mode_is_unbounded(layer->mode);
        node->chosen = is_whole ? node->covered : rect_intersect(node->chosen, node->covered);
        group->is_chosen = true;
        group->chosen = rect_around(group->chosen, node->chosen);
    }
}

/* The lowest of the layers that give a clipped one its shape, or NO_LAYER. */
static int lowest_of_shape(const struct survey *survey, int index)
{
    const struct layer *layer = &survey->tree->layers[index];
    return layer->clipping == CLIP_TO_BELOW ? survey->nodes[layer->group].first
                                            : survey->nodes[index].base;
}

bool survey_is_cut(const struct survey *survey, int index)
{
    int lowest = lowest_of_shape(survey, index);
    return lowest != NO_LAYER && !survey->nodes[lowest].is_chosen;
}

struct rect survey_missing_below(const struct survey *survey, int index, struct rect part)
{
    const struct node *nodes = survey->nodes;
    struct rect missing = { 0 };
    /* What gives a layer its shape is drawn with it, and so is not missing. */
    if (survey_is_cut(survey, index) && nodes[index].base != NO_LAYER) {
        index = nodes[index].base;
    } else if (survey_is_cut(survey, index)) {
        index = survey->tree->layers[index].group;
        if (index == LAYER_NO_GROUP || !survey->tree->layers[index].passes_through)
            return missing;
    }
    do {
        int group = survey->tree->layers[index].group;
        for (int i = nodes[group].first; i != index; i = nodes[i].next)
            if (!nodes[i].is_chosen)
                missing = rect_around(missing, rect_intersect(nodes[i].covered, part));
        index = group;
    } while (index != LAYER_NO_GROUP && survey->tree->layers[index].passes_through);
    return missing;
}

static struct digest digest_of_chosen(const struct survey *survey, int group, bool with_pixels)
{
    const struct node *nodes = survey->nodes;
    struct digest digest = { 0 };
    for (int i = nodes[group].first; i != NO_LAYER; i = nodes[i].next) {
        const struct layer *layer = &survey->tree->layers[i];
        if (!nodes[i].is_chosen)
            continue;
        digest_mix(&digest, digest_of_layer(layer, with_pixels));
        digest_mix(&digest, digest_of_chosen(survey, i, with_pixels));
        if (survey_is_cut(survey, i))
            for (int below = lowest_of_shape(survey, i); below != i; below = nodes[below].next)
                digest_mix(&digest, nodes[below].digest);
        /* It decides whether the layer can be drawn at all. */
        if (layer->mode != MODE_NORMAL || layer->clipping != CLIP_NONE) {
            struct rect missing = survey_missing_below(survey, i, nodes[i].chosen);
            digest_mix(&digest, digest_of(&missing, sizeof missing));
        }
    }
    return digest;
}

struct digest survey_digest(const struct survey *survey, bool with_pixels)
{
    const struct layer_tree *tree = survey->tree;
    struct digest digest = digest_of_chosen(survey, LAYER_NO_GROUP, with_pixels);
    digest_mix(&digest, tree->digest);
    digest_mix(&digest, digest_of(&tree->size, sizeof tree->size));
    return digest;
}
