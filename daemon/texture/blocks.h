/* The block encoders behind texture/texture.h. Private to texture/. Pure: any thread, and the same
 * bytes on every CPU.
 *
 * Each takes a picture whose sides are whole blocks, and writes its blocks in rows from the top. */
#ifndef TEXTURE_BLOCKS_H
#define TEXTURE_BLOCKS_H
#include "base/pool.h"
#include "image/image.h"

/* Colour counts wherever a texel may show: also at alpha 0, which filtering reaches. */
void blocks_etc1(const struct image *picture, uint8_t *out);
void blocks_etc2(const struct image *picture, uint8_t *out); /* RGBA8 */

/* A whole level at once, since it wraps round at the edges. The sides need not be powers of two. */
bool blocks_pvrtc(const struct image *picture, struct pool *pool, uint8_t *out, struct error *err);

#endif
