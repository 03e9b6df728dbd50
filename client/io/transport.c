#include "client/io/transport.h"

#include <assert.h>

void atlasd_reply_keep(const struct reply *reply)
{
    if (reply->keep)
        reply->keep(reply);
}

void atlasd_request_fail(struct request *request, const char *trouble)
{
    assert(trouble);
    request->finished(request->context, &(struct reply){ .trouble = trouble });
}

void atlasd_backlog_add(struct backlog *backlog, struct request *request)
{
    bool goes_last = backlog->last && backlog->last->priority >= request->priority;
    struct request **cursor = goes_last ? &backlog->last->next : &backlog->first;
    while (*cursor && (*cursor)->priority >= request->priority)
        cursor = &(*cursor)->next;
    request->next = *cursor;
    *cursor = request;
    if (!request->next)
        backlog->last = request;
}

void atlasd_backlog_remove(struct backlog *backlog, const struct request *request)
{
    struct request *before = NULL;
    struct request **cursor = &backlog->first;
    for (; *cursor && *cursor != request; cursor = &before->next)
        before = *cursor;
    if (!*cursor)
        return;
    *cursor = request->next;
    if (backlog->last == request)
        backlog->last = before;
}

struct request *atlasd_backlog_take(struct backlog *backlog)
{
    struct request *request = backlog->first;
    atlasd_backlog_remove(backlog, request);
    return request;
}
