/* A frame's mesh as TexturePacker writes one: "vertices" in the untrimmed picture, "verticesUV" in
 * the page's pixels, both whole and with y down, and "triangles". Pure; any thread. */
#ifndef EXPORT_FORMATS_POLYGON_H
#define EXPORT_FORMATS_POLYGON_H
#include "model/snapshot.h"

/* The texts round each list's key and numbers. A tuple is one vertex or one triangle. */
struct polygon_syntax {
    const char *before_key, *after_key;
    const char *within_tuple, *between_tuples, *end;
};

/* Where meshes were asked for, a frame that stays a quad is written as a polygon of four corners:
 * a cocos2d-x sprite that has shown a polygon keeps it until a frame brings another. A nine-slice
 * gets nothing, since that engine cannot slice a polygon. */
void polygon_write(struct buffer *out, const struct frame *frame,
                   const struct polygon_syntax *syntax);

#endif
