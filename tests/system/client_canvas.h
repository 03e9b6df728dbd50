/* A software renderer for the client's batches, which knows only what a GPU would be told. */
#ifndef SYSTEM_CLIENT_CANVAS_H
#define SYSTEM_CLIENT_CANVAS_H
#include "tests/system/client_game.h"

/* Samples the nearest texel at each pixel's centre, does not blend, and culls back faces. */
struct picture render_batch(struct atlasd_batch *batch, int width, int height);
struct picture render_quads(const struct atlasd_quad *quads, int count, int width, int height);
struct picture render_sprite(const struct atlasd_sprite *sprite, const struct atlasd_pose *pose,
                             int width, int height);

#endif
