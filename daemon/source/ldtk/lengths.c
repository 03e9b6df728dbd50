#include "source/ldtk/lengths.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LARGEST = 1000000000 };

#define KEYS(...) ((const char *const[]){ __VA_ARGS__, NULL })

enum need {
    EXACT,   /* It places something, so the project is scaled only if it stays whole. */
    ROUNDED, /* It is the editor's own, or one that the editor has rounded too. */
};

static double bounded(double number)
{
    return fmax(fmin(number, LARGEST), -LARGEST);
}

struct uid_key ldtk_uid_key(const struct span *uid)
{
    struct uid_key key = { "" };
    if (span_is_number(uid))
        snprintf(key.text, sizeof key.text, "%d", (int)bounded(span_number(uid)));
    return key;
}

static void need_whole(struct lengths *lengths, double number)
{
    bool is_whole = number == floor(bounded(number));
    lengths->pixel_step =
        pixel_step_join(lengths->pixel_step, is_whole ? (int)fabs(number) : PIXEL_STEP_FIXED);
}

static void scale(struct lengths *lengths, const struct span *value, enum need need)
{
    double number = span_number(value), scaled = round(bounded(number * lengths->factor));
    if (need == EXACT)
        need_whole(lengths, number);
    if (lengths->factor != 1)
        edits_set_number(&lengths->edits, value, number > 0 ? fmax(scaled, 1) : scaled);
}

/* Each member is a number, or a short list of them. */
static void scale_members(struct lengths *lengths, const struct span *object, enum need need,
                          const char *const *keys)
{
    for (; *keys; keys++) {
        const struct span *value = span_member(object, *keys);
        scale(lengths, value, need);
        SPAN_EACH (item, value)
            scale(lengths, item, need);
    }
}

static const struct tile_image *tileset_of(const struct lengths *lengths, const struct span *uid)
{
    return lengths->tilesets ? map_get(lengths->tilesets, ldtk_uid_key(uid).text) : NULL;
}

/* Where the edge before a pixel, or the one after it, lies in the scaled tileset. */
static double moved_edge(const struct lengths *lengths, const struct tile_image *tiles,
                         double pixel, bool is_after)
{
    int side = tiles->grid.cell.width, new_side = scaled_side(side, lengths->factor);
    int along = (int)fmax(bounded(pixel) - tiles->grid.margin, 0);
    int index = along / (side + tiles->grid.spacing);
    int within = MIN(along % (side + tiles->grid.spacing) + is_after, side);
    return bounded(tiles->rim + (double)index * (new_side + 2 * tiles->rim) +
                   round((double)within * new_side / side));
}

/* Of x, y, width and height. */
static void move_box(const struct lengths *lengths, const struct tile_image *tiles, double box[4])
{
    for (int axis = 0; axis < 2; axis++) {
        double end = moved_edge(lengths, tiles, box[axis] + box[axis + 2] - 1, true);
        box[axis] = moved_edge(lengths, tiles, box[axis], false);
        box[axis + 2] = fmax(end - box[axis], 1);
    }
}

static void move_numbers(struct lengths *lengths, const struct tile_image *tiles,
                         const struct span *const values[4])
{
    double box[4];
    for (int i = 0; i < 4; i++)
        box[i] = bounded(span_number(values[i]));
    move_box(lengths, tiles, box);
    for (int i = 0; i < 4; i++)
        edits_set_number(&lengths->edits, values[i], box[i]);
}

/* A corner, or a whole box. */
static void move_list(struct lengths *lengths, const struct tile_image *tiles,
                      const struct span *list)
{
    if (tiles)
        move_numbers(lengths, tiles,
                     (const struct span *[]){ span_item(list, 0), span_item(list, 1),
                                              span_item(list, 2), span_item(list, 3) });
}

/* The editor's own form of a field's tile: {"params": ["x,y,w,h"]}. */
static void move_editor_value(struct lengths *lengths, const struct span *uid,
                              const struct span *value)
{
    const struct tile_image *tiles = tileset_of(lengths, uid);
    const struct span *param = span_item(span_member(value, "params"), 0);
    char *text = tiles ? span_string(param) : NULL, *at = text;
    double box[4];
    int count = 0;
    for (; at && *at && count < 4; count++) {
        box[count] = bounded(strtod(at, &at));
        at += *at == ',';
    }
    if (count == 4 && !*at) {
        move_box(lengths, tiles, box);
        char *moved = xformat("%d,%d,%d,%d", (int)box[0], (int)box[1], (int)box[2], (int)box[3]);
        edits_set_string(&lengths->edits, param, moved);
        free(moved);
    }
    free(text);
}

/* Of a field's definition or of an instance. */
static void move_tile_field(struct lengths *lengths, const struct span *field)
{
    const struct span *value = span_member(field, "__value");
    const struct span *uid = span_member(span_is_object(value) ? value : field, "tilesetUid");
    SPAN_EACH (item, span_is_array(value) ? value : NULL)
        uid = uid ? uid : span_member(item, "tilesetUid");
    move_editor_value(lengths, uid, span_member(field, "defaultOverride"));
    SPAN_EACH (item, span_member(field, "realEditorValues"))
        move_editor_value(lengths, uid, item);
}

/* Rectangles in tilesets serve as icons, entities' pictures and fields' values, at any depth. */
static void move_rectangles(struct lengths *lengths, const struct span *root)
{
    for (const struct span *at = root; lengths->tilesets && at <= root + root->inner_count; at++) {
        const struct span *type = span_member(at, "__type");
        const struct tile_image *tiles = tileset_of(lengths, span_member(at, "tilesetUid"));
        if (span_says(type, "Tile") || span_says(type, "Array<Tile>"))
            move_tile_field(lengths, at);
        else if (tiles)
            move_numbers(lengths, tiles,
                         (const struct span *[]){ span_member(at, "x"), span_member(at, "y"),
                                                  span_member(at, "w"), span_member(at, "h") });
    }
}

static void scale_tiles(struct lengths *lengths, const struct span *layer, const char *key)
{
    const struct tile_image *tiles = tileset_of(lengths, span_member(layer, "__tilesetDefUid"));
    const struct span *path = span_member(layer, "__tilesetRelPath");
    SPAN_EACH (tile, span_member(layer, key)) {
        /* Its picture is LDtk's own, which the game has at one size. */
        if (path && *path->start == 'n')
            lengths->pixel_step = PIXEL_STEP_FIXED;
        scale_members(lengths, tile, EXACT, KEYS("px"));
        move_list(lengths, tiles, span_member(tile, "src"));
    }
}

static void scale_layer(struct lengths *lengths, const struct span *layer)
{
    scale_members(
        lengths, layer, EXACT,
        KEYS("__gridSize", "__pxTotalOffsetX", "__pxTotalOffsetY", "pxOffsetX", "pxOffsetY"));
    scale_tiles(lengths, layer, "gridTiles");
    scale_tiles(lengths, layer, "autoLayerTiles");
    SPAN_EACH (entity, span_member(layer, "entityInstances")) {
        scale_members(lengths, entity, EXACT, KEYS("px", "width", "height"));
        scale_members(lengths, entity, ROUNDED, KEYS("__worldX", "__worldY"));
    }
}

static void multiply(struct lengths *lengths, const struct span *value, double by)
{
    if (by != 1)
        edits_set_number(&lengths->edits, value, bounded(span_number(value) * by));
}

/* The picture's size is rounded, and its "scale" makes up for that. */
static void scale_background(struct lengths *lengths, const struct span *level)
{
    const struct span *place = span_member(level, "__bgPos");
    const struct span *crop = span_member(place, "cropRect");
    char *path = span_string(span_member(level, "bgRelPath"));
    const struct tile_image *image = path ? map_get(lengths->backgrounds, path) : NULL;
    free(path);
    scale_members(lengths, place, ROUNDED, KEYS("topLeftPx"));
    for (int axis = 0; axis < 2; axis++) {
        double by = !image ? 1
                    : axis ? (double)image->size.height / image->input->facts->size.height
                           : (double)image->size.width / image->input->facts->size.width;
        if (span_says(span_member(level, "bgPos"), "Repeat"))
            need_whole(lengths, span_number(span_item(crop, axis + 2)));
        multiply(lengths, span_item(crop, axis), by);
        multiply(lengths, span_item(crop, axis + 2), by);
        multiply(lengths, span_item(span_member(place, "scale"), axis), lengths->factor / by);
    }
}

static void scale_level(void *context, const struct span *level)
{
    struct lengths *lengths = context;
    scale_members(lengths, level, EXACT, KEYS("pxWid", "pxHei"));
    /* So a level in a row or a column says that it has no place. */
    if (span_number(span_member(level, "worldX")) != -1 ||
        span_number(span_member(level, "worldY")) != -1)
        scale_members(lengths, level, EXACT, KEYS("worldX", "worldY"));
    scale_background(lengths, level);
    SPAN_EACH (layer, span_member(level, "layerInstances"))
        scale_layer(lengths, layer);
}

static void scale_world(struct lengths *lengths, const struct span *world)
{
    bool has_grid = span_says(span_member(world, "worldLayout"), "GridVania");
    scale_members(lengths, world, has_grid ? EXACT : ROUNDED,
                  KEYS("worldGridWidth", "worldGridHeight"));
    scale_members(lengths, world, ROUNDED, KEYS("defaultLevelWidth", "defaultLevelHeight"));
}

static void scale_tileset(struct lengths *lengths, const struct span *tileset)
{
    const struct span *side = span_member(tileset, "tileGridSize");
    const struct span *path = span_member(tileset, "relPath");
    if (path && *path->start == '"')
        need_whole(lengths, span_number(side));
    const struct tile_image *tiles = tileset_of(lengths, span_member(tileset, "uid"));
    if (!tiles)
        return;
    struct edits *edits = &lengths->edits;
    scale(lengths, side, EXACT);
    edits_set_number(edits, span_member(tileset, "pxWid"), tiles->size.width);
    edits_set_number(edits, span_member(tileset, "pxHei"), tiles->size.height);
    edits_set_number(edits, span_member(tileset, "spacing"), 2 * tiles->rim);
    if (tiles->rim && !span_member(tileset, "padding"))
        edits_add_member(edits, tileset, "padding", "1");
    edits_set_number(edits, span_member(tileset, "padding"), tiles->rim);
}

static void scale_layer_definition(struct lengths *lengths, const struct span *layer)
{
    scale_members(lengths, layer, EXACT, KEYS("gridSize", "pxOffsetX", "pxOffsetY"));
    scale_members(lengths, layer, ROUNDED, KEYS("guideGridWid", "guideGridHei"));
    SPAN_EACH (group, span_member(layer, "autoRuleGroups"))
        SPAN_EACH (rule, span_member(group, "rules"))
            scale_members(lengths, rule, ROUNDED,
                          KEYS("tileXOffset", "tileYOffset", "tileRandomXMin", "tileRandomXMax",
                               "tileRandomYMin", "tileRandomYMax"));
}

static void move_enum_tiles(struct lengths *lengths, const struct span *enums)
{
    SPAN_EACH (definition, enums) {
        const struct tile_image *tiles =
            tileset_of(lengths, span_member(definition, "iconTilesetUid"));
        SPAN_EACH (value, span_member(definition, "values"))
            move_list(lengths, tiles, span_member(value, "__tileSrcRect"));
    }
}

static void scale_definitions(struct lengths *lengths, const struct span *definitions)
{
    SPAN_EACH (tileset, span_member(definitions, "tilesets"))
        scale_tileset(lengths, tileset);
    SPAN_EACH (layer, span_member(definitions, "layers"))
        scale_layer_definition(lengths, layer);
    SPAN_EACH (entity, span_member(definitions, "entities")) {
        scale_members(lengths, entity, EXACT, KEYS("width", "height", "nineSliceBorders"));
        scale_members(lengths, entity, ROUNDED,
                      KEYS("minWidth", "maxWidth", "minHeight", "maxHeight"));
    }
    move_enum_tiles(lengths, span_member(definitions, "enums"));
    move_enum_tiles(lengths, span_member(definitions, "externalEnums"));
}

void ldtk_visit_levels(const struct span *project,
                       void (*visit)(void *context, const struct span *level), void *context)
{
    SPAN_EACH (level, span_member(project, "levels"))
        visit(context, level);
    SPAN_EACH (world, span_member(project, "worlds"))
        SPAN_EACH (level, span_member(world, "levels"))
            visit(context, level);
}

void lengths_of_project(struct lengths *lengths, const struct span *project)
{
    /* Other major versions keep their pixel values in other fields. */
    const struct span *version = span_member(project, "jsonVersion");
    if (!version || version->length < 4 || version->start[1] != '1' || version->start[2] != '.')
        lengths->pixel_step = PIXEL_STEP_FIXED;

    scale_members(lengths, project, ROUNDED,
                  KEYS("defaultGridSize", "defaultEntityWidth", "defaultEntityHeight"));
    scale_definitions(lengths, span_member(project, "defs"));
    scale_world(lengths, project);
    SPAN_EACH (world, span_member(project, "worlds"))
        scale_world(lengths, world);
    ldtk_visit_levels(project, scale_level, lengths);
    SPAN_EACH (entry, span_member(project, "toc"))
        SPAN_EACH (instance, span_member(entry, "instancesData"))
            scale_members(lengths, instance, ROUNDED, KEYS("worldX", "worldY", "widPx", "heiPx"));
    move_rectangles(lengths, project);
}

void lengths_of_level_file(struct lengths *lengths, const struct span *level)
{
    scale_level(lengths, level);
    move_rectangles(lengths, level);
}
