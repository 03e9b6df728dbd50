/* Sprites as the game sees them.
 *
 * Most sprite handles are a name in an atlas, and get their placement from updates. Two kinds only
 * follow another handle: an image, which is a name in whichever atlas has it, and a crop.
 * Threads: the game's. */
#ifndef CLIENT_GAME_SPRITES_H
#define CLIENT_GAME_SPRITES_H
#include "client/model/update.h"

/* Brings sprites and images to the update's state. */
void atlasd_sprites_apply(const struct update *update);

/* The handle in an atlas that this one stands for. An image that was never found gives itself. */
const struct atlasd_sprite *atlasd_sprite_origin(const struct atlasd_sprite *sprite);

/* NULL for one that is drawn as a quad, as a crop is. Accepts NULL. */
const struct mesh *atlasd_mesh_of(const struct atlasd_sprite *sprite);

/* Narrows the frame of a sprite to a region, as atlasd_crop would. */
void atlasd_frame_crop(const struct atlasd_sprite *sprite, struct atlasd_frame *frame,
                       struct atlasd_box region);

/* True, with its message, if the daemon reports a problem with that file. */
bool atlasd_blame_problem(const struct atlasd_client *client, const char *name,
                          struct atlasd_error *error);

/* Narrows a frame's rect, offset and size to a rectangle of its untrimmed, stored pixels. */
void atlasd_frame_narrow(struct atlasd_frame *frame, struct atlasd_rect part);

#endif
