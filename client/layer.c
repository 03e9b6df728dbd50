#include "client/layer.h"

#include <stdlib.h>

static void pass_piece_up(void *context, const char *data, size_t size)
{
    struct request *above = ((struct errand *)context)->above;
    above->received(above->context, data, size);
}

struct errand *atlasd_errand_start(struct layer *layer, struct request *above, const char *path,
                                   size_t limit, void (*finished)(void *, const struct reply *))
{
    struct errand *errand = calloc(1, sizeof *errand);
    if (!errand || !atlasd_text_add(&errand->path, path)) {
        free(errand);
        atlasd_request_fail(above, OUT_OF_MEMORY);
        return NULL;
    }
    errand->request = (struct request){ .path = errand->path.data,
                                        .is_post = above->is_post,
                                        .priority = above->priority,
                                        .limit = limit,
                                        .patience = above->patience,
                                        .context = errand,
                                        .finished = finished };
    if (above->received && finished == atlasd_errand_finish)
        errand->request.received = pass_piece_up;
    errand->above = above;
    errand->layer = layer;
    errand->next = layer->errands;
    errand->link = &layer->errands;
    if (errand->next)
        errand->next->link = &errand->next;
    layer->errands = errand;
    layer->below->start(layer->below, &errand->request);
    return errand;
}

void atlasd_errand_drop(struct errand *errand)
{
    if (errand->layer->alarm.errand == errand)
        errand->layer->alarm.errand = NULL;
    *errand->link = errand->next;
    if (errand->next)
        errand->next->link = errand->link;
    atlasd_text_free(&errand->path);
    free(errand);
}

void atlasd_errand_finish(void *context, const struct reply *reply)
{
    struct errand *errand = context;
    errand->above->finished(errand->above->context, reply);
    atlasd_errand_drop(errand);
}

static void layer_start(struct transport *transport, struct request *request)
{
    atlasd_backlog_add(&((struct layer *)transport)->waiting, request);
}

static void layer_cancel(struct transport *transport, struct request *request)
{
    struct layer *layer = (struct layer *)transport;
    atlasd_backlog_remove(&layer->waiting, request);
    struct errand *errand = layer->errands;
    while (errand && errand->above != request)
        errand = errand->next;
    if (!errand)
        return;
    layer->below->cancel(layer->below, &errand->request);
    atlasd_errand_drop(errand);
}

static void layer_cancel_all(struct transport *transport)
{
    struct layer *layer = (struct layer *)transport;
    layer->waiting = (struct backlog){ 0 };
    layer->below->cancel_all(layer->below);
    for (struct errand *errand = layer->errands, *next; errand; errand = next) {
        next = errand->next;
        atlasd_errand_drop(errand);
    }
}

static void layer_run(struct transport *transport, int timeout_ms)
{
    struct layer *layer = (struct layer *)transport;
    struct alarm alarm = layer->alarm;
    int left = alarm.errand ? atlasd_time_left(alarm.at) : ATLASD_FOREVER;
    timeout_ms = atlasd_sooner(timeout_ms, left);
    if (left == 0) {
        layer->alarm.errand = NULL;
        alarm.ring(alarm.errand);
    }
    /* One at a time, so that each answer is handed on before the next is worked out. */
    struct request *request = atlasd_backlog_take(&layer->waiting);
    if (request)
        layer->serve(layer, request);
    layer->below->run(layer->below, request ? 0 : timeout_ms);
}

static void layer_wake(struct transport *transport)
{
    struct transport *below = ((struct layer *)transport)->below;
    below->wake(below);
}

static void layer_close(struct transport *transport)
{
    struct layer *layer = (struct layer *)transport;
    layer_cancel_all(transport);
    layer->below->close(layer->below);
    layer->release(layer);
}

void atlasd_layer_init(struct layer *layer)
{
    layer->transport = (struct transport){ layer_start, layer_cancel, layer_cancel_all,
                                           layer_run,   layer_wake,   layer_close };
}
