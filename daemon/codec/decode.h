/* Picture files to pixels, by whichever codec knows them. The bytes decide, not the file's name. */
#ifndef CODEC_DECODE_H
#define CODEC_DECODE_H
#include "codec/codec.h"

/* The codec that writes a file of this name, or NULL. */
const struct codec *codec_that_writes(const char *path);

/* Reads the header, and refuses a file that is cut off, damaged or past the limits as far as that
 * shows without making pixels. Far cheaper than decoding for a PNG. */
bool image_probe(struct bytes file, struct image_info *info, struct error *err);

/* Gives the stored values with straight alpha: metadata changes nothing. */
bool image_decode(struct bytes file, struct image *image, struct error *err);

/* Gives the picture as an editor shows it: upright, and in sRGB unless it is to keep its colours.
 * A gamma chunk changes nothing, and neither does a profile that cannot be used. */
bool image_decode_as_seen(struct bytes file, bool keeps_colours, struct image *image,
                          struct error *err);

/* Likewise for each frame of a file that has a frame_count. The two above give its first frame, or
 * the picture that an APNG keeps for viewers that cannot animate. */
bool image_play(struct bytes file, bool keeps_colours, const struct viewer *viewer,
                struct error *err);

#endif
