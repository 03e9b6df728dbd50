/* Tells the daemon who this client is, and what it has applied. Reports are a courtesy: they wait
 * until a revision has had time to reach every other client, one is under way at a time, only the
 * latest is sent, and a failure is ignored. The network thread's. */
#ifndef CLIENT_NET_REPORTER_H
#define CLIENT_NET_REPORTER_H
#include "client/io/text.h"
#include "client/model/mailbox.h"

struct reporter {
    char name[256], id[40];
    struct request request;
    struct text path;
    bool is_listening; /* The event stream is open. Set by the session. */
    bool is_sending;
    int64_t due_at; /* Nothing is sent before. 0 once that has passed. */
    uint64_t sent;  /* The number of the last report on this stream. */
};

/* A NULL or empty name stands for the program's and the host's. */
void atlasd_reporter_init(struct reporter *reporter, const char *name);
void atlasd_reporter_free(struct reporter *reporter);

/* A revision is about to be handed to the game. */
void atlasd_reporter_expect(struct reporter *reporter, struct mailbox *mailbox);

/* Sends a report if one is due. Returns the timeout after which to call again. */
int atlasd_reporter_tend(struct reporter *reporter, struct mailbox *mailbox);

/* Once the transport's requests are cancelled. The next stream is told afresh. */
void atlasd_reporter_reset(struct reporter *reporter);

#endif
