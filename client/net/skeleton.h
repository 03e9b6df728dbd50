/* A manifest's text with each frame replaced by its offset in that text. Frames are nearly all of a
 * large manifest, and parsing them one by one spares building a tree of ten times its size. */
#ifndef CLIENT_NET_SKELETON_H
#define CLIENT_NET_SKELETON_H
#include "client/io/json.h"

/* It checks nothing: what is malformed fails when it is parsed. False for lack of memory. */
bool atlasd_skeleton_write(struct text *skeleton, const char *manifest, size_t size);

/* The frame that such an offset stands for, which is the caller's; or NULL. */
json_t *atlasd_skeleton_frame(const char *manifest, size_t size, const json_t *offset);

#endif
