/* A PNG or JPEG among the source's files is an atlas to the rest of the client: one that the game
 * cannot list, with one frame that fills one on-demand page. Only its bytes tell its size, so it is
 * described as a single pixel. Threads: the network thread. */
#ifndef CLIENT_NET_PICTURE_FILES_H
#define CLIENT_NET_PICTURE_FILES_H
#include "client/model/update.h"

/* Notes what a manifest or event says of the profile. True if every picture depends on that. */
bool atlasd_pictures_note_profile(struct registry *registry, json_t *revision,
                                  const struct update *update);

/* Whether a file's description, which may be NULL or null, is a picture's. */
bool atlasd_is_picture(const json_t *description);

/* The atlas's JSON, or NULL for lack of memory. */
json_t *atlasd_picture_atlas(const struct registry *registry, const char *name,
                             const struct wire_file *file);

/* Sizes the step by the file's bytes, and gives a path whose extension says what they are. Returns
 * NULL, or what is wrong. */
const char *atlasd_picture_arrived(struct page_step *step, const struct reply *reply,
                                   const char **path);

#endif
