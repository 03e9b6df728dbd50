/* A map, tileset or template in either of Tiled's forms, as one kind of tree. Private to this
 * folder. */
#ifndef SOURCE_TILED_DOCUMENT_H
#define SOURCE_TILED_DOCUMENT_H
#include "source/json_text.h"
#include "source/xml.h"

/* A shared block (base/memory.h), which borrows the file's bytes. */
struct tiled_document {
    xmlDoc *tree;
    xmlNode *root;         /* NULL if the file only shares an extension with Tiled's. */
    struct json_text json; /* Empty for XML. */
};

/* NULL, with an error, for a file of Tiled's that is broken. */
struct tiled_document *tiled_document_parse(const char *path, struct bytes bytes,
                                            struct error *err);

/* Appends its tree, as that has been changed, to *out in the document's own form. */
bool tiled_document_write(const struct tiled_document *document, struct buffer *out,
                          struct error *err);

#endif
