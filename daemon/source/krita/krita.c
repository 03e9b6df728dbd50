/* Krita's files as a kind of source, and their maindoc.xml as a tree of layers. */
#include <stdlib.h>
#include <string.h>

#include "source/krita/devices.h"
#include "source/krita/modes.h"

struct reader {
    struct archive *archive;
    struct layer_tree tree;
    struct devices devices;
    char *folder; /* The image's, with its slash. */
    const struct archive_entry *profile;
    bool shares_profile; /* The layers are blended as they are stored, and then converted. */
    struct error *err;
};

struct kind_of_node {
    const char *type, *obstacle;
};

static const struct kind_of_node undrawn[] = {
    { "adjustmentlayer", "is a filter layer; merge it down, or hide it" },
    { "generatorlayer", "is a fill layer; convert it to a paint layer" },
    { "shapelayer", "is a vector layer; convert it to a paint layer" },
    { "clonelayer", "is a clone layer; convert it to a paint layer" },
    { "filelayer", "is a file layer; convert it to a paint layer" },
    { "filtermask", "has a filter mask; flatten the layer, or hide the mask" },
    { "transformmask", "has a transform mask; flatten the layer, or hide the mask" },
    { "colorizemask", "has a colorize mask; flatten the layer, or hide the mask" },
};

static void refuse_node(struct layer *layer, const xmlNode *node)
{
    for (size_t i = 0; i < ARRAY_LEN(undrawn); i++)
        if (outline_says(node, "nodetype", undrawn[i].type))
            layer_refuse(layer, "%s", undrawn[i].obstacle);
    layer_refuse(layer, "is or has a \"%.64s\", which atlasd does not draw; flatten it",
                 outline_text(node, "nodetype", ""));
}

/* It is named after the image, but in an encoding that has changed over the years. */
static char *find_folder(const struct archive *archive)
{
    MAP_EACH (entry, archive->entries) {
        const char *layers = strstr(entry->key, "layers/layer");
        if (layers)
            return xformat("%.*s", (int)(layers - entry->key), entry->key);
    }
    return xstrdup("");
}

static const struct archive_entry *part_of(const struct reader *reader, const xmlNode *node,
                                           const char *suffix, const char *second_suffix)
{
    return archive_find(reader->archive, "%slayers/%s%s%s", reader->folder,
                        outline_text(node, "filename", ""), suffix, second_suffix);
}

/* A fault is the layer's, since it matters only if that shows. */
static bool add_device(struct reader *reader, struct layer *layer, const xmlNode *node,
                       struct device device, struct raster *raster)
{
    const char *suffix = device.space ? "" : ".pixelselection";
    device.tiles = part_of(reader, node, suffix, "");
    device.x = (int)outline_number(node, "x", 0);
    device.y = (int)outline_number(node, "y", 0);
    struct error cause;
    bool ok = devices_add(&reader->devices, device, part_of(reader, node, suffix, ".defaultpixel"),
                          raster, &cause);
    if (!ok)
        layer_refuse(layer, "cannot be read: %s", cause.message);
    return ok;
}

static void refuse_animation(struct layer *layer, const xmlNode *node)
{
    if (*outline_text(node, "keyframes", ""))
        layer_refuse(layer, "is animated; render the animation to files, or remove its keyframes");
}

static void read_mask(struct reader *reader, struct layer *layer, const xmlNode *node)
{
    if (outline_says(node, "visible", "0") || outline_says(node, "nodetype", "selectionmask"))
        return;
    if (!outline_says(node, "nodetype", "transparencymask"))
        refuse_node(layer, node);
    if (layer->passes_through)
        layer_refuse(layer, "is a pass-through group with a mask; turn one of them off");
    if (part_of(reader, node, ".shapeselection/content.svg", ""))
        layer_refuse(layer, "has a mask of vector shapes; flatten the layer");
    refuse_animation(layer, node);
    struct layer_mask mask = { .density = UINT8_MAX };
    if (layer->obstacle || !add_device(reader, layer, node, (struct device){ 0 }, &mask.raster))
        return;
    mask.outside = reader->devices.items[mask.raster.index].default_pixel[0];
    layer_add_mask(layer, mask);
}

static void read_pixels(struct reader *reader, struct layer *layer, const xmlNode *node)
{
    const char *space = outline_text(node, "colorspacename", "");
    struct device device = { .space = krita_space_named(space),
                             .profile = part_of(reader, node, ".icc", "") };
    if (!device.space) {
        layer_refuse(layer, "is in the colour space %.64s; convert it to RGB", space);
        return;
    }
    if (reader->shares_profile) {
        if (device.space->model != KRITA_RGB ||
            (device.profile && !digest_equal(device.profile->digest, reader->profile->digest)))
            layer_refuse(layer, "is not in the image's colour space; convert it to that");
        device.profile = NULL;
    }
    add_device(reader, layer, node, device, &layer->pixels);
}

/* A digit for each channel, with alpha last, which is off for "inherit alpha". Empty is all on. */
static void read_channel_flags(struct layer *layer, const char *flags)
{
    const char *off = strchr(flags, '0');
    if (off && off[1])
        layer_refuse(layer, "has a colour channel turned off; turn it on");
    else if (off)
        layer->clipping = CLIP_TO_BELOW;
}

static void read_looks(struct reader *reader, struct layer *layer, const xmlNode *node)
{
    layer->opacity = (uint8_t)MAX(0, MIN(outline_number(node, "opacity", UINT8_MAX), UINT8_MAX));
    layer->passes_through = layer->is_group && outline_says(node, "passthrough", "1");
    if (!layer->passes_through)
        krita_set_mode(layer, outline_text(node, "compositeop", "normal"));
    read_channel_flags(layer, outline_text(node, "channelflags", ""));
    if (*outline_text(node, "layerstyle", ""))
        layer_refuse(layer, "has a layer style; flatten the layer, or remove its style");
    refuse_animation(layer, node);
    if (outline_says(node, "nodetype", "paintlayer"))
        read_pixels(reader, layer, node);
    else if (!layer->is_group)
        refuse_node(layer, node);
    /* A group's masks are listed among its members. */
    const xmlNode *masks = outline_child(node, layer->is_group ? "layers" : "masks");
    for (const xmlNode *mask = masks ? masks->children : NULL; mask; mask = mask->next)
        if (xml_is(mask, "mask"))
            read_mask(reader, layer, mask);
}

/* The file lists them from the top down. What is hidden is left unread. */
static bool read_members(struct reader *reader, const xmlNode *parent, int group)
{
    const xmlNode *list = outline_child(parent, "layers");
    for (const xmlNode *node = list ? list->last : NULL; node; node = node->prev) {
        if (!xml_is(node, "layer") || outline_says(node, "nodetype", "referenceimages") ||
            outline_says(node, "nodetype", "selectionmask"))
            continue;
        struct layer *layer =
            layer_tree_add(&reader->tree, group, outline_text(node, "name", ""), reader->err);
        if (!layer)
            return false;
        layer->is_group = outline_says(node, "nodetype", "grouplayer");
        layer->is_visible = !outline_says(node, "visible", "0");
        if (!layer->is_visible)
            continue;
        read_looks(reader, layer, node);
        if (layer->is_group && !read_members(reader, node, (int)reader->tree.count - 1))
            return false;
    }
    return true;
}

/* Krita blends in the image's space, and converts its flattened picture to sRGB unless that space
 * is 8-bit RGB. */
static bool read_tree(struct reader *reader, const xmlNode *image, struct bytes profile,
                      enum layering layering)
{
    const struct krita_space *space = krita_space_named(outline_text(image, "colorspacename", ""));
    bool is_srgb = false;
    if (space && space->model != KRITA_INKS) {
        struct colour_space colours = krita_colours(space, profile);
        is_srgb = colour_judge(&colours) != COLOUR_OTHER;
        reader->shares_profile = !is_srgb && colours.samples == SAMPLES_RGBA;
    }
    if (reader->shares_profile)
        reader->tree.colour_profile = profile;
    if (!read_members(reader, image, LAYER_NO_GROUP))
        return false;
    painting_hand_down(&reader->tree);
    if (!is_srgb && !reader->shares_profile)
        layer_tree_refuse_blending(&reader->tree, layering,
                                   "convert the image to sRGB (not linear)");
    return true;
}

static bool add_layers(struct painting *painting, const struct order *orders, size_t count,
                       struct product *products, struct error *err)
{
    struct reader reader = { .archive = &painting->archive,
                             .tree = { .size = painting->size,
                                       .decode_pixels = devices_decode_pixels,
                                       .decode_mask = devices_decode_mask,
                                       .context = &reader.devices },
                             .devices = { .painting = painting },
                             .folder = find_folder(&painting->archive),
                             .err = err };
    reader.profile = archive_find(reader.archive, "%sannotations/icc", reader.folder);
    struct buffer profile = { 0 };
    bool ok = (!reader.profile || archive_read(reader.archive, reader.profile, &profile, err)) &&
              read_tree(&reader, painting->image, buffer_bytes(&profile), orders[0].layers) &&
              products_add_layers(products, orders, count, &reader.tree, err);
    buffer_free(&profile);
    layer_tree_free(&reader.tree);
    free(reader.devices.items);
    free(reader.folder);
    return ok;
}

static const struct painting_format format = {
    .outline_name = "maindoc.xml",
    .image = "IMAGE",
    .width = "width",
    .height = "height",
    .remedy = "save it as .kra, since Krita leaves that out of a .krz",
    .add_layers = add_layers,
};

const struct source_kind source_krita = {
    .name = "krita",
    .extensions = ".kra .krz",
    .yield = YIELDS_PICTURE,
    .is_picture = true,
    .has_layers = true,
    .is_taken_on_request = true,
    .inspect = painting_inspect,
    .render = painting_render,
    .decode = painting_decode,
    .painting = &format,
};
