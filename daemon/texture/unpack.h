/* GPU formats back to pixels, as a GPU shows them. */
#ifndef TEXTURE_UNPACK_H
#define TEXTURE_UNPACK_H
#include "image/image.h"
#include "protocol/texture.h"

/* Reads one level, of atlasd_texture_size() bytes, into a new image that the caller frees.
 * Only for what our encoders write: ETC2's T, H and planar modes are not known. */
bool unpack_level(enum texture texture, const uint8_t *texels, struct size size,
                  struct image *picture, struct error *err);

enum pvrtc_order {
    PVRTC_MORTON, /* As files and GPUs have them. The sides are powers of two. */
    PVRTC_ROWS,   /* As in a patch. The sides are multiples of 4. */
};

/* Fills the picture from any PVRTC1 of 4 bits a pixel. */
void unpack_pvrtc(const uint8_t *blocks, enum pvrtc_order order, const struct image *picture);

#endif
