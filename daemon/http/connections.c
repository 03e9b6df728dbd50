#include "http/connections.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/pool.h"
#include "os/heap.h"
#include "os/lock.h"
#include "os/process.h"
#include "os/socket.h"
#include "os/thread.h"

#define REQUEST_PATIENCE (10 * SECOND)
#define CHECK_INTERVAL SECOND
enum { MAX_BUSY = 2048, OTHER_DESCRIPTORS = 256, CROWD = 128, ASIDE_NICENESS = 5 };

enum role { ROLE_WAITING, ROLE_BUSY, ROLE_STREAM, ROLE_DROPPED, ROLE_COUNT };

struct connection {
    struct request request;
    struct connections *all;
    struct job job;
    void (*work)(struct request *request);

    /* Under the lock: */
    enum role role;
    int64_t since;    /* When it began to wait. */
    int64_t deadline; /* At which it is dropped if it is waiting, or resumed if it is parked. */
    bool is_parked, was_woken;
    struct connection *prev, *next;
};

struct connections {
    struct server *server;
    struct connection_limits limits;
    struct pool *aside;
    struct thread timer;

    struct lock lock;
    struct condition news; /* For the timer: the first connection, or the stop. */
    struct connection *list;
    int counts[ROLE_COUNT], most_open;
    atomic_bool is_stopping;
};

/* A busy connection may hold a file besides its socket, so each share takes five descriptors. */
static struct connection_limits choose_limits(void)
{
    int64_t files = process_descriptor_limit();
    if (files < 0)
        files = INT64_MAX;
    int64_t ours = files - MIN(files / 2, OTHER_DESCRIPTORS);
    int share = (int)MIN(MAX(ours / 5, 1), MAX_BUSY);
    struct connection_limits limits = { .open = 4 * share, .busy = share, .streams = 2 * share };
    if (limits.streams < 1000)
        log_info("a limit of %jd open files (ulimit -Hn) leaves room for only %d event streams",
                 (intmax_t)files, limits.streams);
    return limits;
}

static int count_open(const struct connections *all)
{
    return all->counts[ROLE_WAITING] + all->counts[ROLE_BUSY] + all->counts[ROLE_STREAM];
}

/* One that has been dropped stays so. */
static void set_role(struct connection *connection, enum role role)
{
    assert(lock_is_held(&connection->all->lock));
    if (connection->role == ROLE_DROPPED)
        return;
    connection->all->counts[connection->role]--;
    connection->all->counts[role]++;
    connection->role = role;
}

/* The lock keeps the socket open. libmicrohttpd then sees its end, and closes it. */
static void drop(struct connection *connection)
{
    set_role(connection, ROLE_DROPPED);
    socket_shut(connection->request.socket);
}

static void drop_longest_waiting(struct connections *all)
{
    struct connection *oldest = NULL;
    for (struct connection *each = all->list; each; each = each->next)
        if (each->role == ROLE_WAITING && (!oldest || each->since < oldest->since))
            oldest = each;
    if (oldest)
        drop(oldest);
}

/* One thread at a time. On Windows this sends a byte to wake libmicrohttpd, which takes "would
 * block" to mean that one is waiting. Wine also says that while another thread's send returns. */
static void hand_back(struct connection *connection)
{
    assert(lock_is_held(&connection->all->lock));
    MHD_resume_connection(connection->request.connection);
}

static void resume(struct connection *connection)
{
    assert(connection->is_parked);
    connection->is_parked = false;
    hand_back(connection);
}

/* What libmicrohttpd leaves undone: it neither watches nor times a suspended connection, and its
 * timeout starts again with each byte, so that it misses a request that drips in. */
static void check(struct connection *connection, int64_t now)
{
    if (connection->is_parked) {
        connection->request.is_abandoned = socket_has_hung_up(connection->request.socket);
        if (connection->request.is_abandoned || connection->deadline <= now)
            resume(connection);
    } else if (connection->role == ROLE_WAITING && connection->deadline <= now) {
        drop(connection);
    }
}

/* What a crowd has freed would else stay with the process. */
static void give_back_memory(struct connections *all)
{
    if (all->most_open < 2 * count_open(all) + CROWD)
        return;
    all->most_open = count_open(all);
    lock_drop(&all->lock);
    heap_trim();
    lock_take(&all->lock);
}

static void run_timer(void *argument)
{
    struct connections *all = argument;
    lock_take(&all->lock);
    while (!all->is_stopping) {
        int64_t now = clock_steady();
        for (struct connection *each = all->list; each; each = each->next)
            check(each, now);
        condition_wait(&all->news, &all->lock, all->list ? CHECK_INTERVAL : NEVER);
        give_back_memory(all);
    }
    lock_drop(&all->lock);
}

struct connections *connections_start(struct server *server, struct error *err)
{
    struct connections *all = xcalloc(1, sizeof *all);
    all->server = server;
    all->limits = choose_limits();
    lock_init(&all->lock, RANK_CONNECTIONS);
    condition_init(&all->news);
    if (!thread_start(&all->timer, run_timer, all)) {
        error_set(err, errno, "cannot start the HTTP server");
        connections_free(all);
        return NULL;
    }
    all->aside = pool_new(0, ASIDE_NICENESS);
    return all;
}

void connections_stop(struct connections *connections)
{
    if (!connections)
        return;
    lock_take(&connections->lock);
    connections->is_stopping = true;
    for (struct connection *each = connections->list; each; each = each->next)
        if (each->is_parked)
            resume(each);
    condition_signal(&connections->news);
    lock_drop(&connections->lock);
    thread_join(&connections->timer);
    pool_free(connections->aside);
}

void connections_free(struct connections *connections)
{
    if (!connections)
        return;
    assert(!connections->list);
    condition_destroy(&connections->news);
    lock_destroy(&connections->lock);
    free(connections);
}

bool connections_are_stopping(const struct connections *connections)
{
    return connections->is_stopping;
}

struct connection_limits connections_limits(const struct connections *connections)
{
    return connections->limits;
}

static void wake(struct waiter *waiter)
{
    struct connection *connection = (struct connection *)waiter;
    lock_take(&connection->all->lock);
    if (connection->is_parked)
        resume(connection);
    else
        connection->was_woken = true;
    lock_drop(&connection->all->lock);
}

static void await_request(struct connection *connection, int64_t patience)
{
    set_role(connection, ROLE_WAITING);
    connection->since = clock_steady();
    connection->deadline = connection->since + patience;
}

struct request *connection_open(struct connections *connections, struct MHD_Connection *handle)
{
    struct connection *connection = xcalloc(1, sizeof *connection);
    connection->all = connections;
    connection->request = (struct request){
        .waiter.wake = wake,
        .server = connections->server,
        .connection = handle,
        .socket =
            (int)MHD_get_connection_info(handle, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
    };

    lock_take(&connections->lock);
    if (count_open(connections) >= connections->limits.open)
        drop_longest_waiting(connections);
    if (!connections->list)
        condition_signal(&connections->news);
    DL_APPEND(connections->list, connection);
    connections->counts[connection->role]++;
    await_request(connection, REQUEST_PATIENCE);
    connections->most_open = MAX(connections->most_open, count_open(connections));
    lock_drop(&connections->lock);
    return &connection->request;
}

void connection_close(struct request *request)
{
    struct connection *connection = (struct connection *)request;
    struct connections *all = connection->all;
    lock_take(&all->lock);
    assert(!connection->is_parked);
    DL_DELETE(all->list, connection);
    all->counts[connection->role]--;
    lock_drop(&all->lock);
    free(connection);
}

void connection_hear_request(struct request *request)
{
    struct connection *connection = (struct connection *)request;
    lock_take(&connection->all->lock);
    await_request(connection, REQUEST_PATIENCE);
    lock_drop(&connection->all->lock);
}

static bool become(struct connection *connection, enum role role, int limit)
{
    lock_take(&connection->all->lock);
    if (connection->all->counts[role] < limit)
        set_role(connection, role);
    bool has_role = connection->role == role;
    lock_drop(&connection->all->lock);
    return has_role;
}

bool connection_become_busy(struct request *request)
{
    struct connection *connection = (struct connection *)request;
    return become(connection, ROLE_BUSY, connection->all->limits.busy);
}

bool connection_become_stream(struct request *request)
{
    struct connection *connection = (struct connection *)request;
    return become(connection, ROLE_STREAM, connection->all->limits.streams);
}

void connection_end_request(struct request *request)
{
    struct connection *connection = (struct connection *)request;
    request_reset(request);
    lock_take(&connection->all->lock);
    await_request(connection, IDLE_SECONDS * SECOND);
    lock_drop(&connection->all->lock);
}

bool connection_park(struct request *request, int64_t deadline)
{
    struct connection *connection = (struct connection *)request;
    lock_take(&connection->all->lock);
    bool parks = !connection->was_woken && !connection->all->is_stopping;
    connection->was_woken = false;
    if (parks) {
        connection->is_parked = true;
        connection->deadline = deadline;
        MHD_suspend_connection(request->connection);
    }
    lock_drop(&connection->all->lock);
    return parks;
}

static void work_aside(struct job *job)
{
    struct connection *connection =
        (struct connection *)((char *)job - offsetof(struct connection, job));
    struct connections *all = connection->all; /* The connection may close once it is back. */
    if (!all->is_stopping)
        connection->work(&connection->request);
    connection->request.is_aside = false;
    lock_take(&all->lock);
    hand_back(connection);
    lock_drop(&all->lock);
}

bool connection_set_aside(struct request *request, void (*work)(struct request *request))
{
    struct connection *connection = (struct connection *)request;
    lock_take(&connection->all->lock);
    bool goes = !connection->all->is_stopping;
    if (goes) {
        request->is_aside = true;
        connection->work = work;
        connection->job = (struct job){ .finish = work_aside };
        MHD_suspend_connection(request->connection);
        pool_submit(connection->all->aside, &connection->job);
    }
    lock_drop(&connection->all->lock);
    return goes;
}
