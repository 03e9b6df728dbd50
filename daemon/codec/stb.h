/* stb's readers and writers of BMP and TGA. Private to codec/. */
#ifndef CODEC_STB_H
#define CODEC_STB_H
#include "codec/encode.h"

/* stb makes up the rest of a file that is cut short, and trusts its header, so it is handed only
 * one that has been checked. `title` is for messages. */
bool stb_decode(struct bytes file, const char *title, struct image *image, struct error *err);

bool stb_encode_bmp(struct rows rows, struct buffer *out, struct error *err);
bool stb_encode_tga(struct rows rows, struct buffer *out, struct error *err);

#endif
