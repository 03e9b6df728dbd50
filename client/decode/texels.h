/* Downloaded bytes to the pixels of a page or patch. The path's extension tells a picture or a
 * texture file from raw texels. */
#ifndef CLIENT_DECODE_TEXELS_H
#define CLIENT_DECODE_TEXELS_H
#include "client/decode/raw.h"
#include "client/decode/shape.h"
#include "client/io/support.h"

/* With a hook, pictures go to the game's own decoder. */
struct support atlasd_texels_support(enum container container, bool has_hook);

/* The most bytes that a download of one plane can honestly have. */
size_t atlasd_texels_limit(const char *path, const struct shape *shape);

/* Fills `pixels` with one plane and returns NULL, or returns what is wrong. */
const char *atlasd_texels_decode(struct decoder *decoder, const char *path, const void *data,
                                 size_t size, const struct shape *shape, void *pixels);

#endif
