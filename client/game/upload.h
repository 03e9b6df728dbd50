/* Hands texels to the game's callbacks, in the form that its GPU takes.
 * Threads: the game's. */
#ifndef CLIENT_GAME_UPLOAD_H
#define CLIENT_GAME_UPLOAD_H
#include "client/model/handles.h"

/* Whether the GPU takes only whole textures, so that patches must go into a copy of the page. */
bool atlasd_upload_needs_copy(const struct atlasd_client *client, enum texture texture);

/* Any may be NULL. */
struct textures atlasd_upload_page(const struct atlasd_client *client,
                                   const struct atlasd_page *page, const struct shape *shape,
                                   struct planes planes);
/* A callback may clear *textures, which ends it. */
void atlasd_upload_patch(const struct atlasd_client *client, const struct textures *textures,
                         const struct shape *shape, struct planes planes);

#endif
