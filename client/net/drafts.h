/* Fetches the atlases that the game holds while the daemon is still building the first manifest.
 * Threads: the network thread. */
#ifndef CLIENT_NET_DRAFTS_H
#define CLIENT_NET_DRAFTS_H
#include "client/net/session_state.h"

void atlasd_drafts_begin(struct session *session); /* When the manifest is asked for. */
int atlasd_drafts_tend(struct session *session);   /* Returns how long to wait. */

#endif
