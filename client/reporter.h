/* Tells the daemon who this client is, and what it has applied. Reports are a courtesy: one is
 * under way at a time, only the latest is sent, and a failure is ignored. The network thread's. */
#ifndef CLIENT_REPORTER_H
#define CLIENT_REPORTER_H
#include "client/mailbox.h"
#include "client/support.h"

struct reporter {
    char name[256], id[40];
    struct request request;
    struct text path;
    bool is_sending;
    uint64_t sent; /* The number of the last report on this stream. */
};

/* A NULL or empty name stands for the host's. */
void atlasd_reporter_init(struct reporter *reporter, const char *name);
void atlasd_reporter_free(struct reporter *reporter);

/* Only while the event stream is open. Does nothing if the daemon has been told already. */
void atlasd_reporter_send(struct reporter *reporter, struct transport *transport,
                          const struct applied *applied);

/* Once the transport's requests are cancelled. The next stream is told afresh. */
void atlasd_reporter_reset(struct reporter *reporter);

#endif
