/* What Krita calls paint devices: the stored pixels of a layer or a mask, as a tree's rasters. */
#ifndef SOURCE_KRITA_DEVICES_H
#define SOURCE_KRITA_DEVICES_H
#include "source/krita/spaces.h"
#include "source/zip/painting.h"

struct device {
    const struct archive_entry *tiles;
    const struct archive_entry *profile; /* NULL leaves the values as they are. */
    const struct krita_space *space;     /* NULL for a mask. */
    int x, y;
    uint8_t default_pixel[KRITA_MAX_PIXEL_SIZE]; /* Wherever there is no tile. */
};

/* The context of a layer_tree. The caller frees `items`. */
struct devices {
    struct painting *painting;
    struct device *items;
    size_t count;
};

/* Reads the device's default pixel from that entry, if there is one, and finds its bounds. */
bool devices_add(struct devices *devices, struct device device,
                 const struct archive_entry *default_pixel, struct raster *raster,
                 struct error *err);

bool devices_decode_pixels(void *devices, const struct raster *raster, struct rect part,
                           const struct image *into, struct error *err);
bool devices_decode_mask(void *devices, const struct raster *raster, struct rect part,
                         uint8_t *into, struct error *err);

#endif
