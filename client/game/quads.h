/* From frames to vertices. The game's thread. */
#ifndef CLIENT_GAME_QUADS_H
#define CLIENT_GAME_QUADS_H
#include "client/atlasd.h"

/* Reverses corners that run anticlockwise. The first and the diagonal stay. */
void atlasd_wind_clockwise(struct atlasd_vertex corners[4]);

#endif
