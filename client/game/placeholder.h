/* The magenta check that stands in for a missing sprite. */
#ifndef CLIENT_GAME_PLACEHOLDER_H
#define CLIENT_GAME_PLACEHOLDER_H
#include "client/atlasd.h"

void atlasd_placeholder_create(
    struct atlasd_client *client); /* If it is wanted and there is none. */
void atlasd_placeholder_destroy(struct atlasd_client *client);

/* What to draw for a sprite that has no frame. False for nothing. */
bool atlasd_placeholder_frame(const struct atlasd_sprite *sprite, struct atlasd_frame *frame);

#endif
