#include "http/request.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* Called with the park_lock: resuming a connection that is not suspended is undefined. */
static void resume(struct request *request)
{
    DL_DELETE(request->server->parked, request);
    request->is_parked = false;
    MHD_resume_connection(request->connection);
}

void request_wake(struct request *request)
{
    struct server *server = request->server;
    pthread_mutex_lock(&server->park_lock);
    if (request->is_parked)
        resume(request);
    else
        request->was_woken = true;
    pthread_mutex_unlock(&server->park_lock);
}

void requests_wake_all(struct server *server)
{
    pthread_mutex_lock(&server->park_lock);
    while (server->parked)
        resume(server->parked);
    pthread_mutex_unlock(&server->park_lock);
}

bool request_park(struct request *request)
{
    struct server *server = request->server;
    pthread_mutex_lock(&server->park_lock);
    bool parks = !request->was_woken && !server->is_stopping;
    request->was_woken = false;
    if (parks) {
        request->is_parked = true;
        DL_APPEND(server->parked, request);
        MHD_suspend_connection(request->connection);
    }
    pthread_mutex_unlock(&server->park_lock);
    return parks;
}

static void wake_waiter(struct waiter *waiter)
{
    request_wake((struct request *)waiter);
}

struct request *request_new(struct server *server, struct MHD_Connection *connection)
{
    struct request *request = xcalloc(1, sizeof *request);
    request->waiter.wake = wake_waiter;
    request->server = server;
    request->connection = connection;
    return request;
}

void request_free(struct request *request)
{
    waiter_cancel(&request->waiter);
    release(request->snapshot);
    release(request->channel);
    free(request);
}

const char *request_argument(const struct request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
}

const char *request_header(const struct request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

struct map *request_atlases(const struct request *request)
{
    const char *list = request_argument(request, "atlases");
    struct map *names = NULL;
    while (list) {
        /* A folder's name may have a comma in it, so the longest run that names an atlas wins. */
        char *name = xstrdup(list);
        for (char *comma;
             !map_find(request->snapshot->atlases, name) && (comma = strrchr(name, ','));)
            *comma = 0;
        map_set(&names, name, NULL);
        list = list[strlen(name)] ? list + strlen(name) + 1 : NULL;
        free(name);
    }
    return names;
}
