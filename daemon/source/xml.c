#include "source/xml.h"

#include <errno.h>
#include <libxml/parser.h>
#include <pthread.h>
#include <string.h>

xmlDoc *xml_parse(struct bytes text, struct error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, xmlInitParser);
    xmlParserCtxt *parser = xmlNewParserCtxt();
    if (!parser) {
        error_set(err, ENOMEM, "cannot be parsed");
        return NULL;
    }
    xmlDoc *document = xmlCtxtReadMemory(
        parser, (const char *)text.data, (int)text.size, NULL, NULL,
        XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_BIG_LINES);
    if (!document) {
        const xmlError *fault = xmlCtxtGetLastError(parser);
        const char *cause = fault && fault->message ? fault->message : "it is empty";
        error_at(err, fault ? fault->line : 0, "not valid XML: %.*s", (int)strcspn(cause, "\n"),
                 cause);
    } else if (document->intSubset && document->intSubset->entities) {
        error_set(err, 0, "declares XML entities, which atlasd does not expand");
        xmlFreeDoc(document);
        document = NULL;
    }
    xmlFreeParserCtxt(parser);
    return document;
}

bool xml_write(xmlDoc *document, struct buffer *out, struct error *err)
{
    xmlChar *text = NULL;
    int size = 0;
    xmlDocDumpMemoryEnc(document, &text, &size, "UTF-8");
    bool ok =
        text ? buffer_append(out, text, size, err) : error_set(err, ENOMEM, "cannot be written");
    xmlFree(text);
    return ok;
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
