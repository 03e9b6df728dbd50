#include "protocol/texture.h"

const char *const atlasd_texture_names[TEXTURE_COUNT] = {
    "rgba8",   "rgba4444", "rgb565",  "etc1", "etc2", "pvrtc4",
    "astc4x4", "astc6x6",  "astc8x8", "bc1",  "bc3",
};

const char *const atlasd_container_names[CONTAINER_COUNT] = {
    [CONTAINER_PNG] = "png", "pkm", "pvr", "pvr2", "pvr.ccz", "ktx",
};
