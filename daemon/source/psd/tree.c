#include "source/psd/tree.h"

#include <stdlib.h>

#include "base/memory.h"
#include "source/psd/rasters.h"

static const struct {
    const char *key;
    enum blend_mode mode;
} modes[] = {
    { "norm", MODE_NORMAL },
    { "pass", MODE_NORMAL },
    { "dark", MODE_DARKEN },
    { "mul ", MODE_MULTIPLY },
    { "idiv", MODE_BURN },
    { "lbrn", MODE_LINEAR_BURN },
    { "dkCl", MODE_DARKER_COLOUR },
    { "lite", MODE_LIGHTEN },
    { "scrn", MODE_SCREEN },
    { "div ", MODE_DODGE },
    { "lddg", MODE_ADD },
    { "lgCl", MODE_LIGHTER_COLOUR },
    { "over", MODE_OVERLAY },
    { "sLit", MODE_SOFT_LIGHT_PHOTOSHOP },
    { "hLit", MODE_HARD_LIGHT },
    { "vLit", MODE_VIVID_LIGHT_PHOTOSHOP },
    { "lLit", MODE_LINEAR_LIGHT },
    { "pLit", MODE_PIN_LIGHT },
    { "hMix", MODE_HARD_MIX_PHOTOSHOP },
    { "diff", MODE_DIFFERENCE },
    { "smud", MODE_EXCLUSION },
    { "fsub", MODE_SUBTRACT },
    { "fdiv", MODE_DIVIDE },
    { "hue ", MODE_HUE },
    { "sat ", MODE_SATURATION },
    { "colr", MODE_COLOUR },
    { "lum ", MODE_LUMINOSITY },
};

static void set_mode(struct layer *layer, const char *key)
{
    layer->passes_through = layer->is_group && psd_key_is_among(key, "pass");
    for (size_t i = 0; i < ARRAY_LEN(modes); i++) {
        if (psd_key_is_among(key, modes[i].key)) {
            layer->mode = modes[i].mode;
            return;
        }
    }
    layer_refuse(layer, "has %s; give it another blend mode, or merge it",
                 psd_key_is_among(key, "diss") ? "the mode Dissolve" : "an unknown mode");
}

/* A shape's stored pixels are already cut to its vector mask. */
static bool needs_vector_mask(const struct psd_record *record)
{
    return record->vector_mask.is_enabled && !record->is_generated;
}

/* For layer_refuse, or NULL. */
static const char *obstacle_in(const struct psd_record *record)
{
    const struct psd_mask *painted = &record->painted_mask, *vector = &record->vector_mask;
    if (record->is_adjustment)
        return "is an adjustment layer; merge it with what it adjusts";
    if (record->has_effects)
        return "has layer effects; rasterize its style";
    if (record->is_artboard)
        return "is an artboard; ungroup the artboard";
    if (record->is_generated && rect_is_empty(record->bounds))
        return "is a fill, shape or smart object that was saved with no pixels; rasterize it";
    if (record->has_blend_if)
        return "uses Blend If; merge it with what lies below";
    if (record->has_knockout)
        return "uses Knockout; merge it with what lies below";
    if (record->leaves_channels_out)
        return "blends only some channels; merge it with what lies below";
    if ((painted->is_enabled && painted->is_feathered) ||
        (vector->is_enabled && vector->is_feathered))
        return "has a feathered mask; apply the mask";
    if (painted->is_enabled && painted->is_inverted)
        return "has a mask that is inverted when blending; apply the mask";
    if (needs_vector_mask(record) ? !record->has_vector_pixels
                                  : vector->is_enabled && vector->density < UINT8_MAX)
        return "has a vector mask that was saved with no pixels; rasterize the mask";
    if (needs_vector_mask(record) && record->has_two_masks &&
        (!painted->is_enabled || MIN(painted->density, vector->density) < UINT8_MAX))
        return "has a vector mask and a layer mask, not both in full effect; rasterize the first";
    return NULL;
}

static void check_mixing(const struct psd *file, struct layer *layer)
{
    bool is_mixed = layer->group != LAYER_NO_GROUP || layer->clipping != CLIP_NONE;
    bool is_plain =
        layer->mode == MODE_NORMAL && layer->opacity == UINT8_MAX && layer->fill == UINT8_MAX;
    if (is_mixed && !is_plain && !psd_is_mixed_as_stored(file))
        layer_refuse(layer, "is blended in CMYK, Lab or 32 bits; merge it, or convert the file "
                            "to RGB of 8 or 16 bits");
}

static void add_mask(struct layer_tree *tree, struct layer *layer, const struct psd_mask *mask,
                     struct bytes channel)
{
    if (channel.size)
        layer_add_mask(layer, (struct layer_mask){ psd_raster_of_mask(tree, mask->bounds, channel),
                                                   mask->outside, mask->density });
}

static void describe(const struct psd *file, const struct psd_record *record,
                     const struct psd_channels *channels, struct layer_tree *tree,
                     struct layer *layer)
{
    free(layer->name);
    layer->name = psd_record_name(record);
    layer->is_visible = record->is_visible;
    layer->opacity = record->opacity;
    layer->fill = record->fill;
    layer->clipping = record->is_clipped ? CLIP_TO_BASE : CLIP_NONE;
    layer->blends_clipped_apart = record->blends_clipped_apart;
    const char *obstacle = obstacle_in(record);
    if (obstacle)
        layer_refuse(layer, "%s, or hide it", obstacle);
    set_mode(layer, record->mode);
    check_mixing(file, layer);

    if (!layer->is_group)
        layer->pixels = psd_raster_of_pixels(tree, record->bounds, channels);
    if (needs_vector_mask(record))
        add_mask(tree, layer, &record->vector_mask, channels->vector_mask);
    else if (record->painted_mask.is_enabled)
        add_mask(tree, layer, &record->painted_mask, channels->painted_mask);
}

/* Photoshop has rules of its own for a pass-through group that is part of a clipping mask or has
 * less than full fill. They show only where a member has a blend mode. */
static void check_passing_groups(const struct layer_tree *tree)
{
    struct finding {
        bool has_mode;    /* Among the members that pass through it. */
        bool awaits_base; /* Of its members, going down. */
    } *all = xcalloc(tree->count + 1, sizeof *all), *findings = all + 1;
    for (size_t i = tree->count; i-- > 0;) {
        struct layer *layer = &tree->layers[i];
        struct finding *group = &findings[layer->group];
        bool is_clipped = layer->clipping != CLIP_NONE;
        bool lets_mode_out = layer->passes_through && findings[i].has_mode;
        if (lets_mode_out && (is_clipped || group->awaits_base))
            layer_refuse(layer, "passes blend modes through, and is part of a clipping mask; set "
                                "its mode to Normal, or merge it");
        if (lets_mode_out && layer->fill < UINT8_MAX)
            layer_refuse(layer, "passes blend modes through at less than full fill; lower its "
                                "opacity instead, or merge it");
        group->awaits_base = is_clipped && (layer->is_visible || group->awaits_base);
        group->has_mode |=
            layer->is_visible && !is_clipped && (lets_mode_out || layer->mode != MODE_NORMAL);
    }
    free(all);
}

static bool unpaired(struct error *err)
{
    return error_set(err, 0, "the PSD's list of layers is damaged: a group has only one end");
}

static bool add_layers(const struct psd *file, const struct psd_record *records,
                       struct psd_cursor *in, struct layer_tree *tree, struct error *err)
{
    int group = LAYER_NO_GROUP;
    for (const struct psd_record *record = records; record < records + file->layer_count;
         record++) {
        struct psd_channels channels = psd_take_channels(file, record, in);
        if (in->is_short)
            return error_set(err, 0, "the PSD's layers are cut off");
        if (record->role == PSD_GROUP && group == LAYER_NO_GROUP)
            return unpaired(err);
        struct layer *layer =
            record->role == PSD_GROUP ? &tree->layers[group] : layer_tree_add(tree, group, "", err);
        if (!layer)
            return false;
        if (record->role == PSD_DIVIDER) {
            layer->is_group = true;
            group = (int)tree->count - 1;
        } else {
            describe(file, record, &channels, tree, layer);
            group = layer->group;
        }
    }
    check_passing_groups(tree);
    return group == LAYER_NO_GROUP || unpaired(err);
}

/* A file that has only a Background lists no layers. */
static bool add_background(struct layer_tree *tree, struct error *err)
{
    struct layer *layer = layer_tree_add(tree, LAYER_NO_GROUP, "Background", err);
    if (layer)
        layer->pixels = psd_raster_of_flattened(tree);
    return layer;
}

bool psd_tree_read(const struct psd *file, bool converts, struct layer_tree *tree,
                   struct error *err)
{
    psd_rasters_start(tree, file, converts);
    if (!file->layer_count)
        return add_background(tree, err);
    struct psd_cursor in = { .rest = file->layers };
    struct psd_record *records = xcalloc(file->layer_count, sizeof *records);
    bool ok = true;
    for (int i = 0; ok && i < file->layer_count; i++)
        ok = psd_read_record(file, &in, &records[i], err);
    ok = ok && add_layers(file, records, &in, tree, err);
    free(records);
    return ok;
}

void psd_tree_free(struct layer_tree *tree)
{
    psd_rasters_free(tree);
    layer_tree_free(tree);
}
