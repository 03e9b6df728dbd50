/* From frames to vertices. The game's thread. */
#ifndef CLIENT_GAME_QUADS_H
#define CLIENT_GAME_QUADS_H
#include "client/atlasd.h"

/* The white quad of a frame whose untrimmed image fills the box. */
void atlasd_fill_box(const struct atlasd_frame *frame, struct atlasd_box box,
                     struct atlasd_quad *quad);
void atlasd_pose_quad(const struct atlasd_pose *pose, struct atlasd_quad *quad);

/* Reverses corners that run anticlockwise. The first and the diagonal stay. */
void atlasd_wind_clockwise(struct atlasd_vertex corners[4]);

#endif
