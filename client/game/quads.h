/* From frames to vertices. The game's thread. */
#ifndef CLIENT_GAME_QUADS_H
#define CLIENT_GAME_QUADS_H
#include "client/atlasd.h"

/* The white quad of a frame whose untrimmed image fills the box. */
void atlasd_fill_box(const struct atlasd_frame *frame, struct atlasd_box box,
                     struct atlasd_quad *quad);
void atlasd_pose_quad(const struct atlasd_pose *pose, struct atlasd_quad *quad);

static inline bool pose_mirrors(const struct atlasd_pose *pose)
{
    return (pose->scale_x < 0) != (pose->scale_y < 0);
}

/* Reverses corners that run anticlockwise. The first and the diagonal stay. */
void atlasd_wind_clockwise(struct atlasd_vertex corners[4]);

#endif
