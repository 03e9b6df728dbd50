#include "client/transport.h"

struct transport *atlasd_transport_open(const struct atlasd_options *options,
                                        struct atlasd_error *error)
{
    return atlasd_http_open(options->url, error);
}

void atlasd_backlog_add(struct backlog *backlog, struct request *request)
{
    bool goes_last = backlog->last && backlog->last->priority >= request->priority;
    struct request **link = goes_last ? &backlog->last->next : &backlog->first;
    while (*link && (*link)->priority >= request->priority)
        link = &(*link)->next;
    request->next = *link;
    *link = request;
    if (!request->next)
        backlog->last = request;
}

void atlasd_backlog_remove(struct backlog *backlog, const struct request *request)
{
    struct request *before = NULL;
    struct request **link = &backlog->first;
    for (; *link && *link != request; link = &before->next)
        before = *link;
    if (!*link)
        return;
    *link = request->next;
    if (backlog->last == request)
        backlog->last = before;
}

struct request *atlasd_backlog_take(struct backlog *backlog)
{
    struct request *request = backlog->first;
    atlasd_backlog_remove(backlog, request);
    return request;
}
