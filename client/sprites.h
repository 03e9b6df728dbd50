/* Sprites and animations as the game sees them.
 *
 * Most sprite handles are a name in an atlas, and get their placement from updates. Two kinds only
 * follow another handle: an image, which is a name in whichever atlas has it, and a crop.
 * Threads: the game's. */
#ifndef CLIENT_SPRITES_H
#define CLIENT_SPRITES_H
#include "client/update.h"

/* Brings sprites, images and animations to the update's state. */
void atlasd_sprites_apply(const struct update *update);

/* The handle in an atlas that this one stands for. An image that was never found gives itself. */
const struct atlasd_sprite *atlasd_sprite_origin(const struct atlasd_sprite *sprite);

/* The game gives back a hold. Returns the handle in an atlas that loses one by that, or NULL. */
struct atlasd_sprite *atlasd_sprite_let_go(struct atlasd_sprite *sprite);

/* Narrows a frame's rect, offset and size to a rectangle of its untrimmed, stored pixels. */
void atlasd_frame_narrow(struct atlasd_frame *frame, struct atlasd_rect part);

/* In quads.c. Reverses corners that run anticlockwise. The first and the diagonal stay. */
void atlasd_wind_clockwise(struct atlasd_vertex corners[4]);

/* In placeholder.c. The first makes the texture, if it is wanted and there is none. */
void atlasd_placeholder_create(struct atlasd_client *client);
void atlasd_placeholder_destroy(struct atlasd_client *client);
/* What to draw for a sprite that has no frame. False for nothing. */
bool atlasd_placeholder_frame(const struct atlasd_sprite *sprite, struct atlasd_frame *frame);

/* In animations.c. Leaves the old frames in the step, to be freed with it. */
void atlasd_animation_apply(struct animation_step *step);

#endif
