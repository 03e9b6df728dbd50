/* Which page files an engine's loader takes. All of it is pure. */
#ifndef EXPORT_LOADER_H
#define EXPORT_LOADER_H
#include "model/page.h"

/* Sets of containers. */
enum {
    IN_PNG = 1 << CONTAINER_PNG | 1 << CONTAINER_PNG8 | 1 << CONTAINER_AUTO,
    IN_WEBP = 1 << CONTAINER_WEBP,
    IN_AVIF = 1 << CONTAINER_AVIF,
    IN_ANY_PICTURE = IN_PNG | IN_WEBP | IN_AVIF,
    IN_PKM = 1 << CONTAINER_PKM,
    IN_KTX = 1 << CONTAINER_KTX,
    IN_PVR3 = 1 << CONTAINER_PVR,
    IN_PVR2 = 1 << CONTAINER_PVR2,
    IN_PVR_CCZ = 1 << CONTAINER_PVR_CCZ,
    IN_ANY_PVR = IN_PVR3 | IN_PVR2 | IN_PVR_CCZ,
};

struct loader {
    unsigned containers[TEXTURE_COUNT];
    unsigned plane_containers; /* Those beside which it looks for further planes. */
    /* It takes compressed pages only premultiplied and as powers of two, and others only straight.
     */
    bool is_strict_when_compressed;
    /* It takes every mipmap to be at least two blocks each way, as only those of PVRTC are. That
     * leaves square pages of single texels, where it is wrong only about the last. */
    bool miscounts_small_mipmaps;
};

/* The overrides that keep a search from choosing what the loader cannot read. */
const char *loader_search_overrides(const struct loader *loader);

/* The overrides that make the profile's `texture` suit the loader, for the caller to free; or NULL,
 * with an error that lists what it takes. `compressed` has no say: no atlas may be using it. */
char *loader_overrides(const struct loader *loader, const struct profile *profile,
                       struct error *err);

/* The error says why not. A NULL loader takes everything. */
bool loader_takes_atlas(const struct loader *loader, const struct profile *profile,
                        const struct atlas *atlas, struct error *err);

#endif
