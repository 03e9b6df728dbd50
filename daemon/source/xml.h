/* XML from a user's file. Nothing is fetched, no entity is expanded and nothing is printed. */
#ifndef SOURCE_XML_H
#define SOURCE_XML_H
#include <libxml/tree.h>

#include "base/buffer.h"

/* For the caller to xmlFreeDoc. NULL on failure, with the line. */
xmlDoc *xml_parse(struct bytes text, struct error *err);

xmlDoc *xml_new_document(void); /* Empty, for the caller to xmlFreeDoc. */

/* Appends the document to *out, in UTF-8. */
bool xml_write(xmlDoc *document, struct buffer *out, struct error *err);

bool xml_is(const xmlNode *node, const char *element);            /* Accepts NULL. */
const char *xml_attribute(const xmlNode *node, const char *name); /* Borrowed, or NULL. */

/* Without parsing: whether the text opens with this element, or ends before that shows. */
bool xml_may_open_with(const char *text, const char *root);

/* The steps of xml_parse, for a caller that adds hooks of its own. The parser keeps `err` as its
 * _private, and is for the caller to xmlFreeParserCtxt; NULL if there is no memory. */
xmlParserCtxt *xml_new_parser(struct error *err);
xmlDoc *xml_read(xmlParserCtxt *parser, struct bytes text, int options);
void xml_refuse(xmlParserCtxt *parser, const char *why); /* Stops it, with that cause. */

#endif
