/* Tiled's maps, tilesets and templates: recognising them, and following their links. */
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "codec/decode.h"
#include "source/bitmap.h"
#include "source/tiled/grid.h"
#include "source/tiled/rescale.h"

static const struct format {
    const char *extension, *root;
    bool (*rescale)(struct rescale *rescale, xmlNode *root);
} formats[] = {
    { ".tmx", "map", rescale_map },
    { ".tsx", "tileset", rescale_tileset },
    { ".tx", "template", rescale_template },
};

static const struct format *format_of(const char *path)
{
    size_t i = 0;
    while (i + 1 < ARRAY_LEN(formats) && !path_has_extension(path, formats[i].extension))
        i++;
    return &formats[i];
}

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

/* What cannot be rescaled, such as a GIF or a JSON tileset, keeps all else at its own size. */
static enum link_role role_of(const xmlNode *link)
{
    const char *written = linked_path(link);
    if (!xml_is(link, "image"))
        return path_has_extension(written, source_tiled.extensions) ? LINK_READS : LINK_AS_IS;
    return codec_that_writes(written) ? LINK_OWNS : LINK_AS_IS;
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
    const char *element = format_of(path)->root;
    xmlDoc *document = xml_parse(bytes, err);
    if (!document && xml_may_open_with(bytes.size ? (const char *)bytes.data : "", element))
        return false;
    xmlNode *root = document ? xmlDocGetRootElement(document) : NULL;
    if (!xml_is(root, element)) {
        facts->kind = &source_plain;
        xmlFreeDoc(document);
        return true;
    }

    add_links(path, root, facts);
    struct map_grid grid;
    bool ok = true;
    if (xml_is(root, "map") && (ok = map_grid_read(root, &grid, err)))
        map_grid_remember(&grid, facts);
    xmlFreeDoc(document);
    return ok;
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
    const char *written = linked_path(link), *reference;
    const struct source_input *target = source_follow(input, written, &reference, err);
    if (!target) {
        err->line = line_of(link);
        return false;
    }
    survey->is_renamed |= strcmp(written, reference) != 0;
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
               error_at(err, line_of(link), "needs \"%s\", which is not in Tiled's XML", written);
    return kind->codec ||
           error_at(err, line_of(link), "needs \"%s\", which is not a plain picture", written);
}

static bool add_rewritten(struct rescale *rescale, xmlDoc *original, struct product *product)
{
    const struct source_input *input = rescale->input;
    xmlDoc *document = xmlCopyDoc(original, 1);
    if (!document)
        return error_set(rescale->err, 0, "is too large to copy");
    xmlNode *root = xmlDocGetRootElement(document);
    bool ok = !order_is_scaled(rescale->order) || format_of(input->name)->rescale(rescale, root);
    for (xmlNode *link = next_link(root); ok && link; link = next_link(link)) {
        const char *reference;
        ok = source_follow(input, linked_path(link), &reference, rescale->err);
        if (ok)
            xmlSetProp(link, BAD_CAST tiled_link_attribute(link), BAD_CAST reference);
    }

    struct buffer text = { 0 };
    ok = ok && xml_write(document, &text, rescale->err);
    if (ok)
        product_add_file(product, NULL, &text);
    buffer_free(&text);
    xmlFreeDoc(document);
    return ok;
}

/* Decodes it at most once, for all the orders. */
static bool add_image(const struct source_input *image, const struct rescale *rescales,
                      size_t count, struct product *products, struct error *err)
{
    struct image picture = { 0 };
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const struct tile_image *tiles = map_get(rescales[i].tile_images, image->name);
        if (!tiles) {
            ok = bitmap_pass_on(&products[i], image->name, image, err);
            continue;
        }
        if (!picture.pixels && (ok = source_decode(image, &picture, err)))
            tile_image_apply_key(tiles, &picture);
        ok = ok && tile_image_draw(tiles, &picture, rescales[i].order, &products[i], err);
    }
    image_free(&picture);
    return ok;
}

static bool render(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    xmlDoc *document = xml_parse(input->bytes, err);
    if (!document)
        return false;
    xmlNode *root = xmlDocGetRootElement(document);
    struct survey survey = { 0 };
    for (size_t i = 0; i < count; i++)
        survey.is_scaled |= order_is_scaled(&orders[i]);
    bool ok = true;
    for (xmlNode *link = next_link(root); ok && link; link = next_link(link))
        ok = check_link(input, link, &survey, err);

    struct rescale *rescales = xcalloc(count, sizeof *rescales);
    for (size_t i = 0; ok && i < count; i++) {
        rescales[i] = (struct rescale){ .input = input, .order = &orders[i], .err = err };
        ok = survey.is_renamed || order_is_scaled(&orders[i])
                 ? add_rewritten(&rescales[i], document, &products[i])
                 : product_add_copy(&products[i], NULL, input->bytes, err);
    }
    xmlFreeDoc(document);
    MAP_EACH (entry, survey.images)
        ok = ok && add_image(entry->value, rescales, count, products, err);

    for (size_t i = 0; i < count; i++) {
        release(rescales[i].tile_images);
        release(rescales[i].templates);
    }
    free(rescales);
    release(survey.images);
    return ok;
}

const struct source_kind source_tiled = { .name = "tiled",
                                          .extensions = ".tmx .tsx .tx",
                                          .yield = YIELDS_FILES,
                                          .max_mebibytes = 256,
                                          .inspect = inspect,
                                          .render = render };
