/* The numbers in Tiled's attributes.
 * Private to tiled*.c. Errors give the element's line. */
#ifndef SOURCE_TILED_NUMBERS_H
#define SOURCE_TILED_NUMBERS_H
#include "base/geometry.h"
#include "source/xml.h"

/* New pixels for each old one, across and down. */
struct ratio {
    double x, y;
};

static inline struct ratio ratio_between(struct size from, struct size to)
{
    return (struct ratio){ (double)to.width / from.width, (double)to.height / from.height };
}

static inline int line_of(const xmlNode *node)
{
    return (int)xmlGetLineNo(node);
}

/* Reads a whole number of at least `least`. Where the attribute is absent, *value is its default,
 * and a default below `least` means that it is required. */
bool tiled_read(const xmlNode *node, const char *name, int least, int *value, struct error *err);
bool tiled_read_tile_size(const xmlNode *node, struct size *size, struct error *err);

void tiled_write(xmlNode *node, const char *name, double value);
void tiled_write_size(xmlNode *node, const char *width, const char *height, struct size size);

/* Each multiplies those of the attributes that are there. */
bool tiled_scale(xmlNode *node, const char *x, const char *y, struct ratio by, struct error *err);
bool tiled_scale_whole(xmlNode *node, const char *x, const char *y, struct ratio by,
                       struct error *err);
bool tiled_scale_points(xmlNode *node, struct ratio by, struct error *err);

#endif
