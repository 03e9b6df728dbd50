/* Tiled's maps, tilesets and templates: recognising them, and following their links. */
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "source/tiled/document.h"
#include "source/tiled/grid.h"
#include "source/tiled/rescale.h"

xmlNode *tiled_child(xmlNode *node, const char *element)
{
    for (xmlNode *child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child))
        if (xml_is(child, element))
            return child;
    return NULL;
}

bool tiled_says(const xmlNode *node, const char *name, const char *value)
{
    const char *text = xml_attribute(node, name);
    return text && strcmp(text, value) == 0;
}

const char *tiled_link_attribute(const xmlNode *node)
{
    const char *name = xml_is(node, "object")                             ? "template"
                       : xml_is(node, "image") || xml_is(node, "tileset") ? "source"
                                                                          : NULL;
    const char *path = name ? xml_attribute(node, name) : NULL;
    /* Automapping rules name a tileset that is built into Tiled. */
    return path && *path && strncmp(path, ":/", 2) != 0 && strncmp(path, "qrc:", 4) != 0 ? name
                                                                                         : NULL;
}

/* In document order, but for the tiles in a layer's data. */
static xmlNode *next_element(xmlNode *node)
{
    xmlNode *next = xml_is(node, "data") ? NULL : xmlFirstElementChild(node);
    for (; !next && node->type == XML_ELEMENT_NODE; node = node->parent)
        next = xmlNextElementSibling(node);
    return next;
}

/* The next element that names a file. */
static xmlNode *next_link(xmlNode *node)
{
    do
        node = next_element(node);
    while (node && !tiled_link_attribute(node));
    return node;
}

static const char *linked_path(const xmlNode *link)
{
    return xml_attribute(link, tiled_link_attribute(link));
}

static bool has_embedded_image(xmlNode *node)
{
    while (node && !(xml_is(node, "image") && tiled_child(node, "data")))
        node = next_element(node);
    return node;
}

/* What cannot be rescaled, such as a tileset in Lua, keeps all else at its own size. */
static enum link_role role_of(const xmlNode *link)
{
    const char *written = linked_path(link);
    if (xml_is(link, "image"))
        return tile_image_role(written);
    return tiled_may_be_named(written) ? LINK_READS : LINK_AS_IS;
}

bool tiled_may_be_named(const char *path)
{
    return path_has_extension(path, source_tiled.extensions) || path_has_extension(path, ".json");
}

static void add_links(const char *path, xmlNode *root, struct facts *facts)
{
    if (has_embedded_image(root))
        facts_add_link(facts, path_name(path), LINK_AS_IS);
    struct map *seen = NULL;
    for (xmlNode *link = next_link(root); link; link = next_link(link)) {
        if (!map_find(seen, linked_path(link)))
            facts_add_link(facts, linked_path(link), role_of(link));
        map_set(&seen, linked_path(link), NULL);
    }
    release(seen);
}

static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    struct tiled_document *document = tiled_document_parse(path, bytes, err);
    if (!document)
        return false;
    if (document->root)
        add_links(path, document->root, facts);
    else
        facts->kind = &source_plain;
    struct map_grid grid;
    bool ok = true;
    if (xml_is(document->root, "map") && (ok = map_grid_read(document->root, &grid, err)))
        map_grid_remember(&grid, facts);
    release(document);
    return ok;
}

/* For the caller to free: the path that the link has in what ships. NULL if it leads nowhere. */
static char *shipped_path(const struct source_input *input, const xmlNode *link, struct error *err)
{
    const char *reference;
    if (!source_follow(input, linked_path(link), &reference, err))
        return NULL;
    return xml_is(link, "image") ? tile_image_name(reference) : xstrdup(reference);
}

/* What the links of one file come to. */
struct survey {
    bool is_scaled;     /* For any order. */
    bool is_renamed;    /* A path in it has to change. */
    struct map *images; /* Those that it owns, as empty tile_images, by name. */
};

static bool check_link(const struct source_input *input, const xmlNode *link, struct survey *survey,
                       struct error *err)
{
    const char *written = linked_path(link);
    const struct source_input *target = source_follow(input, written, NULL, err);
    if (!target) {
        err->line = line_of(link);
        return false;
    }
    char *path = shipped_path(input, link, err);
    survey->is_renamed |= strcmp(written, path) != 0;
    free(path);
    if (role_of(link) == LINK_OWNS) {
        struct source_input *image = shared_copy(target, sizeof *target);
        const struct source_input *known = map_get(survey->images, target->name);
        /* A colour key is one of the stored values. */
        image->keeps_colours |= xml_attribute(link, "trans") || (known && known->keeps_colours);
        map_give(&survey->images, target->name, image);
    }
    if (!survey->is_scaled)
        return true;
    const struct source_kind *kind = target->facts->kind;
    if (!xml_is(link, "image"))
        return kind == &source_tiled ||
               error_at(err, line_of(link), "needs \"%s\", which is not in Tiled's %s", written,
                        path_has_extension(written, ".tsx .tx") ? "XML" : "JSON");
    return kind->decode ||
           error_at(err, line_of(link), "needs \"%s\", which is not a plain picture", written);
}

static bool rescale_root(struct rescale *rescale, xmlNode *root)
{
    return xml_is(root, "map")       ? rescale_map(rescale, root)
           : xml_is(root, "tileset") ? rescale_tileset(rescale, root)
                                     : rescale_template(rescale, root);
}

/* Uses up *parsed, or else parses the file again: a copy of a large tree would double the memory.
 */
static bool add_rewritten(struct rescale *rescale, struct tiled_document **parsed,
                          struct product *product)
{
    const struct source_input *input = rescale->input;
    struct tiled_document *document =
        *parsed ? *parsed : tiled_document_parse(input->name, input->bytes, rescale->err);
    *parsed = NULL;
    if (!document)
        return false;
    xmlNode *root = document->root;
    bool ok = !order_is_scaled(rescale->order) || rescale_root(rescale, root);
    for (xmlNode *link = next_link(root); ok && link; link = next_link(link)) {
        char *path = shipped_path(input, link, rescale->err);
        ok = path;
        if (ok)
            xmlSetProp(link, BAD_CAST tiled_link_attribute(link), BAD_CAST path);
        free(path);
    }

    struct buffer text = { 0 };
    ok = ok && tiled_document_write(document, &text, rescale->err);
    if (ok)
        product_add_file(product, NULL, &text);
    buffer_free(&text);
    release(document);
    return ok;
}

static bool render(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    struct tiled_document *document = tiled_document_parse(input->name, input->bytes, err);
    xmlNode *root = document ? document->root : NULL;
    if (!root) {
        release(document);
        return false;
    }
    struct survey survey = { 0 };
    for (size_t i = 0; i < count; i++)
        survey.is_scaled |= order_is_scaled(&orders[i]);
    bool ok = true;
    for (xmlNode *link = next_link(root); ok && link; link = next_link(link))
        ok = check_link(input, link, &survey, err);

    struct map **layouts = xcalloc(count, sizeof(struct map *));
    for (size_t i = 0; ok && i < count; i++) {
        struct rescale rescale = { .input = input, .order = &orders[i], .err = err };
        ok = survey.is_renamed || order_is_scaled(&orders[i])
                 ? add_rewritten(&rescale, &document, &products[i])
                 : product_add_copy(&products[i], NULL, input->bytes, err);
        layouts[i] = rescale.tile_images;
        release(rescale.templates);
    }
    release(document);
    MAP_EACH (entry, survey.images)
        ok = ok && tile_image_add(entry->value, layouts, orders, count, products, err);

    for (size_t i = 0; i < count; i++)
        release(layouts[i]);
    free(layouts);
    release(survey.images);
    return ok;
}

const struct source_kind source_tiled = { .name = "tiled",
                                          .extensions = ".tmx .tsx .tx .tmj .tsj .tj",
                                          .yield = YIELDS_FILES,
                                          .max_mebibytes = 256,
                                          .inspect = inspect,
                                          .render = render };
