/* Brings the game to an update's state, and tells it what that changed. */
#ifndef CLIENT_GAME_APPLY_H
#define CLIENT_GAME_APPLY_H
#include "client/game/game.h"

/* Applies those that have been collected. Loads stop at the first past the upload budget. */
void atlasd_apply_updates(struct atlasd_client *client);

#endif
