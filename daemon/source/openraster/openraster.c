/* OpenRaster files as a kind of source, and their stack.xml as a tree of layers. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "codec/decode.h"
#include "source/krita/modes.h"
#include "source/zip/painting.h"

enum { MAX_PIXELS_OUTSIDE = 1 << 29 };

struct reader {
    struct archive *archive;
    struct layer_tree tree;
    const struct archive_entry **pictures; /* By a raster's index. */
    size_t picture_count;
    int64_t pixels_outside; /* Of the canvas. A PNG is decoded whole. */
    bool keeps_colours;
    bool is_from_krita; /* It draws a few things otherwise than the specification says. */
    struct error *err;
};

static const struct {
    const char *name;
    enum blend_mode mode;
} modes[] = {
    { "svg:src-over", MODE_NORMAL },       { "svg:src-atop", MODE_NORMAL },
    { "svg:multiply", MODE_MULTIPLY },     { "svg:screen", MODE_SCREEN },
    { "svg:overlay", MODE_OVERLAY },       { "svg:darken", MODE_DARKEN },
    { "svg:lighten", MODE_LIGHTEN },       { "svg:color-dodge", MODE_DODGE },
    { "svg:color-burn", MODE_BURN },       { "svg:hard-light", MODE_HARD_LIGHT },
    { "svg:soft-light", MODE_SOFT_LIGHT }, { "svg:difference", MODE_DIFFERENCE },
    { "svg:exclusion", MODE_EXCLUSION },   { "svg:hue", MODE_HUE },
    { "svg:saturation", MODE_SATURATION }, { "svg:color", MODE_COLOUR },
    { "svg:luminosity", MODE_LUMINOSITY }, { "svg:plus", MODE_PLUS },
    { "svg:dst-over", MODE_BEHIND },       { "svg:dst-in", MODE_DESTINATION_IN },
    { "svg:dst-out", MODE_ERASE },         { "svg:dst-atop", MODE_DESTINATION_ATOP },
};

static void read_mode(const struct reader *reader, struct layer *layer, const xmlNode *node)
{
    const char *name = outline_text(node, "composite-op", "svg:src-over");
    if (strcmp(name, "svg:src-atop") == 0 || outline_says(node, "alpha-preserve", "true"))
        layer->clipping = CLIP_TO_BELOW;
    for (size_t i = 0; i < ARRAY_LEN(modes); i++) {
        if (strcmp(name, modes[i].name) == 0) {
            bool adds = modes[i].mode == MODE_PLUS && reader->is_from_krita;
            layer->mode = adds ? MODE_ADD : modes[i].mode;
            return;
        }
    }
    krita_set_mode(layer, has_prefix(name, "krita:") ? strchr(name, ':') + 1 : name);
}

static int64_t big_endian_32(const uint8_t *bytes)
{
    return (int64_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

/* From its header alone, so that a layer that has not changed is not read. */
static bool measure(struct archive *archive, const struct archive_entry *entry, struct rect *bounds,
                    struct error *err)
{
    static const char start[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    enum { WIDTH_AT = sizeof start - 1, HEIGHT_AT = WIDTH_AT + 4, END = HEIGHT_AT + 4 };
    struct buffer header = { 0 };
    bool ok = archive_read_start(archive, entry, END, &header, err);
    if (ok && (header.size < END || memcmp(header.data, start, WIDTH_AT) != 0))
        ok = error_set(err, 0, "%s is not a PNG", entry->name);
    int64_t width = ok ? big_endian_32(header.data + WIDTH_AT) : 0;
    int64_t height = ok ? big_endian_32(header.data + HEIGHT_AT) : 0;
    buffer_free(&header);
    if (!ok || !image_check_size(width, height, err))
        return false;
    bounds->width = (int)width;
    bounds->height = (int)height;
    return true;
}

static bool count_outside(struct reader *reader, struct rect bounds, struct error *err)
{
    struct size canvas = reader->tree.size;
    struct rect inside = rect_intersect(bounds, (struct rect){ 0, 0, canvas.width, canvas.height });
    if (!rect_is_empty(inside))
        reader->pixels_outside +=
            (int64_t)bounds.width * bounds.height - (int64_t)inside.width * inside.height;
    return reader->pixels_outside <= MAX_PIXELS_OUTSIDE ||
           error_too_large(err,
                           "the layers have more pixels outside the canvas than the limit of %d",
                           MAX_PIXELS_OUTSIDE);
}

static bool read_pixels(struct reader *reader, struct layer *layer, const xmlNode *node,
                        struct error *err)
{
    const char *path = outline_text(node, "src", "");
    const struct archive_entry *entry = archive_find(reader->archive, "%s", path + (*path == '/'));
    if (!entry)
        return error_set(err, 0, "its pixels are missing");
    struct rect bounds = { .x = (int)outline_number(node, "x", 0),
                           .y = (int)outline_number(node, "y", 0) };
    if (!archive_claim(reader->archive, entry, err) ||
        !measure(reader->archive, entry, &bounds, err) || !count_outside(reader, bounds, err))
        return false;
    layer->pixels = (struct raster){ bounds, entry->digest, reader->picture_count };
    ARRAY_PUSH(reader->pictures, reader->picture_count, entry);
    return true;
}

static void read_looks(struct reader *reader, struct layer *layer, const xmlNode *node)
{
    layer->opacity = (uint8_t)(MAX(0, MIN(outline_number(node, "opacity", 1), 1)) * 255 + 0.5);
    read_mode(reader, layer, node);
    bool is_plain =
        layer->opacity == UINT8_MAX && layer->mode == MODE_NORMAL && layer->clipping == CLIP_NONE;
    layer->passes_through = layer->is_group && outline_says(node, "isolation", "auto") &&
                            (is_plain || reader->is_from_krita);
    struct error cause;
    if (!xml_is(node, "layer") && !layer->is_group)
        layer_refuse(layer, "is a %.64s, which atlasd does not draw; merge it down, or hide it",
                     (const char *)node->name);
    else if (!layer->is_group && !read_pixels(reader, layer, node, &cause))
        layer_refuse(layer, "cannot be read: %s", cause.message);
}

/* The file lists them from the top down. A stack's own x and y mean nothing. */
static bool read_members(struct reader *reader, const xmlNode *stack, int group)
{
    for (const xmlNode *node = stack->last; node; node = node->prev) {
        if (!xml_is(node, "layer") && !xml_is(node, "stack") && !xml_is(node, "filter") &&
            !xml_is(node, "text"))
            continue;
        struct layer *layer =
            layer_tree_add(&reader->tree, group, outline_text(node, "name", ""), reader->err);
        if (!layer)
            return false;
        layer->is_group = xml_is(node, "stack");
        layer->is_visible = !outline_says(node, "visibility", "hidden");
        if (!layer->is_visible)
            continue;
        read_looks(reader, layer, node);
        if (layer->is_group && !read_members(reader, node, (int)reader->tree.count - 1))
            return false;
    }
    return true;
}

static bool decode_pixels(void *context, const struct raster *raster, struct rect part,
                          const struct image *into, struct error *err)
{
    struct reader *reader = context;
    struct buffer png = { 0 };
    struct image picture = { 0 };
    bool ok = archive_read(reader->archive, reader->pictures[raster->index], &png, err) &&
              image_decode_as_seen(buffer_bytes(&png), reader->keeps_colours, &picture, err);
    if (ok && (picture.width != raster->bounds.width || picture.height != raster->bounds.height))
        ok = error_set(err, 0, "its PNG is turned by its metadata");
    for (int y = 0; ok && y < part.height; y++)
        memcpy(image_at(into, 0, y),
               image_at(&picture, part.x - raster->bounds.x, part.y - raster->bounds.y + y),
               (size_t)part.width * 4);
    image_free(&picture);
    buffer_free(&png);
    return ok;
}

/* Only the flattened picture tells in what space the editor blended. */
static bool has_other_profile(struct archive *archive)
{
    const struct archive_entry *entry = archive_find(archive, FLATTENED_NAME);
    struct buffer png = { 0 };
    struct image_info info;
    struct error ignored;
    bool has_other = entry && archive_read(archive, entry, &png, &ignored) &&
                     image_probe(buffer_bytes(&png), &info, &ignored) &&
                     info.colours == COLOUR_OTHER;
    buffer_free(&png);
    return has_other;
}

static bool add_layers(struct painting *painting, const struct order *orders, size_t count,
                       struct product *products, struct error *err)
{
    const xmlNode *root = outline_child(painting->image, "stack");
    if (!root)
        return error_set(err, 0, "its stack.xml has no stack of layers");
    struct reader reader = {
        .archive = &painting->archive,
        .tree = { .size = painting->size, .decode_pixels = decode_pixels, .context = &reader },
        .keeps_colours = orders[0].keeps_colours,
        .is_from_krita = outline_says(root, "name", "root") && xml_attribute(root, "composite-op"),
        .err = err,
    };
    bool ok = read_members(&reader, root, LAYER_NO_GROUP);
    if (ok) {
        painting_hand_down(&reader.tree);
        if (!reader.keeps_colours && has_other_profile(reader.archive))
            layer_tree_refuse_blending(&reader.tree, orders[0].layers, "convert the image to sRGB");
        ok = products_add_layers(products, orders, count, &reader.tree, err);
    }
    layer_tree_free(&reader.tree);
    free((void *)reader.pictures);
    return ok;
}

static const struct painting_format format = {
    .outline_name = "stack.xml",
    .image = "image",
    .width = "w",
    .height = "h",
    .remedy = "save it again with a newer editor",
    .add_layers = add_layers,
};

const struct source_kind source_openraster = {
    .name = "openraster",
    .extensions = ".ora",
    .yield = YIELDS_PICTURE,
    .is_picture = true,
    .has_layers = true,
    .is_taken_on_request = true,
    .inspect = painting_inspect,
    .render = painting_render,
    .decode = painting_decode,
    .painting = &format,
};
