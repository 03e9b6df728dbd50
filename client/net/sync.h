/* Answers atlasd_sync: finds the revision to wait for, and queues an update behind all others. */
#ifndef CLIENT_NET_SYNC_H
#define CLIENT_NET_SYNC_H
#include "client/net/session_state.h"

void atlasd_session_advance_sync(struct session *session);

#endif
