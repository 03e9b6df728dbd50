/* From the source's answers and events, and the game's wishes, to updates. */
#ifndef CLIENT_NET_REPLIES_H
#define CLIENT_NET_REPLIES_H
#include "client/net/session_state.h"

/* Joining is asking for the profile, its manifest and then its events. */
void atlasd_session_join(struct session *session);
void atlasd_session_start_loads(struct session *session);
void atlasd_session_start_read(struct session *session, struct atlasd_file *file);

/* A manifest or event, which is the caller's, and its revision; or NULL, having failed. */
json_t *atlasd_session_parse(struct session *session, const char *source, const char *text,
                             size_t size, char revision[REVISION_SIZE]);

#endif
