/* Shows Tiled's JSON as the tree of elements that its XML has, and carries changes to that tree
 * back into the text. The tree holds only what names a file or bears on a length. */
#ifndef SOURCE_TILED_JSON_H
#define SOURCE_TILED_JSON_H
#include "source/json_text.h"
#include "source/xml.h"

/* "map", "tileset" or "template"; or NULL if the file is none of these. */
const char *tiled_json_root_name(const char *path, const struct span *root);

/* For the caller to xmlFreeDoc, before the text is freed. */
xmlDoc *tiled_json_tree(const struct span *root, const char *root_name);

/* Appends the text to *out, with all that has been changed in its tree. */
bool tiled_json_write(const struct json_text *text, xmlDoc *tree, struct buffer *out,
                      struct error *err);

#endif
