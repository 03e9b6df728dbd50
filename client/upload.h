/* Hands texels to the game's callbacks, in the form that its GPU takes.
 * Threads: the game's, but for the two questions, whose answers never change. */
#ifndef CLIENT_UPLOAD_H
#define CLIENT_UPLOAD_H
#include "client/layout.h"

/* False for a format that the game's callbacks would mistake for rgba8. */
bool atlasd_upload_is_possible(const struct atlasd_client *client, enum texture texture);
/* Whether the GPU takes only whole textures, so that patches must go into a copy of the page. */
bool atlasd_upload_needs_copy(const struct atlasd_client *client, enum texture texture);

/* The game's texture, or NULL. */
void *atlasd_upload_page(const struct atlasd_client *client, const struct atlasd_page *page,
                         const struct layout *layout, struct planes planes);
void atlasd_upload_patch(const struct atlasd_client *client, void *texture,
                         const struct layout *layout, struct planes planes);

#endif
