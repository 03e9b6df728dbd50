/* Keeps the last good art where a page or file could not be had. Frames and pixels belong together,
 * so an atlas stays as it was, whole, until a manifest brings it up to date. */
#ifndef CLIENT_NET_HOLD_BACK_H
#define CLIENT_NET_HOLD_BACK_H
#include "client/model/update.h"

/* Takes out of a downloaded update what would cost the game art that it has. */
void atlasd_hold_back(struct registry *registry, struct update *update);

#endif
