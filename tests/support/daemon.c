#include "tests/support/daemon.h"

#include <check.h>
#include <curl/curl.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utlist.h>

#include "tests/support/harness.h"

/* Below the harness's limit, so that a hang is reported with what was being waited for. */
enum { PATIENCE_SECONDS = 100, EVENT_PATIENCE_SECONDS = 30 };
enum { RESERVED_PORTS = 16 };

#define ON_LINUX                                                                                   \
    "PATH=\"$ATLASD_BUILD_DIR/daemon:$ATLASD_BUILD_DIR/client:$PATH\" "                            \
    "XDG_CACHE_HOME=\"$PWD/cache\" XDG_STATE_HOME=\"$PWD/.state\""
#define ON_WINDOWS                                                                                 \
    ON_LINUX " LOCALAPPDATA=\"Z:$PWD/.state\"; PATH=\"$ATLASD_SOURCE_DIR/tests/wine/bin:$PATH\""

/* With -1 for `in`, it reads nothing. */
static pid_t spawn(const char *command, int in, int out, int err)
{
    const char *build = getenv("ATLASD_BUILD_DIR");
    ck_assert_msg(build, "ATLASD_BUILD_DIR is not set; `make check` sets it");
    const char *script = text_of("export %s; %s", is_on_windows() ? ON_WINDOWS : ON_LINUX, command);
    pid_t pid = fork();
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(in < 0 ? open("/dev/null", O_RDONLY | O_CLOEXEC) : in, STDIN_FILENO);
        dup2(out, STDOUT_FILENO);
        dup2(err, STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", script, (char *)NULL);
        _exit(127);
    }
    ck_assert_int_gt(pid, 0);
    return pid;
}

int exit_status_of(pid_t pid)
{
    int status;
    ck_assert_int_eq(waitpid(pid, &status, 0), pid);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int process_fd(pid_t pid)
{
    int fd = (int)syscall(SYS_pidfd_open, pid, 0);
    ck_assert_int_ge(fd, 0);
    return fd;
}

struct outcome run(const char *command)
{
    int out = memfd_create("out", MFD_CLOEXEC);
    int err = memfd_create("err", MFD_CLOEXEC);
    int status = exit_status_of(spawn(command, -1, out, err));
    return (struct outcome){ status, read_and_close(fdopen(out, "r")).data,
                             read_and_close(fdopen(err, "r")).data };
}

pid_t run_in_background(const char *command)
{
    return spawn(command, -1, STDOUT_FILENO, STDERR_FILENO);
}

static struct daemon *daemons;

static void stop_the_rest(void)
{
    while (daemons)
        daemon_stop(daemons);
}

struct daemon *daemon_start_by(const char *command)
{
    static int serial;
    struct daemon *atlasd = calloc(1, sizeof *atlasd);
    ck_assert_ptr_nonnull(atlasd);
    snprintf(atlasd->log, sizeof atlasd->log, ".atlasd-%d.log", serial++);
    int log = open(atlasd->log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    int input[2], output[2];
    ck_assert(pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0);
    atlasd->pid = spawn(text_of("exec %s", command), input[0], output[1], log);
    atlasd->input = input[1];
    close(input[0]);
    close(output[1]);
    close(log);

    /* The pipe stays open, so that later output cannot raise SIGPIPE. */
    char line[128] = "";
    for (size_t size = 0; size < sizeof line - 1 && !strchr(line, '\n'); size++)
        if (read(output[0], line + size, 1) != 1)
            break;
    const char *start = "listening on http://";
    if (!line[0]) {
        int status = exit_status_of(atlasd->pid);
        ck_abort_msg("atlasd ended with %d before it listened: %.2000s", status,
                     daemon_log(atlasd));
    }
    ck_assert_msg(strncmp(line, start, strlen(start)) == 0, "atlasd printed \"%s\" and: %.2000s",
                  line, daemon_log(atlasd));
    atlasd->port = (int)strtol(strrchr(line, ':') + 1, NULL, 10);
    snprintf(atlasd->url, sizeof atlasd->url, "http://127.0.0.1:%d", atlasd->port);
    atlasd->curl = curl_easy_init();
    LL_PREPEND(daemons, atlasd);
    at_test_end(stop_the_rest);
    return atlasd;
}

static int bind_free_port(int socket_flags, int *port)
{
    int fd = socket(AF_INET, SOCK_STREAM | socket_flags, 0);
    struct sockaddr_in address = { .sin_family = AF_INET,
                                   .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    socklen_t size = sizeof address;
    ck_assert(fd >= 0 && bind(fd, (struct sockaddr *)&address, size) == 0 &&
              getsockname(fd, (struct sockaddr *)&address, &size) == 0);
    *port = ntohs(address.sin_port);
    return fd;
}

int listen_on_loopback(int socket_flags, int *port)
{
    int fd = bind_free_port(socket_flags, port);
    ck_assert_int_eq(listen(fd, 64), 0);
    return fd;
}

/* A socket that is bound but does not listen lets the daemon have the port, and keeps the system
 * from giving it to another test once the daemon has stopped. The oldest are let go. */
static int reserve_port(void)
{
    static int sockets[RESERVED_PORTS], count;
    int *fd = &sockets[count % RESERVED_PORTS];
    if (count++ >= RESERVED_PORTS)
        close(*fd);
    int port;
    *fd = bind_free_port(SOCK_CLOEXEC, &port);
    ck_assert_int_eq(setsockopt(*fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)), 0);
    return port;
}

/* atlasd.exe shares no port. */
static const char *listen_option(void)
{
    return text_of("--listen 127.0.0.1:%d", is_on_windows() ? 0 : reserve_port());
}

struct daemon *daemon_start(const char *arguments)
{
    const char *serve = is_on_windows() ? "atlasd serve --attached" : LINUX_ATLASD " serve";
    return daemon_start_by(text_of("%s %s %s %s", serve, arguments,
                                   strstr(arguments, "--listen") ? "" : listen_option(),
                                   strstr(arguments, "--store") ? "" : "--store store"));
}

static void await_end(const struct daemon *atlasd)
{
    struct pollfd end = { process_fd(atlasd->pid), POLLIN, 0 };
    if (poll(&end, 1, PATIENCE_SECONDS * 1000) == 0)
        ck_abort_msg("atlasd does not end. Its threads are at:\n%.1500s\nIt said: %.2000s",
                     run(text_of("grep . /proc/%d/task/*/wchan", atlasd->pid)).out,
                     daemon_log(atlasd));
    close(end.fd);
}

static void close_input(struct daemon *atlasd)
{
    if (atlasd->input >= 0)
        close(atlasd->input);
    atlasd->input = -1;
}

int daemon_wait(struct daemon *atlasd)
{
    await_end(atlasd);
    int status = exit_status_of(atlasd->pid);
    LL_DELETE(daemons, atlasd);
    close_input(atlasd);
    curl_easy_cleanup(atlasd->curl);
    free(atlasd);
    return status;
}

static void assert_ends_with(struct daemon *atlasd, int expected_status)
{
    const char *log = text_of("%s", atlasd->log);
    int status = daemon_wait(atlasd);
    ck_assert_msg(status == expected_status, "atlasd ended with %d: %.3000s", status,
                  read_file(log).data);
}

/* Not by Ctrl-C: Wine starts a thread for that from its signal handler, which hangs if the signal
 * came within malloc. */
void daemon_ask_to_stop(struct daemon *atlasd)
{
    if (is_on_windows())
        close_input(atlasd);
    else
        ck_assert_int_eq(kill(atlasd->pid, SIGTERM), 0);
}

void daemon_stop(struct daemon *atlasd)
{
    daemon_ask_to_stop(atlasd);
    assert_ends_with(atlasd, 0);
}

void daemon_kill(struct daemon *atlasd)
{
    ck_assert_int_eq(kill(atlasd->pid, SIGKILL), 0);
    assert_ends_with(atlasd, 128 + SIGKILL);
}

const char *daemon_log(const struct daemon *atlasd)
{
    return read_file(atlasd->log).data;
}

const char *daemon_sync(struct daemon *atlasd)
{
    const char *revision = json_string_value(json_at(http_json(atlasd, "/v1/sync"), "revision"));
    ck_assert_ptr_nonnull(revision);
    return revision;
}

json_t *daemon_manifest(struct daemon *atlasd, const char *profile)
{
    daemon_sync(atlasd);
    return http_json(atlasd, text_of("/v1/p/%s/manifest", profile));
}

/* A transfer's headers and body, gathered in memory. */
struct transfer {
    struct blob headers, body;
    FILE *header_stream, *body_stream;
    struct curl_slist *extra;
};

static void transfer_begin(struct transfer *transfer, CURL *curl, const struct daemon *atlasd,
                           const char *path, const char *header)
{
    transfer->header_stream = open_memstream(&transfer->headers.data, &transfer->headers.size);
    transfer->body_stream = open_memstream(&transfer->body.data, &transfer->body.size);
    transfer->extra = header ? curl_slist_append(NULL, header) : NULL;
    curl_easy_reset(curl);
    curl_easy_setopt(curl, CURLOPT_URL, atlasd->url);
    curl_easy_setopt(curl, CURLOPT_REQUEST_TARGET, path);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, transfer->extra);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, transfer->header_stream);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer->body_stream);
}

static void transfer_end(struct transfer *transfer)
{
    fclose(transfer->header_stream);
    fclose(transfer->body_stream);
    keep(transfer->headers.data);
    keep(transfer->body.data);
    curl_slist_free_all(transfer->extra);
}

struct response http_send(struct daemon *atlasd, const char *method, const char *path,
                          const char *const *headers, const char *body)
{
    CURL *curl = atlasd->curl;
    struct transfer transfer;
    transfer_begin(&transfer, curl, atlasd, path, NULL);
    for (; *headers; headers++)
        transfer.extra = curl_slist_append(transfer.extra, *headers);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, transfer.extra);
    if (body)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(curl, CURLOPT_NOBODY, (long)(strcmp(method, "HEAD") == 0));
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)PATIENCE_SECONDS);
    CURLcode code = curl_easy_perform(curl);
    transfer_end(&transfer);
    if (code != CURLE_OK)
        ck_abort_msg("%s %.200s: %s; atlasd said: %.2500s", method, path, curl_easy_strerror(code),
                     daemon_log(atlasd));

    struct response response = { .headers = transfer.headers.data, .body = transfer.body };
    long connections = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response.status);
    curl_easy_getinfo(curl, CURLINFO_NUM_CONNECTS, &connections);
    response.reused_connection = connections == 0;
    return response;
}

struct response http_request(struct daemon *atlasd, const char *method, const char *path,
                             const char *header)
{
    return http_send(atlasd, method, path, (const char *[]){ header, NULL }, NULL);
}

struct response http_get(struct daemon *atlasd, const char *path)
{
    return http_request(atlasd, "GET", path, NULL);
}

struct blob http_body(struct daemon *atlasd, const char *path)
{
    ck_assert_ptr_nonnull(path);
    struct response response = http_get(atlasd, path);
    ck_assert_msg(response.status == 200, "%s gave %ld: %.500s", path, response.status,
                  response.body.data);
    return response.body;
}

json_t *http_json(struct daemon *atlasd, const char *path)
{
    return parse_json(http_body(atlasd, path).data);
}

/* The value in the first `name: value` line of a text. */
static const char *field_of(const char *lines, const char *name)
{
    const char *start = text_of("\n%s:", name);
    const char *value = strcasestr(text_of("\n%s", lines), start);
    if (!value)
        return NULL;
    value += strlen(start);
    value += strspn(value, " ");
    return text_of("%.*s", (int)strcspn(value, "\r\n"), value);
}

const char *response_header(const struct response *response, const char *name)
{
    return field_of(response->headers, name);
}

struct events {
    CURLM *multi;
    CURL *curl;
    struct transfer transfer;
    size_t consumed;
};

/* Receives until the blob holds the mark after `from`, and gives the offset just past it. */
static size_t receive_until(struct events *events, const struct blob *blob, size_t from,
                            const char *mark)
{
    for (time_t start = time(NULL);; curl_multi_poll(events->multi, NULL, 0, 1000, NULL)) {
        int running = 0;
        curl_multi_perform(events->multi, &running);
        fflush(events->transfer.header_stream);
        fflush(events->transfer.body_stream);
        const char *found = memmem(blob->data + from, blob->size - from, mark, strlen(mark));
        if (found)
            return found + strlen(mark) - blob->data;
        ck_assert_msg(running, "the event stream ended");
        ck_assert_msg(time(NULL) - start < EVENT_PATIENCE_SECONDS, "no event came");
    }
}

struct events *events_open(const struct daemon *atlasd, const char *path, const char *header)
{
    struct events *events = calloc(1, sizeof *events);
    ck_assert_ptr_nonnull(events);
    events->multi = curl_multi_init();
    events->curl = curl_easy_init();
    transfer_begin(&events->transfer, events->curl, atlasd, path, header);
    curl_multi_add_handle(events->multi, events->curl);
    const struct blob *headers = &events->transfer.headers;
    size_t size = receive_until(events, headers, 0, "\r\n\r\n");
    const char *text = text_of("%.*s", (int)size, headers->data);
    ck_assert_msg(strstr(text, "HTTP/1.1 200") && strstr(text, "text/event-stream"), "%s gave %s",
                  path, text);
    return events;
}

struct event events_next(struct events *events)
{
    for (;;) {
        const struct blob *body = &events->transfer.body;
        size_t start = events->consumed;
        events->consumed = receive_until(events, body, start, "\n\n");
        const char *lines = text_of("%.*s", (int)(events->consumed - start), body->data + start);
        const char *name = field_of(lines, "event");
        const char *id = field_of(lines, "id");
        const char *data = field_of(lines, "data");
        if (data) {
            json_t *json = json_loads(data, 0, NULL);
            return (struct event){ name ? name : "", id ? id : "", json ? keep_json(json) : NULL };
        }
    }
}

void events_close(struct events *events)
{
    curl_multi_remove_handle(events->multi, events->curl);
    curl_easy_cleanup(events->curl);
    curl_multi_cleanup(events->multi);
    transfer_end(&events->transfer);
    free(events);
}
