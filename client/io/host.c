#include "client/io/host.h"

#ifndef ATLASD_NO_NETWORK
#include <stdatomic.h>
#include <stdlib.h>

#include "client/io/ascii.h"
#include "client/io/text.h"
#include "client/io/thread.h"

struct lookup {
    struct thread thread;
    atomic_int owners; /* The host and the thread. The last to let go frees it. */
    struct addresses found;
    char name[];
};

static void let_go_of(struct lookup *lookup)
{
    if (atomic_fetch_sub(&lookup->owners, 1) == 1)
        free(lookup);
}

static void lookup_main(void *context)
{
    struct lookup *lookup = context;
    if (atlasd_sockets_start()) {
        atlasd_addresses_find(lookup->name, &lookup->found);
        atlasd_sockets_stop();
    }
    let_go_of(lookup);
}

static const char *start_lookup(struct host *host)
{
    size_t size = strlen(host->name) + 1;
    struct lookup *lookup = calloc(1, sizeof *lookup + size);
    if (!lookup)
        return OUT_OF_MEMORY;
    memcpy(lookup->name, host->name, size);
    atomic_init(&lookup->owners, 2);
    if (!atlasd_thread_start(&lookup->thread, lookup_main, lookup)) {
        free(lookup);
        return "there is no thread to look the host's name up on";
    }
    host->lookup = lookup;
    return NULL;
}

static bool lookup_has_ended(struct lookup *lookup)
{
    return atomic_load(&lookup->owners) == 1;
}

const char *atlasd_host_resolve(struct host *host)
{
    struct addresses *known = &host->known;
    if (known->count > 0)
        return NULL;
    if (atlasd_address_parse(host->name, &known->at[0])) {
        known->count = 1;
    } else if (ascii_is_in_domain(host->name, "localhost")) {
        /* No resolver is asked, so none can send a token elsewhere (RFC 6761). */
        atlasd_address_parse("127.0.0.1", &known->at[known->count++]);
        atlasd_address_parse("::1", &known->at[known->count++]);
    } else if (!host->lookup) {
        return start_lookup(host);
    } else if (lookup_has_ended(host->lookup)) {
        *known = host->lookup->found;
        atlasd_host_free(host);
        return known->count > 0 ? NULL : "the host's name is not known";
    }
    return NULL;
}

void atlasd_host_free(struct host *host)
{
    if (!host->lookup)
        return;
    if (lookup_has_ended(host->lookup))
        atlasd_thread_join(&host->lookup->thread);
    else
        atlasd_thread_detach(&host->lookup->thread);
    let_go_of(host->lookup);
    host->lookup = NULL;
}
#endif
