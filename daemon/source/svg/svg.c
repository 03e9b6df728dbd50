/* SVG files: one picture each, drawn afresh at the size of each order. */
#include "source/source.h"

#ifdef HAVE_RSVG
#include <errno.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/uri.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "codec/decode.h"
#include "source/svg/drawing.h"
#include "source/svg/rsvg.h"
#include "source/xml.h"

enum { MAX_ADDED_MEBIBYTES = 256, MAX_ENTITY_MEBIBYTES = 4 };

struct parsing {
    struct error err; /* First, for the hooks in xml.h. */
    size_t entity_bytes;
};

/* Illustrator spells its namespaces and styles with entities, which are plain text. One that
 * stands for a file is left undefined. */
static void on_entity(void *parser, const xmlChar *name, int type, const xmlChar *public_id,
                      const xmlChar *system_id, xmlChar *content)
{
    if (type != XML_INTERNAL_GENERAL_ENTITY)
        return;
    if (content && strpbrk((const char *)content, "&<"))
        xml_refuse(
            parser,
            "declares an entity that holds markup or another entity, which atlasd does not expand");
    else
        xmlSAX2EntityDecl(parser, name, type, public_id, system_id, content);
}

static xmlEntity *on_reference(void *parser, const xmlChar *name)
{
    struct parsing *parsing = ((xmlParserCtxt *)parser)->_private;
    xmlEntity *entity = xmlSAX2GetEntity(parser, name);
    parsing->entity_bytes += entity ? entity->length : 0;
    if (parsing->entity_bytes <= MAX_ENTITY_MEBIBYTES << 20)
        return entity;
    xml_refuse(parser, "its entities stand for more text than the limit of 4 MiB");
    return NULL;
}

/* The first fault is the cause; the rest follow from it. */
static void on_fault(void *parser, xmlError *fault)
{
    struct error *err = ((xmlParserCtxt *)parser)->_private;
    if (fault->level == XML_ERR_FATAL && fault->message && !err->message[0])
        error_at(err, fault->line, "not a valid SVG: %.*s", (int)strcspn(fault->message, "\n"),
                 fault->message);
}

/* Unlike xml_parse, it fills in entities that are plain text. */
static xmlDoc *parse(struct bytes text, struct error *err)
{
    struct parsing parsing = { .entity_bytes = 0 };
    xmlParserCtxt *parser = xml_new_parser(&parsing.err);
    if (!parser)
        out_of_memory();
    parser->sax->getEntity = on_reference;
    parser->sax->entityDecl = on_entity;
    parser->sax->serror = (xmlStructuredErrorFunc)on_fault;
    xmlDoc *document = xml_read(parser, text, XML_PARSE_NOENT);
    xmlFreeParserCtxt(parser);
    *err = parsing.err;
    if (!document && !err->message[0])
        error_set(err, 0, "not a valid SVG: it is empty");
    return document;
}

static xmlNode *next_element(xmlNode *node)
{
    xmlNode *next = xmlFirstElementChild(node);
    for (; !next && node; node = node->parent)
        next = xmlNextElementSibling(node);
    return next;
}

static bool names_a_file(const xmlAttr *attribute)
{
    if (!xmlStrEqual(attribute->name, BAD_CAST "href") || !attribute->children)
        return false;
    const char *address = (const char *)attribute->children->content;
    return address && *address && *address != '#' && strncasecmp(address, "data:", 5) != 0;
}

/* librsvg decodes an embedded picture whatever its size. Any other fault is left to it. */
static bool check_embedded(const xmlAttr *href, struct error *err)
{
    const char *text = xmlStrEqual(href->name, BAD_CAST "href") && href->children
                           ? (const char *)href->children->content
                           : NULL;
    if (!text || !(text = strstr(text, ";base64,")))
        return true;
    struct buffer file = { 0 };
    if (!rsvg_decode_base64(text + strlen(";base64,"), &file, err))
        return false;
    struct image_info info;
    bool ok = image_probe(buffer_bytes(&file), &info, err) || err->code != EFBIG;
    buffer_free(&file);
    return ok || error_set(err, 0, "an image in it: %s", err->message);
}

static bool inline_image(const struct source_input *input, const char *path, xmlAttr *href,
                         size_t *added, struct error *err)
{
    const struct source_input *image = source_follow(input, path, NULL, err);
    if (!image)
        return false;
    if ((*added += image->bytes.size) > MAX_ADDED_MEBIBYTES << 20)
        return error_set(err, 0,
                         "its images, counted once for each use, are past the limit of %d MiB",
                         MAX_ADDED_MEBIBYTES);
    struct image_info info;
    if (!image_probe(image->bytes, &info, err))
        return error_set(err, 0, "%s: %s", image->name, err->message);
    if (!info.codec->media_type)
        return error_set(err, 0, "%s: a %s cannot be drawn in an SVG", image->name,
                         info.codec->title);
    char *uri = rsvg_data_uri(info.codec->media_type, image->bytes, err);
    if (!uri)
        return false;
    bool ok = xmlSetNsProp(href->parent, href->ns, href->name, BAD_CAST uri);
    free(uri);
    return ok || error_set(err, ENOMEM, "cannot hold %s", image->name);
}

/* With facts, notes the images that an element names. Without, puts them in place of the names. */
static bool follow_images(xmlNode *node, const struct source_input *input, struct facts *facts,
                          size_t *added, struct error *err)
{
    bool is_use = xml_is(node, "use"), ok = true;
    if (!is_use && !xml_is(node, "image") && !xml_is(node, "feImage"))
        return true;
    for (xmlAttr *href = node->properties; ok && href; href = href->next) {
        if (!names_a_file(href)) {
            ok = !facts || check_embedded(href, err);
            continue;
        }
        char *path = xmlURIUnescapeString((const char *)href->children->content, 0, NULL);
        if (!path)
            out_of_memory();
        if (is_use)
            ok = error_set(err, 0, "uses \"%s\", but shapes in other files are not read", path);
        else if (!xmlCheckUTF8(BAD_CAST path))
            ok = error_set(err, 0, "names an image by a path that is not UTF-8");
        else if (facts)
            facts_add_link(facts, path, LINK_READS);
        else
            ok = inline_image(input, path, href, added, err);
        xmlFree(path);
    }
    if (!ok)
        err->line = (int)xmlGetLineNo(node);
    return ok;
}

/* librsvg would parse the XML in a data: address by itself, entities and all. */
static bool check_includes(const xmlNode *node, struct error *err)
{
    return !xml_is(node, "include") || !node->ns ||
           !xmlStrEqual(node->ns->href, BAD_CAST "http://www.w3.org/2001/XInclude") ||
           error_at(err, (int)xmlGetLineNo(node), "has an XInclude, which atlasd does not follow");
}

static struct drawing *open_drawing(const struct source_input *input, struct facts *facts,
                                    struct error *err)
{
    xmlDoc *document = parse(input->bytes, err);
    if (!document)
        return NULL;
    xmlNode *root = xmlDocGetRootElement(document);
    bool ok = xml_is(root, "svg") ||
              error_at(err, (int)xmlGetLineNo(root), "not an SVG: its first element is not <svg>");
    size_t added = 0;
    for (xmlNode *node = root; ok && node; node = next_element(node))
        ok = check_includes(node, err) && follow_images(node, input, facts, &added, err);

    xmlDtd *declarations = xmlGetIntSubset(document);
    xmlUnlinkNode((xmlNode *)declarations);
    struct buffer text = { 0 };
    ok = ok && xml_write(document, &text, err);
    xmlFreeDtd(declarations);
    xmlFreeDoc(document);
    struct drawing *drawing = ok ? drawing_open(buffer_bytes(&text), err) : NULL;
    buffer_free(&text);
    return drawing;
}

static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    (void)path;
    struct drawing *drawing = open_drawing(&(struct source_input){ .bytes = bytes }, facts, err);
    if (!drawing)
        return false;
    facts->size = drawing_size(drawing);
    drawing_close(drawing);
    return true;
}

/* The size to draw a frame at: the order's, unless the next cell would then start inside a pixel.
 * Such a grid is drawn at a whole multiple, and its cells are shrunk. */
static struct size size_to_draw(const struct order *order, struct size frame)
{
    struct size made = order_size(order, frame);
    int64_t margin = order->grid.margin, spacing = order->grid.spacing;
    bool keeps_shape = (int64_t)made.width * frame.height == (int64_t)made.height * frame.width;
    if ((!margin && !spacing) || (keeps_shape && margin * made.width % frame.width == 0 &&
                                  spacing * made.width % frame.width == 0))
        return made;
    int multiple = MAX(made.width / frame.width, made.height / frame.height) + 1;
    return (struct size){ frame.width * multiple, frame.height * multiple };
}

static int in_proportion(int length, int now, int before)
{
    return (int)MIN((int64_t)length * now / before, INT32_MAX);
}

static bool fill_order(struct drawing *drawing, const struct order *order, struct product *product,
                       struct error *err)
{
    struct size whole = drawing_size(drawing);
    struct size frame = order->grid.cell.width ? order->grid.cell : whole;
    struct size made = order_size(order, frame), drawn = size_to_draw(order, frame);
    struct order rest = *order;
    rest.factor[0] = (double)made.width / drawn.width;
    rest.factor[1] = (double)made.height / drawn.height;
    if (order->grid.cell.width)
        rest.grid =
            (struct grid){ drawn, in_proportion(order->grid.margin, drawn.width, frame.width),
                           in_proportion(order->grid.spacing, drawn.width, frame.width) };

    const double scale[] = { (double)drawn.width / frame.width,
                             (double)drawn.height / frame.height };
    struct size size = { in_proportion(whole.width, drawn.width, frame.width),
                         in_proportion(whole.height, drawn.height, frame.height) };
    struct image picture;
    if (!drawing_paint(drawing, size, scale, &picture, err))
        return false;
    bool ok = products_add_picture(product, &rest, 1, &picture, NULL, err);
    image_free(&picture);
    for (size_t i = 0; i < product->count; i++)
        product->parts[i].source_size = frame;
    return ok;
}

static bool render(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    struct drawing *drawing = open_drawing(input, NULL, err);
    bool ok = drawing != NULL;
    for (size_t i = 0; ok && i < count; i++)
        ok = fill_order(drawing, &orders[i], &products[i], err);
    drawing_close(drawing);
    return ok;
}
#else
static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    (void)path, (void)bytes, (void)facts;
    return error_set(err, 0,
                     "this atlasd was built without librsvg, so it cannot draw SVG; "
                     "export the picture as PNG, or ship the file undrawn with the rule as=file, "
                     "or build atlasd from source with librsvg");
}
#endif

const struct source_kind source_svg = {
    .name = "svg",
    .extensions = ".svg",
    .yield = YIELDS_PICTURE,
    .is_picture = true,
    .is_vector = true,
    .max_mebibytes = 64,
    .inspect = inspect,
#ifdef HAVE_RSVG
    .render = render,
#endif
};
