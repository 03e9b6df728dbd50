/* The pixels of a Photoshop file's layers and masks, decoded as the compositor asks for them. */
#ifndef SOURCE_PSD_RASTERS_H
#define SOURCE_PSD_RASTERS_H
#include "source/layers/layers.h"
#include "source/psd/record.h"

/* Sets all of a tree but its layers. It borrows the file. */
void psd_rasters_start(struct layer_tree *tree, const struct psd *file, bool converts);
void psd_rasters_free(struct layer_tree *tree);

struct raster psd_raster_of_pixels(struct layer_tree *tree, struct rect bounds,
                                   const struct psd_channels *channels);
struct raster psd_raster_of_mask(struct layer_tree *tree, struct rect bounds, struct bytes channel);
struct raster psd_raster_of_flattened(struct layer_tree *tree);

/* Whether the compositor mixes the same numbers as Photoshop does. */
bool psd_is_mixed_as_stored(const struct psd *file);

#endif
