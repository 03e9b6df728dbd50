/* What names an image: tilesets of one image, collections of images, and image layers. */
#include <stdlib.h>
#include <string.h>

#include "source/tiled/rescale.h"

static bool read_colour_key(const xmlNode *image, int32_t *key, struct error *err)
{
    const char *text = xml_attribute(image, "trans");
    *key = NO_COLOUR_KEY;
    if (!text || !*text)
        return true;
    const char *digits = text + (*text == '#');
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[length] || (length != 6 && length != 8))
        return error_at(err, line_of(image), "trans=\"%.40s\" is not a colour such as \"ff00ff\"",
                        text);
    *key = (int32_t)strtol(digits + length - 6, NULL, 16);
    return true;
}

/* A new image for an <image>, not yet laid out. NULL on failure. */
static struct tile_image *open_tile_image(struct rescale *rescale, const xmlNode *image)
{
    if (!tiled_link_attribute(image)) {
        error_fill(rescale->err, 0, line_of(image), "an <image> must be a file to be scaled");
        return NULL;
    }
    const struct source_input *input =
        source_follow(rescale->input, xml_attribute(image, "source"), NULL, rescale->err);
    int32_t key;
    return input && read_colour_key(image, &key, rescale->err) ? tile_image_new(input, key) : NULL;
}

/* Makes the <image> describe the image, and has that drawn. */
static bool adopt_tile_image(struct rescale *rescale, xmlNode *image,
                             const struct tile_image *tiles)
{
    const char *name = tiles->input->name;
    const struct tile_image *other = map_get(rescale->tile_images, name);
    if (other && other != tiles && !tile_image_equal(other, tiles))
        return error_at(rescale->err, line_of(image),
                        "%s is used in two ways that scale differently: give one use a copy", name);
    map_set(&rescale->tile_images, name, tiles);
    tiled_write_size(image, "width", "height", tiles->size);
    xmlUnsetProp(image, BAD_CAST "trans");
    return true;
}

/* Tiled writes an empty source for a layer that has no picture yet. */
static xmlNode *image_of(xmlNode *node)
{
    xmlNode *image = tiled_child(node, "image");
    return image && (tiled_link_attribute(image) || tiled_child(image, "data")) ? image : NULL;
}

bool rescale_image_layer(struct rescale *rescale, xmlNode *layer, struct ratio by)
{
    if (!tiled_scale_whole(layer, "x", "y", by, rescale->err))
        return false;
    xmlNode *image = image_of(layer);
    if (!image)
        return true;
    struct tile_image *tiles = open_tile_image(rescale, image);
    if (!tiles)
        return false;
    struct size size = tiles->input->facts->size;
    tile_image_lay_whole(
        tiles, (struct size){ scaled_side(size.width, by.x), scaled_side(size.height, by.y) });
    bool ok = adopt_tile_image(rescale, image, tiles);
    release(tiles);
    return ok;
}

static bool rescale_grid_image(struct rescale *rescale, xmlNode *tileset, xmlNode *image)
{
    struct error *err = rescale->err;
    struct grid grid = { 0 };
    if (!tiled_read_tile_size(tileset, &grid.cell, err) ||
        !tiled_read(tileset, "margin", 0, &grid.margin, err) ||
        !tiled_read(tileset, "spacing", 0, &grid.spacing, err))
        return false;
    struct tile_image *tiles = open_tile_image(rescale, image);
    if (!tiles)
        return false;

    /* As in Tiled, the image counts as it is now, whatever size the tileset states. */
    struct size count = grid_count(grid, tiles->input->facts->size);
    bool ok = tile_image_lay_grid(tiles, grid, count, rescale->order, err) &&
              tile_image_tally(tiles, &rescale->tile_count, err);
    if (!ok)
        err->line = line_of(image);
    if (grid.margin || grid.spacing) {
        tiled_write(tileset, "spacing", 2 * tiles->rim);
        tiled_write(tileset, "margin", tiles->rim);
    }
    ok = ok && adopt_tile_image(rescale, image, tiles);
    release(tiles);
    return ok;
}

/* A tile of a collection: all of an image, or a part of one that other tiles may share. */
struct member {
    xmlNode *tile, *image;
    struct tile_image *tiles;
    size_t cut;
};

struct collection {
    struct member *members;
    size_t count;
    struct map *tile_images; /* By the image's name. */
};

static bool is_whole(const struct tile_image *tiles, struct rect part)
{
    return size_equal((struct size){ part.width, part.height }, tiles->input->facts->size);
}

static bool read_part(const xmlNode *tile, const struct source_input *input, struct rect *part,
                      struct error *err)
{
    struct rect whole = { 0, 0, input->facts->size.width, input->facts->size.height };
    *part = whole;
    if (!tiled_read(tile, "x", 0, &part->x, err) || !tiled_read(tile, "y", 0, &part->y, err) ||
        !tiled_read(tile, "width", 1, &part->width, err) ||
        !tiled_read(tile, "height", 1, &part->height, err))
        return false;
    *part = rect_intersect(*part, whole);
    return !rect_is_empty(*part) ||
           error_at(err, line_of(tile), "the tile lies outside %s", input->name);
}

static bool add_member(struct rescale *rescale, struct collection *collection, xmlNode *tile,
                       xmlNode *image)
{
    struct tile_image *opened = open_tile_image(rescale, image);
    if (!opened)
        return false;
    const char *name = opened->input->name;
    if (!map_get(collection->tile_images, name))
        map_set(&collection->tile_images, name, opened);
    release(opened);

    struct tile_image *tiles = map_get(collection->tile_images, name);
    struct cut cut = { 0 };
    if (!read_part(tile, tiles->input, &cut.from, rescale->err))
        return false;
    /* Tiles that all show the whole image share one cut, so that it stays a plain picture. */
    if (tiles->count != 1 || !is_whole(tiles, tiles->cuts[0].from) || !is_whole(tiles, cut.from))
        ARRAY_PUSH(tiles->cuts, tiles->count, cut);
    ARRAY_PUSH(collection->members, collection->count,
               (struct member){ tile, image, tiles, tiles->count - 1 });
    return true;
}

static bool place_member(struct rescale *rescale, const struct member *member, struct ratio *by)
{
    struct cut cut = member->tiles->cuts[member->cut];
    struct size size = { cut.to.width, cut.to.height };
    if (member->tiles->rim || xml_attribute(member->tile, "width")) {
        tiled_write(member->tile, "x", cut.to.x);
        tiled_write(member->tile, "y", cut.to.y);
        tiled_write_size(member->tile, "width", "height", size);
    }
    *by = ratio_between((struct size){ cut.from.width, cut.from.height }, size);
    return adopt_tile_image(rescale, member->image, member->tiles);
}

static void lay_out(struct tile_image *tiles, const struct order *order)
{
    if (tiles->count == 1 && is_whole(tiles, tiles->cuts[0].from)) {
        tiles->size = order_size(order, tiles->input->facts->size);
        tiles->cuts[0].to = (struct rect){ 0, 0, tiles->size.width, tiles->size.height };
    } else {
        tile_image_lay_cuts(tiles, order);
    }
}

/* Leaves all as it is unless both sides are there and not 0. */
static bool rescale_sides(struct rescale *rescale, xmlNode *node, const char *width,
                          const char *height, struct ratio *by)
{
    struct size from = { 0 };
    if (!tiled_read(node, width, 0, &from.width, rescale->err) ||
        !tiled_read(node, height, 0, &from.height, rescale->err))
        return false;
    if (from.width && from.height) {
        struct size to = order_size(rescale->order, from);
        tiled_write_size(node, width, height, to);
        *by = ratio_between(from, to);
    }
    return true;
}

/* `isometric` is the plane of every collision shape if the tileset has such a grid, or NULL. */
static bool rescale_tiles(struct rescale *rescale, xmlNode *tileset, struct ratio by,
                          const struct plane *isometric)
{
    struct collection collection = { 0 };
    bool ok = true;
    for (xmlNode *tile = xmlFirstElementChild(tileset); tile; tile = xmlNextElementSibling(tile)) {
        if (!ok || !xml_is(tile, "tile"))
            continue;
        xmlNode *image = image_of(tile);
        ok = image ? add_member(rescale, &collection, tile, image)
                   : rescale_layers(rescale, tile, isometric ? *isometric : plane_of(by, false));
    }
    MAP_EACH (entry, collection.tile_images)
        if (ok)
            lay_out(entry->value, rescale->order);
    for (size_t i = 0; ok && i < collection.count; i++)
        ok = place_member(rescale, &collection.members[i], &by) &&
             rescale_layers(rescale, collection.members[i].tile,
                            isometric ? *isometric : plane_of(by, false));
    free(collection.members);
    release(collection.tile_images);
    return ok;
}

bool rescale_tileset(struct rescale *rescale, xmlNode *tileset)
{
    struct ratio by = ratio_of(rescale->order), by_grid = by;
    xmlNode *image = image_of(tileset);
    xmlNode *offset = tiled_child(tileset, "tileoffset");
    xmlNode *grid = tiled_child(tileset, "grid");
    if ((image && !rescale_grid_image(rescale, tileset, image)) ||
        !rescale_sides(rescale, tileset, "tilewidth", "tileheight", &by) ||
        (offset && !tiled_scale_whole(offset, "x", "y", by, rescale->err)) ||
        (grid && !rescale_sides(rescale, grid, "width", "height", &by_grid)))
        return false;
    struct plane isometric = plane_of(by_grid, true);
    bool is_isometric = grid && tiled_says(grid, "orientation", "isometric");
    return rescale_tiles(rescale, tileset, by, is_isometric ? &isometric : NULL);
}
