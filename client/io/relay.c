#include "client/io/relay.h"

#include <stdlib.h>

#include "client/io/clock.h"

static void pass_piece_up(void *context, const char *data, size_t size)
{
    struct request *above = ((struct subrequest *)context)->above;
    above->received(above->context, data, size);
}

struct subrequest *atlasd_subrequest_start(struct relay *relay, struct request *above,
                                           const char *path, size_t limit,
                                           void (*finished)(void *, const struct reply *))
{
    struct subrequest *subrequest = calloc(1, sizeof *subrequest);
    if (!subrequest || !atlasd_text_add(&subrequest->path, path)) {
        free(subrequest);
        atlasd_request_fail(above, OUT_OF_MEMORY);
        return NULL;
    }
    subrequest->request = (struct request){ .path = subrequest->path.data,
                                            .is_post = above->is_post,
                                            .priority = above->priority,
                                            .limit = limit,
                                            .patience = above->patience,
                                            .context = subrequest,
                                            .finished = finished };
    if (above->received && finished == atlasd_subrequest_finish)
        subrequest->request.received = pass_piece_up;
    subrequest->above = above;
    subrequest->relay = relay;
    subrequest->next = relay->subrequests;
    subrequest->back = &relay->subrequests;
    if (subrequest->next)
        subrequest->next->back = &subrequest->next;
    relay->subrequests = subrequest;
    relay->below->start(relay->below, &subrequest->request);
    return subrequest;
}

void atlasd_subrequest_drop(struct subrequest *subrequest)
{
    if (subrequest->relay->alarm.subrequest == subrequest)
        subrequest->relay->alarm.subrequest = NULL;
    *subrequest->back = subrequest->next;
    if (subrequest->next)
        subrequest->next->back = subrequest->back;
    atlasd_text_free(&subrequest->path);
    free(subrequest);
}

void atlasd_subrequest_finish(void *context, const struct reply *reply)
{
    struct subrequest *subrequest = context;
    subrequest->above->finished(subrequest->above->context, reply);
    atlasd_subrequest_drop(subrequest);
}

static void relay_start(struct transport *transport, struct request *request)
{
    atlasd_backlog_add(&((struct relay *)transport)->waiting, request);
}

static void relay_cancel(struct transport *transport, struct request *request)
{
    struct relay *relay = (struct relay *)transport;
    atlasd_backlog_remove(&relay->waiting, request);
    struct subrequest *subrequest = relay->subrequests;
    while (subrequest && subrequest->above != request)
        subrequest = subrequest->next;
    if (!subrequest)
        return;
    relay->below->cancel(relay->below, &subrequest->request);
    atlasd_subrequest_drop(subrequest);
}

static void relay_cancel_all(struct transport *transport)
{
    struct relay *relay = (struct relay *)transport;
    relay->waiting = (struct backlog){ 0 };
    relay->below->cancel_all(relay->below);
    for (struct subrequest *subrequest = relay->subrequests, *next; subrequest; subrequest = next) {
        next = subrequest->next;
        atlasd_subrequest_drop(subrequest);
    }
}

static void relay_run(struct transport *transport, int timeout_ms)
{
    struct relay *relay = (struct relay *)transport;
    struct alarm alarm = relay->alarm;
    int left = alarm.subrequest ? atlasd_time_left(alarm.at) : ATLASD_FOREVER;
    timeout_ms = atlasd_sooner(timeout_ms, left);
    if (left == 0) {
        relay->alarm.subrequest = NULL;
        alarm.ring(alarm.subrequest);
    }
    /* One at a time, so that each answer is handed on before the next is worked out. */
    struct request *request = atlasd_backlog_take(&relay->waiting);
    if (request)
        relay->serve(relay, request);
    relay->below->run(relay->below, request ? 0 : timeout_ms);
}

static void relay_wake(struct transport *transport)
{
    struct transport *below = ((struct relay *)transport)->below;
    below->wake(below);
}

static void relay_close(struct transport *transport)
{
    struct relay *relay = (struct relay *)transport;
    relay_cancel_all(transport);
    relay->below->close(relay->below);
    relay->release(relay);
}

void atlasd_relay_init(struct relay *relay)
{
    relay->transport = (struct transport){ relay_start, relay_cancel, relay_cancel_all,
                                           relay_run,   relay_wake,   relay_close };
}
