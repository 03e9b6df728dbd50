/* Builds and frees a tree of layers. */
#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "project/names.h"
#include "source/layers/layers.h"

struct layer *layer_tree_add(struct layer_tree *tree, int group, const char *name,
                             struct error *err)
{
    assert(group == LAYER_NO_GROUP || (size_t)group < tree->count);
    int depth = 0;
    for (int above = group; above != LAYER_NO_GROUP; above = tree->layers[above].group)
        depth++;
    if (depth > LAYERS_MAX_DEPTH) {
        error_fill(err, 0, 0, "its groups are nested deeper than the limit of %d",
                   LAYERS_MAX_DEPTH);
        return NULL;
    }
    if (tree->count == LAYERS_MAX_COUNT) {
        error_fill(err, 0, 0, "has more than the limit of %d layers", LAYERS_MAX_COUNT);
        return NULL;
    }
    struct layer layer = { .name = name_printable(name),
                           .group = group,
                           .is_visible = true,
                           .opacity = 255,
                           .fill = 255 };
    ARRAY_PUSH(tree->layers, tree->count, layer);
    return &tree->layers[tree->count - 1];
}

void layer_add_mask(struct layer *layer, struct layer_mask mask)
{
    ARRAY_PUSH(layer->masks, layer->mask_count, mask);
}

void layer_refuse(struct layer *layer, const char *format, ...)
{
    if (layer->obstacle)
        return;
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    layer->obstacle = xstrdup(reason);
}

char *layer_path(const struct layer_tree *tree, int index)
{
    const struct layer *layer = &tree->layers[index];
    if (layer->group == LAYER_NO_GROUP)
        return xstrdup(layer->name);
    char *group = layer_path(tree, layer->group), *path = xformat("%s/%s", group, layer->name);
    free(group);
    return path;
}

void layer_tree_free(struct layer_tree *tree)
{
    for (size_t i = 0; i < tree->count; i++) {
        free(tree->layers[i].name);
        free(tree->layers[i].masks);
        free(tree->layers[i].obstacle);
    }
    free(tree->layers);
    *tree = (struct layer_tree){ 0 };
}

static bool shows(const struct layer_tree *tree, int index)
{
    while (index != LAYER_NO_GROUP && tree->layers[index].is_visible)
        index = tree->layers[index].group;
    return index == LAYER_NO_GROUP;
}

void layer_tree_refuse_blending(struct layer_tree *tree, enum layering layering, const char *remedy)
{
    if (layering == LAYERS_ALL)
        return;
    bool is_drawn_on = false;
    for (size_t i = 0; i < tree->count; i++) {
        struct layer *layer = &tree->layers[i];
        is_drawn_on &= layer->group != LAYER_NO_GROUP || layer->clipping == CLIP_TO_BASE;
        if (layer->is_group || rect_is_empty(layer->pixels.bounds) || !shows(tree, (int)i))
            continue;
        if (is_drawn_on)
            layer_refuse(layer,
                         "is blended in a colour space that atlasd does not blend in; %s, or "
                         "merge it down",
                         remedy);
        is_drawn_on = true;
    }
}
