/* The part of a diff that is about an atlas's frames, their aliases, and its animations. */
#ifndef CLIENT_NET_DIFF_FRAMES_H
#define CLIENT_NET_DIFF_FRAMES_H
#include "client/net/diff_state.h"

/* Comes after the atlas's pages. If it is `replaced`, what the JSON leaves out is gone. */
const char *atlasd_diff_frames(struct diff *diff, struct atlasd_atlas *atlas, json_t *json,
                               bool replaced);

#endif
