/* What carries the requests that http.c has chosen to begin: our own sockets, or libcurl.
 * Threads: as for a transport. */
#ifndef CLIENT_IO_CARRIER_H
#define CLIENT_IO_CARRIER_H
#include "client/io/transport.h"
#include "client/io/url.h"

enum { CONNECTIONS = 7, RECEIVE_BYTES = 128 << 10, STATUS_OK = 200 };

/* One request at a time. Its buffers are reused, so a patch sets up nothing. */
struct transfer {
    struct request *request; /* NULL when free. */
    struct text target;      /* The whole URL. */
    struct text body;
    const char *refusal; /* Why we broke it off. */
    int64_t heard_at;    /* When it began, or last got any bytes. */
    bool is_answering;

    /* The carrier's to set. */
    bool has_ended;
    int status;          /* Of a reply that is whole, or that we broke off. */
    const char *failure; /* Why there is none. */
    bool is_unconnected; /* That is because nothing listens. */
};

/* It borrows a URL and CONNECTIONS transfers, which it knows by their index. */
struct carrier {
    void (*begin)(struct carrier *carrier, int index);
    void (*drop)(struct carrier *carrier, int index); /* Whether it has ended or not. */
    bool (*close_idle)(struct carrier *carrier);      /* While none is under way. */
    void (*run)(struct carrier *carrier, int timeout_ms);
    void (*wake)(struct carrier *carrier);
    void (*close)(struct carrier *carrier);
};

/* `proxy` may be NULL. What it holds may be taken over, which leaves it all zero. */
struct carrier *atlasd_plain_open(const struct url *url, struct url *proxy,
                                  struct transfer *transfers, struct atlasd_error *error);
/* Only where ATLASD_WITH_CURL is defined. */
struct carrier *atlasd_https_open(const struct url *url, struct transfer *transfers,
                                  struct atlasd_error *error);

void atlasd_transfer_hear(struct transfer *transfer); /* Bytes have come. */
/* Takes a piece of the body of the transfer that is `context`. Returns NULL, or why to break it
 * off. */
const char *atlasd_transfer_take(void *context, int status, const char *data, size_t size);

#endif
