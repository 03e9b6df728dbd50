/* The network thread: it follows one profile of one daemon.
 *
 * It fetches the manifest, then listens for events from that revision on. Each manifest, event and
 * load becomes an update. Updates are delivered in the order in which they were made, except
 * that loads and revisions pass each other where they share no page. There is one remedy for
 * trouble: throw away what has not been delivered, and start again from the manifest. */
#ifndef CLIENT_NET_SESSION_H
#define CLIENT_NET_SESSION_H
#include "client/model/mailbox.h"

/* Borrows the registry and the mailbox, with its transport. If the options have no profile, the
 * source is asked for one that suits the device. NULL for lack of memory or threads. */
struct session *atlasd_session_start(struct registry *registry, struct mailbox *mailbox,
                                     const struct atlasd_options *options);
void atlasd_session_stop(struct session *session); /* Ends the thread, and frees the session. */

/* All that the thread does, over and over: what needs no waiting, and then one wait for the
 * transport. False once the client is closing. */
bool atlasd_session_turn(struct session *session);

/* The game's thread. In a build without threads these two do the network thread's work: a step
 * does a few milliseconds of it, or one page's if that is more, and never sleeps. */
void atlasd_session_step(struct session *session);
bool atlasd_session_wait(struct session *session, int timeout_ms); /* For an update. */

#endif
