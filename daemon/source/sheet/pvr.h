/* Uncompressed PVR textures, versions 2 and 3: plain, in a CCZ or in gzip. */
#ifndef SOURCE_SHEET_PVR_H
#define SOURCE_SHEET_PVR_H
#include "image/image.h"

/* Gives the largest level as it is stored, and whether the header calls that premultiplied. */
bool pvr_decode(struct bytes file, struct image *image, bool *is_premultiplied, struct error *err);

/* Of all its levels, in any format, once inflated. 0 if it is no PVR, or is encrypted. */
int64_t pvr_texel_bytes(struct bytes file);

#endif
