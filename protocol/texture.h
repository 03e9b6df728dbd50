/* The formats that a page's texels can have, and the files that can hold them. */
#ifndef PROTOCOL_TEXTURE_H
#define PROTOCOL_TEXTURE_H

enum texture {
    TEXTURE_RGBA8,
    TEXTURE_RGBA4444,
    TEXTURE_RGB565,
    TEXTURE_ETC1,
    TEXTURE_ETC2,
    TEXTURE_PVRTC4,
    TEXTURE_ASTC4X4,
    TEXTURE_ASTC6X6,
    TEXTURE_ASTC8X8,
    TEXTURE_BC1,
    TEXTURE_BC3,
    TEXTURE_COUNT
};

enum container {
    CONTAINER_USUAL, /* The texture's usual one. It has no name. */
    CONTAINER_PNG,
    CONTAINER_PKM,
    CONTAINER_PVR,
    CONTAINER_PVR2,
    CONTAINER_PVR_CCZ,
    CONTAINER_KTX,
    CONTAINER_COUNT
};

extern const char *const atlasd_texture_names[TEXTURE_COUNT];
extern const char *const atlasd_container_names[CONTAINER_COUNT];

#endif
