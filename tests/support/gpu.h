/* Textures as OpenGL ES reads them: Mesa's software renderer, which needs no display. One thread.
 */
#ifndef SUPPORT_GPU_H
#define SUPPORT_GPU_H
#include <stdint.h>

#include "protocol/texture.h"

/* Gives R, G, B, A bytes in rows from the top, which the caller frees. The texels hold the levels
 * from the largest to at least that one. Fails the test if GL refuses them. Mesa has every format
 * but PVRTC. */
uint8_t *gpu_decode_level(enum texture texture, int width, int height, const void *texels,
                          size_t size, int level);

static inline uint8_t *gpu_decode(enum texture texture, int width, int height, const void *texels,
                                  size_t size)
{
    return gpu_decode_level(texture, width, height, texels, size, 0);
}

/* For a test that calls GL itself, which it may after the first. Not on Windows. The second gives
 * what `draw` leaves in a new target, as gpu_decode does. */
void gpu_use_shaders(const char *vertex, const char *fragment);
uint8_t *gpu_draw(int width, int height, void (*draw)(void *user), void *user);

/* GL's name for the format. */
unsigned gpu_internal_format(enum texture texture);

#endif
