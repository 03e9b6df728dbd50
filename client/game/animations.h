/* Animations, as the game's thread sees them. */
#ifndef CLIENT_GAME_ANIMATIONS_H
#define CLIENT_GAME_ANIMATIONS_H
#include "client/model/update.h"

/* Leaves the old frames in the step, to be freed with it. */
void atlasd_animation_apply(struct animation_step *step);

#endif
