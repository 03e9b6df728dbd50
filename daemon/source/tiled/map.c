/* Maps, their layers and objects, and templates. */
#include "source/tiled/document.h"
#include "source/tiled/grid.h"
#include "source/tiled/rescale.h"

enum { DEFAULT_PIXELSIZE = 16 };

/* The <object> in the template of an instance. */
static xmlNode *find_model(struct rescale *rescale, const xmlNode *instance)
{
    const char *written = xml_attribute(instance, "template");
    const struct tiled_document *document = map_get(rescale->templates, written);
    if (!document) {
        const struct source_input *input =
            source_follow(rescale->input, written, NULL, rescale->err);
        document = input ? tiled_document_parse(input->name, input->bytes, rescale->err) : NULL;
        if (!document)
            return NULL;
        map_give(&rescale->templates, written, document);
    }
    xmlNode *model = tiled_child(document->root, "object");
    if (!model)
        error_fill(rescale->err, 0, line_of(instance), "\"%s\" holds no <object>", written);
    return model;
}

static xmlNode *shape_of(xmlNode *object)
{
    for (xmlNode *child = xmlFirstElementChild(object); child; child = xmlNextElementSibling(child))
        if (!xml_is(child, "properties"))
            return child;
    return NULL;
}

static bool has_points(const xmlNode *shape)
{
    return xml_is(shape, "polygon") || xml_is(shape, "polyline");
}

/* A template cannot know how each map's tiles round, so the instance overrides its lengths. */
static void inherit_lengths(xmlNode *instance, xmlNode *model)
{
    static const char *const sides[] = { "width", "height" };
    for (size_t i = 0; i < ARRAY_LEN(sides); i++)
        if (!xml_attribute(instance, sides[i]) && xml_attribute(model, sides[i]))
            xmlSetProp(instance, BAD_CAST sides[i], BAD_CAST xml_attribute(model, sides[i]));
    xmlNode *shape = shape_of(model);
    if (!shape_of(instance) && (has_points(shape) || xml_is(shape, "text")))
        xmlAddChild(instance, xmlDocCopyNode(shape, instance->doc, 1));
}

static bool rescale_text(xmlNode *text, double by, struct error *err)
{
    int size = DEFAULT_PIXELSIZE;
    if (!tiled_read(text, "pixelsize", 0, &size, err))
        return false;
    tiled_write(text, "pixelsize", scaled_side(size, by));
    return true;
}

static bool rescale_object(struct rescale *rescale, xmlNode *object, struct plane plane)
{
    struct error *err = rescale->err;
    bool is_tile = xml_attribute(object, "gid");
    if (tiled_link_attribute(object)) {
        xmlNode *model = find_model(rescale, object);
        if (!model)
            return false;
        inherit_lengths(object, model);
        is_tile = is_tile || xml_attribute(model, "gid");
    }

    xmlNode *shape = shape_of(object);
    bool is_text = xml_is(shape, "text");
    struct ratio size = is_tile || is_text ? plane.screen : plane.ground;
    return tiled_scale(object, "x", "y", plane.ground, err) &&
           tiled_scale(object, "width", "height", size, err) &&
           (!has_points(shape) || tiled_scale_points(shape, plane.ground, err)) &&
           (!is_text || rescale_text(shape, plane.screen.y, err));
}

static bool rescale_child(struct rescale *rescale, xmlNode *node, struct plane plane)
{
    if (xml_is(node, "object"))
        return rescale_object(rescale, node, plane);
    if (xml_is(node, "tileset"))
        return xml_attribute(node, "source") || rescale_tileset(rescale, node);
    if (!tiled_scale(node, "offsetx", "offsety", plane.screen, rescale->err))
        return false;
    if (xml_is(node, "imagelayer"))
        return rescale_image_layer(rescale, node, plane.screen);
    if (xml_is(node, "group") || xml_is(node, "objectgroup"))
        return rescale_layers(rescale, node, plane);
    return true;
}

bool rescale_layers(struct rescale *rescale, xmlNode *parent, struct plane plane)
{
    for (xmlNode *child = xmlFirstElementChild(parent); child; child = xmlNextElementSibling(child))
        if (!rescale_child(rescale, child, plane))
            return false;
    return true;
}

bool rescale_map(struct rescale *rescale, xmlNode *map)
{
    struct error *err = rescale->err;
    struct map_grid grid;
    if (!map_grid_read(map, &grid, err))
        return false;
    struct ratio by = map_grid_rescale(&grid, rescale->order);
    tiled_write_size(map, "tilewidth", "tileheight", grid.tile);
    if (grid.is_hexagonal)
        tiled_write(map, "hexsidelength", grid.hex_side);
    return tiled_scale(map, "parallaxoriginx", "parallaxoriginy", by, err) &&
           tiled_scale_whole(map, "skewx", "skewy", by, err) &&
           rescale_layers(rescale, map, plane_of(by, tiled_says(map, "orientation", "isometric")));
}

bool rescale_template(struct rescale *rescale, xmlNode *template)
{
    return rescale_layers(rescale, template, plane_of(ratio_of(rescale->order), false));
}
