#include "source/xml.h"

#include <errno.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/xmlsave.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "os/lock.h"

/* A map's layer can pass libxml2's limit on text. Lifting that lifts those on entities and depth
 * too, so these two hooks stand in for them. */
enum { MAX_DEPTH = 256, MAX_ATTRIBUTES = 256 };

void xml_refuse(xmlParserCtxt *parser, const char *why)
{
    error_at((struct error *)parser->_private, xmlSAX2GetLineNumber(parser), "%s", why);
    xmlStopParser(parser);
    parser->wellFormed = false;
}

static void on_entity(void *parser, const xmlChar *name, int type, const xmlChar *public_id,
                      const xmlChar *system_id, xmlChar *content)
{
    (void)name, (void)type, (void)public_id, (void)system_id, (void)content;
    xml_refuse(parser, "declares XML entities, which atlasd does not expand");
}

static int depth_of(const xmlNode *node)
{
    int depth = 0;
    for (; node && node->type == XML_ELEMENT_NODE; node = node->parent)
        depth++;
    return depth;
}

static void on_start_element(void *parser, const xmlChar *name, const xmlChar *prefix,
                             const xmlChar *uri, int namespace_count, const xmlChar **namespaces,
                             int attribute_count, int defaulted_count, const xmlChar **attributes)
{
    if (depth_of(((xmlParserCtxt *)parser)->node) >= MAX_DEPTH)
        xml_refuse(parser, "nests XML elements more than 256 deep");
    else if (attribute_count + namespace_count > MAX_ATTRIBUTES)
        xml_refuse(parser, "has an element with more attributes than the limit of 256");
    else
        xmlSAX2StartElementNs(parser, name, prefix, uri, namespace_count, namespaces,
                              attribute_count, defaulted_count, attributes);
}

static void start_library(void)
{
    static struct once once = ONCE_INITIALIZER;
    once_run(&once, xmlInitParser);
}

xmlDoc *xml_new_document(void)
{
    start_library();
    xmlDoc *document = xmlNewDoc(NULL);
    if (!document)
        out_of_memory();
    return document;
}

xmlParserCtxt *xml_new_parser(struct error *err)
{
    start_library();
    xmlParserCtxt *parser = xmlNewParserCtxt();
    if (!parser) {
        error_set(err, ENOMEM, "cannot be parsed");
        return NULL;
    }
    *err = (struct error){ 0 };
    parser->_private = err;
    parser->sax->entityDecl = on_entity;
    parser->sax->startElementNs = on_start_element;
    return parser;
}

/* libxml2 tells the thread of these, not the parser, and would print them. */
static void on_conversion_fault(void *context, xmlError *fault)
{
    struct error *err = context;
    /* Newer releases report it as a fault of the input. */
    bool is_conversion = fault->domain == XML_FROM_I18N ||
                         (fault->domain == XML_FROM_IO && fault->code == XML_ERR_INVALID_ENCODING);
    if (is_conversion && !err->message[0])
        error_set(err, 0, "is not in the encoding that it declares; save it as UTF-8");
}

xmlDoc *xml_read(xmlParserCtxt *parser, struct bytes text, int options)
{
    xmlSetStructuredErrorFunc(parser->_private, (xmlStructuredErrorFunc)on_conversion_fault);
    xmlDoc *document = xmlCtxtReadMemory(parser, (const char *)text.data, (int)text.size, NULL,
                                         NULL, XML_PARSE_NONET | options);
    xmlSetStructuredErrorFunc(NULL, NULL);
    return document;
}

xmlDoc *xml_parse(struct bytes text, struct error *err)
{
    xmlParserCtxt *parser = xml_new_parser(err);
    if (!parser)
        return NULL;
    xmlDoc *document =
        xml_read(parser, text,
                 XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_BIG_LINES | XML_PARSE_HUGE);
    if (!document && !err->message[0]) {
        const xmlError *fault = xmlCtxtGetLastError(parser);
        const char *cause = fault && fault->message ? fault->message : "it is empty";
        error_at(err, fault ? fault->line : 0, "not valid XML: %.*s", (int)strcspn(cause, "\n"),
                 cause);
    }
    xmlFreeParserCtxt(parser);
    return document;
}

struct writing {
    struct buffer *out;
    bool has_failed;
};

/* libxml2 would print a failure, so it is not told. */
static int write_piece(void *context, const char *piece, int size)
{
    struct writing *writing = context;
    writing->has_failed |= !buffer_append(writing->out, piece, size, &(struct error){ 0 });
    return size;
}

bool xml_write(xmlDoc *document, struct buffer *out, struct error *err)
{
    struct writing writing = { .out = out };
    xmlSaveCtxt *saver = xmlSaveToIO(write_piece, NULL, &writing, "UTF-8", XML_SAVE_AS_XML);
    bool ok = saver && xmlSaveDoc(saver, document) >= 0;
    ok = saver && xmlSaveClose(saver) >= 0 && ok && !writing.has_failed;
    return ok || error_set(err, ENOMEM, "cannot be written");
}

bool xml_is(const xmlNode *node, const char *element)
{
    return node && node->type == XML_ELEMENT_NODE && strcmp((const char *)node->name, element) == 0;
}

const char *xml_attribute(const xmlNode *node, const char *name)
{
    /* With no entities, a value is one text node. */
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
        if (strcmp((const char *)attribute->name, name) == 0)
            return attribute->children && attribute->children->content
                       ? (const char *)attribute->children->content
                       : "";
    return NULL;
}

bool xml_may_open_with(const char *text, const char *root)
{
    text += has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
    for (;;) {
        text += strspn(text, " \t\r\n");
        if (!has_prefix(text, "<?") && !has_prefix(text, "<!"))
            break;
        bool has_declarations = has_prefix(text, "<!DOCTYPE") && text[strcspn(text, "[>")] == '[';
        const char *end = strstr(text, has_prefix(text, "<!--") ? "-->"
                                       : has_declarations       ? "]>"
                                                                : ">");
        if (!end)
            return true;
        text = strchr(end, '>') + 1;
    }
    if (*text != '<')
        return !*text;
    size_t length = strcspn(++text, " \t\r\n/>");
    return strncmp(text, root, length) == 0 && (!root[length] || !text[length]);
}
