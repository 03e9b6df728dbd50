/* Krita's names for its blending modes, which it writes in OpenRaster files too. */
#ifndef SOURCE_KRITA_MODES_H
#define SOURCE_KRITA_MODES_H
#include "source/layers/layers.h"

/* Refuses the layer if that mode cannot be drawn. */
void krita_set_mode(struct layer *layer, const char *name);

#endif
