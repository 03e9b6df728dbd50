#include "http/request.h"

#include <stdlib.h>
#include <string.h>

static const char *header(const struct request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

void request_read_headers(struct request *request)
{
    const char *forwarded = header(request, "Forwarded");
    request->headers = (struct headers){
        .host = header(request, "Host"),
        .origin = header(request, "Origin"),
        .authorization = header(request, "Authorization"),
        .cookie = header(request, "Cookie"),
        .forwarded = forwarded ? forwarded : header(request, "X-Forwarded-For"),
        .if_none_match = header(request, "If-None-Match"),
        .range = header(request, "Range"),
        .if_range = header(request, "If-Range"),
        .last_event_id = header(request, "Last-Event-ID"),
        .content_length = header(request, "Content-Length"),
        .token_argument = request_argument(request, "token"),
        .format_argument = request_argument(request, "format"),
        .atlases_argument = request_argument(request, "atlases"),
    };
    request->has_headers = true;
}

void request_leave_profile(struct request *request)
{
    release(request->snapshot);
    request->snapshot = NULL;
    if (request->stream)
        return;
    channel_leave(request->channel);
    request->channel = NULL;
}

void request_reset(struct request *request)
{
    waiter_cancel(&request->waiter);
    if (request->response)
        MHD_destroy_response(request->response);
    release(request->snapshot);
    channel_leave(request->channel);
    buffer_free(&request->body);
    json_decref(request->held);
    size_t kept = offsetof(struct request, headers);
    memset((char *)request + kept, 0, sizeof *request - kept);
}

bool request_has_synced(struct request *request)
{
    struct engine *engine = request->server->engine;
    if (!request->sync)
        request->sync = engine_start_sync(engine);
    return engine_has_synced(engine, request->sync, &request->waiter);
}

const char *request_argument(const struct request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
}

/* A folder's name may have a comma in it, so the longest run that names an atlas wins. */
static size_t first_name_length(const char *list, const struct map *names_with_commas)
{
    size_t length = strcspn(list, ",");
    MAP_EACH (entry, names_with_commas) {
        size_t longer = strlen(entry->key);
        if (longer > length && strncmp(list, entry->key, longer) == 0 &&
            (!list[longer] || list[longer] == ','))
            length = longer;
    }
    return length;
}

struct map *request_atlases(const struct request *request)
{
    const char *list = request->headers.atlases_argument;
    struct map *with_commas = NULL;
    MAP_EACH (entry,
              list && strchr(list, ',') && request->snapshot ? request->snapshot->atlases : NULL)
        if (strchr(entry->key, ','))
            map_set(&with_commas, entry->key, NULL);
    struct map *names = NULL;
    while (list) {
        size_t length = first_name_length(list, with_commas);
        char *name = xformat("%.*s", (int)length, list);
        map_set(&names, name, NULL);
        free(name);
        list = list[length] ? list + length + 1 : NULL;
    }
    release(with_commas);
    return names;
}
