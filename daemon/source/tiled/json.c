#include "source/tiled/json.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/decimal.h"
#include "base/memory.h"
#include "base/path.h"

enum type { NUMBER, STRING, FLAG };

/* A list ends with an empty row. */
struct attribute {
    const char *name;
    enum type type;
    const char *key; /* In JSON, where that is not its name. */
};

/* clang-format off */
static const struct attribute usual_attributes[] = {
    { .name = "x" }, { .name = "y" }, { .name = "width" }, { .name = "height" }, { .name = "gid" },
    { .name = "tilewidth" }, { .name = "tileheight" }, { .name = "margin" }, { .name = "spacing" },
    { .name = "offsetx" }, { .name = "offsety" }, { .name = "skewx" }, { .name = "skewy" },
    { .name = "parallaxoriginx" }, { .name = "parallaxoriginy" }, { .name = "hexsidelength" },
    { "orientation", .type = STRING }, { "staggeraxis", .type = STRING },
    { "source", .type = STRING }, { "template", .type = STRING },
    { 0 },
};

/* JSON has these in the object that holds the image. */
static const struct attribute image_attributes[] = {
    { "source", STRING, "image" }, { "trans", STRING, "transparentcolor" },
    { "width", NUMBER, "imagewidth" }, { "height", NUMBER, "imageheight" },
    { 0 },
};

/* All of them, since an instance takes over its template's text whole. */
static const struct attribute text_attributes[] = {
    { .name = "pixelsize" }, { "fontfamily", .type = STRING }, { "color", .type = STRING },
    { "halign", .type = STRING }, { "valign", .type = STRING }, { "wrap", .type = FLAG },
    { "bold", .type = FLAG }, { "italic", .type = FLAG }, { "underline", .type = FLAG },
    { "strikeout", .type = FLAG }, { "kerning", .type = FLAG },
    { 0 },
};

static const struct child {
    const char *parent, *key;
    const char *name; /* NULL where each says so by its "type". */
    bool is_list;
} children[] = {
    { "map", "tilesets", "tileset", true },
    { "map", "layers", NULL, true },
    { "group", "layers", NULL, true },
    { "objectgroup", "objects", "object", true },
    { "template", "tileset", "tileset", false },
    { "template", "object", "object", false },
    { "tileset", "tileoffset", "tileoffset", false },
    { "tileset", "grid", "grid", false },
    { "tileset", "tiles", "tile", true },
    { "tile", "objectgroup", "objectgroup", false },
    { "object", "text", "text", false },
};
/* clang-format on */

static const char *const point_lists[] = { "polygon", "polyline" };
static const char *const plain_shapes[] = { "ellipse", "point", "capsule" };

static const struct attribute *attributes_of(const xmlNode *node)
{
    return xml_is(node, "image")  ? image_attributes
           : xml_is(node, "text") ? text_attributes
                                  : usual_attributes;
}

static const char *key_of(const struct attribute *attribute)
{
    return attribute->key ? attribute->key : attribute->name;
}

const char *tiled_json_root_name(const char *path, const struct span *root)
{
    const struct span *type = span_member(root, "type");
    bool has_tiles = span_member(root, "tilewidth");
    bool has_object = span_is_object(span_member(root, "object"));
    if (!path_has_extension(path, ".json"))
        return path_has_extension(path, ".tj")    ? (has_object ? "template" : NULL)
               : !has_tiles                       ? NULL
               : path_has_extension(path, ".tsj") ? "tileset"
                                                  : "map";
    /* Tiled wrote no "type" before 1.0, and some exporters still do not. */
    if (has_tiles && span_is_array(span_member(root, "layers")) &&
        span_is_array(span_member(root, "tilesets")))
        return (type ? span_says(type, "map") : !!span_member(root, "orientation")) ? "map" : NULL;
    if (has_tiles && (type ? span_says(type, "tileset") : !!span_member(root, "imagewidth")))
        return "tileset";
    const struct span *object = span_member(root, "object");
    bool is_template = span_says(type, "template") && span_member(object, "rotation");
    return is_template ? "template" : NULL;
}

/* As XML would spell it, for the caller to free. NULL for what is absent or null. */
static char *spell(const struct span *value)
{
    if (!value || *value->start == 'n')
        return NULL;
    if (*value->start == 't' || *value->start == 'f')
        return xstrdup(*value->start == 't' ? "1" : "0");
    char *string = span_string(value);
    return string ? string : xformat("%.*s", (int)value->length, value->start);
}

/* Each element's _private is its value in the text. */
static xmlNode *add_element(xmlNode *parent, const char *name, const struct span *value)
{
    xmlNode *node = xmlNewDocNode(parent->doc, NULL, BAD_CAST name, NULL);
    if (!node)
        out_of_memory();
    xmlAddChild(parent, node);
    node->_private = (void *)value;
    node->line = value->line < USHRT_MAX ? value->line : 0;
    SPAN_EACH (member, span_is_object(value) ? value : NULL) {
        for (const struct attribute *row = attributes_of(node); row->name; row++) {
            char *text = span_has_key(member, key_of(row)) ? spell(member) : NULL;
            if (text)
                xmlSetProp(node, BAD_CAST row->name, BAD_CAST text);
            free(text);
        }
    }
    return node;
}

static void append(struct buffer *out, const char *text, size_t length)
{
    struct error err;
    if (!buffer_append(out, text, length, &err))
        out_of_memory();
}

/* Takes over the text. */
static void append_made(struct buffer *out, char *text)
{
    append(out, text, strlen(text));
    free(text);
}

static char *finish(struct buffer *out, const char *ending)
{
    append(out, ending, strlen(ending) + 1);
    return (char *)out->data;
}

/* For the caller to free. */
static char *spell_points(const struct span *list)
{
    struct buffer out = { 0 };
    SPAN_EACH (point, list) {
        for (int axis = 0; axis < 2; axis++) {
            const struct span *value = span_member(point, axis ? "y" : "x");
            bool is_number = span_is_number(value);
            append(&out, is_number ? value->start : "?", is_number ? value->length : 1);
            append(&out, axis ? " " : ",", 1);
        }
    }
    out.size -= out.size != 0;
    return finish(&out, "");
}

static void add_shapes(xmlNode *node, const struct span *object)
{
    for (size_t i = 0; i < ARRAY_LEN(point_lists); i++) {
        const struct span *list = span_member(object, point_lists[i]);
        if (!span_is_array(list))
            continue;
        char *points = spell_points(list);
        xmlSetProp(add_element(node, point_lists[i], list), BAD_CAST "points", BAD_CAST points);
        free(points);
    }
    for (size_t i = 0; i < ARRAY_LEN(plain_shapes); i++) {
        const struct span *flag = span_member(object, plain_shapes[i]);
        if (flag && *flag->start == 't')
            add_element(node, plain_shapes[i], flag);
    }
}

static const char *layer_name(const struct span *layer)
{
    static const char *const names[] = { "objectgroup", "imagelayer", "group" };
    for (size_t i = 0; i < ARRAY_LEN(names); i++)
        if (span_says(span_member(layer, "type"), names[i]))
            return names[i];
    return "layer";
}

static void add_tree(xmlNode *parent, const char *name, const struct span *object)
{
    if (!span_is_object(object))
        return;
    xmlNode *node = add_element(parent, name, object);
    if (xml_is(node, "object"))
        add_shapes(node, object);
    if ((xml_is(node, "tileset") || xml_is(node, "tile") || xml_is(node, "imagelayer")) &&
        span_member(object, "image"))
        add_element(node, "image", object);
    char *words = xml_is(node, "text") ? span_string(span_member(object, "text")) : NULL;
    if (words)
        xmlNodeAddContent(node, BAD_CAST words);
    free(words);

    for (const struct child *row = children; row < children + ARRAY_LEN(children); row++) {
        const struct span *value = xml_is(node, row->parent) ? span_member(object, row->key) : NULL;
        if (!row->is_list)
            add_tree(node, row->name, value);
        SPAN_EACH (item, row->is_list ? value : NULL)
            add_tree(node, row->name ? row->name : layer_name(item), item);
    }
}

xmlDoc *tiled_json_tree(const struct span *root, const char *root_name)
{
    xmlDoc *tree = xml_new_document();
    add_tree((xmlNode *)tree, root_name, root);
    return tree;
}

/* An attribute's value as JSON, for the caller to free. */
static char *json_of(enum type type, const char *text)
{
    return type == STRING ? json_quote(text)
           : type == FLAG ? xstrdup(strtod(text, NULL) != 0 ? "true" : "false")
                          : xstrdup(decimal_of(strtod(text, NULL)).text);
}

static void write_attribute(struct edits *edits, const xmlNode *node, const struct attribute *row)
{
    const struct span *object = node->_private;
    const char *now = xml_attribute(node, row->name);
    /* The colour key is all that is ever taken away. */
    const struct span *member = now || row->key ? span_member(object, key_of(row)) : NULL;
    char *before = spell(member);
    bool is_needless = !member && xml_is(node, "image");
    if (before && !now) {
        edits_remove_member(edits, object, key_of(row));
    } else if (now && !is_needless && (!before || strcmp(before, now) != 0)) {
        char *json = json_of(row->type, now);
        if (member)
            edits_replace(edits, member, json);
        else
            edits_add_member(edits, object, key_of(row), json);
        free(json);
    }
    free(before);
}

/* Of points that have been rescaled, and so are well formed. */
static double take_coordinate(const char **points)
{
    char *end;
    double value = strtod(*points, &end);
    *points = end + (*end != '\0');
    return value;
}

static void write_points(struct edits *edits, const struct span *list, const char *points)
{
    char *before = spell_points(list);
    SPAN_EACH (point, strcmp(before, points) != 0 ? list : NULL) {
        edits_set_number(edits, span_member(point, "x"), take_coordinate(&points));
        edits_set_number(edits, span_member(point, "y"), take_coordinate(&points));
    }
    free(before);
}

static char *json_of_points(const char *points)
{
    struct buffer out = { 0 };
    append(&out, "[", 1);
    for (const char *at = points ? points + strspn(points, " \t\r\n") : ""; *at;) {
        struct decimal x = decimal_of(take_coordinate(&at)), y = decimal_of(take_coordinate(&at));
        append_made(&out, xformat("{\"x\":%s, \"y\":%s}%s", x.text, y.text, *at ? ", " : ""));
    }
    return finish(&out, "]");
}

static char *json_of_text(const xmlNode *text)
{
    struct buffer out = { 0 };
    append(&out, "{", 1);
    for (const struct attribute *row = text_attributes; row->name; row++) {
        const char *value = xml_attribute(text, row->name);
        if (!value)
            continue;
        append_made(&out, xformat("\"%s\":", row->name));
        append_made(&out, json_of(row->type, value));
        append(&out, ", ", 2);
    }
    xmlChar *words = xmlNodeGetContent(text);
    append_made(&out, xstrdup("\"text\":"));
    append_made(&out, json_quote(words ? (const char *)words : ""));
    xmlFree(words);
    return finish(&out, "}");
}

static void write_element(struct edits *edits, xmlNode *node)
{
    const char *points = xml_attribute(node, "points");
    if (!node->_private) { /* A shape from a template. */
        char *json = xml_is(node, "text") ? json_of_text(node) : json_of_points(points);
        edits_add_member(edits, node->parent->_private, (const char *)node->name, json);
        free(json);
        return;
    }
    if (points)
        write_points(edits, node->_private, points);
    for (const struct attribute *row = attributes_of(node); row->name; row++)
        write_attribute(edits, node, row);
    for (xmlNode *child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child))
        write_element(edits, child);
}

bool tiled_json_write(const struct json_text *text, xmlDoc *tree, struct buffer *out,
                      struct error *err)
{
    struct edits edits = { 0 };
    write_element(&edits, xmlDocGetRootElement(tree));
    bool ok = edits_apply(&edits, text, out, err);
    edits_free(&edits);
    return ok;
}
