/* Holds on atlases, and the calls that wait to hear how their load ended. The game's thread. */
#ifndef CLIENT_GAME_LOADS_H
#define CLIENT_GAME_LOADS_H
#include "client/atlasd.h"

/* Runs the `progress` and `done` callbacks that are due; all of them, if closing. */
void atlasd_loads_report(struct atlasd_client *client);

/* For an atlas that is no longer loading. */
bool atlasd_load_succeeded(const struct atlasd_atlas *atlas, struct atlasd_error *error);

#endif
