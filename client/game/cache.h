/* The texture cache: who holds what, which textures there are, and which of them may go.
 *
 * Only this side evicts, and at once. It then raises the page's epoch, by which the network thread
 * learns that the game has lost the page, and by which pixels still on their way are known for old.
 * Threads: the game's. */
#ifndef CLIENT_GAME_CACHE_H
#define CLIENT_GAME_CACHE_H
#include "client/model/update.h"

/* Tells the network thread how the holds on an atlas now stand. */
void atlasd_cache_holds_changed(struct atlasd_atlas *atlas);

/* Keeps the page that a sprite is on loaded, whether or not its atlas is, until a matching
 * release. */
void atlasd_cache_hold_sprite(struct atlasd_sprite *sprite);
void atlasd_cache_release_sprite(struct atlasd_sprite *sprite); /* Accepts NULL. */
/* What a lookup takes, once: a hold that also ends with the last hold on the atlas. */
void atlasd_cache_borrow_sprite(struct atlasd_sprite *sprite);
void atlasd_cache_return_sprites(struct atlasd_atlas *atlas);

/* A revision is taking the sprite off its page. */
void atlasd_cache_sprite_leaves(const struct atlasd_sprite *sprite);

void atlasd_cache_apply(struct page_step *step);
void atlasd_cache_trim(struct atlasd_client *client);  /* To the memory budget. */
void atlasd_cache_empty(struct atlasd_client *client); /* Destroys every texture. */

/* Why one of an atlas's shared pages could not be had, or NULL. */
const char *atlasd_cache_failure(const struct atlasd_atlas *atlas);
void atlasd_cache_forget_failures(struct atlasd_atlas *atlas);

#endif
