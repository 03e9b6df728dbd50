/* The rows about the server's CPU time for each request, beside nginx's. */
#include <err.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "tests/bench/generated.h"
#include "tests/bench/saves.h"
#include "tests/bench/table.h"
#include "tests/bench/tools.h"

enum { START_UP_TRIES = 500, CONNECTIONS = 64 };

static const char *const rows[] = { "http-small", "http-304", "http-large", NULL };
static const struct load {
    const char *title, *file;
    size_t size;
    bool is_known; /* To the client, which therefore gets 304. */
} loads[] = {
    { "2 KB", "small.bin", 2 << 10, false },
    { "304", "small.bin", 2 << 10, true },
    { "2 MB", "large.bin", 2 << 20, false },
};

static void write_noise(const struct load *load)
{
    uint8_t *noise = xcalloc(load->size, 1);
    uint64_t seed = 1;
    for (size_t i = 0; i < load->size; i++)
        noise[i] = (uint8_t)random_between(&seed, 0, 255);
    char *path = xformat(ART "/%s", load->file);
    write_whole(path, (struct bytes){ noise, load->size });
    free(path);
    free(noise);
}

static struct sockaddr_in free_address(void)
{
    struct sockaddr_in address = { .sin_family = AF_INET,
                                   .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    socklen_t size = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bind(fd, (struct sockaddr *)&address, size) < 0 ||
        getsockname(fd, (struct sockaddr *)&address, &size) < 0)
        err(EXIT_FAILURE, "cannot find a free port");
    close(fd);
    return address;
}

static void await_listener(const struct daemon *server)
{
    int fd;
    for (int tries = 0; (fd = daemon_connect(server)) < 0; tries++) {
        if (tries == START_UP_TRIES)
            errx(EXIT_FAILURE, "nginx does not listen");
        usleep(PAUSE_MICROSECONDS);
    }
    close(fd);
}

/* As one process, which is how it spends least on a request. */
static struct daemon nginx_start(void)
{
    struct sockaddr_in address = free_address();
    char *config =
        xformat("daemon off; master_process off; pid nginx.pid; events {}\n"
                "http { access_log off; sendfile on; tcp_nopush on; open_file_cache max=16;\n"
                "  keepalive_requests 1000000000; client_body_temp_path .; proxy_temp_path .;\n"
                "  fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;\n"
                "  server { listen 127.0.0.1:%d; root " ART "; } }\n",
                ntohs(address.sin_port));
    write_text("nginx.conf", config);
    free(config);
    struct daemon nginx = {
        process_start((const char *[]){ "/usr/sbin/nginx", "-p", ".", "-c", "nginx.conf", "-e",
                                        "stderr", NULL }),
        xformat("http://127.0.0.1:%d", ntohs(address.sin_port)),
    };
    await_listener(&nginx);
    return nginx;
}

/* For the caller to free. Fails unless the status is 200. */
static char *etag_of(const char *url)
{
    struct process curl = process_start((const char *[]){
        "curl", "-so", "/dev/null", "-w", "%{http_code} %header{etag}\n", url, NULL });
    char *etag = process_await(&curl, "200 ");
    process_finish(&curl);
    return etag;
}

static double cpu_seconds(const struct daemon *server)
{
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(server->process.id, &clock) != 0 || clock_gettime(clock, &used) < 0)
        errx(EXIT_FAILURE, "cannot read the CPU time of %s", server->process.name);
    return (double)used.tv_sec + (double)used.tv_nsec / SECOND;
}

/* Each of these two gives the number of answers. */
static long load_with_wrk(const char *url)
{
    struct process wrk = process_start((const char *[]){ "wrk", "-t1", "-c64", "-d1s", url, NULL });
    long answers = 0;
    for (char line[256]; fgets(line, sizeof line, wrk.output);) {
        if (strstr(line, "Non-2xx"))
            errx(EXIT_FAILURE, "%s:%s", url, line);
        if (strstr(line, " requests in "))
            answers = strtol(line, NULL, 10);
    }
    process_finish(&wrk);
    return answers;
}

/* wrk would wait for the body whose length a 304 may state. Each answer is one write. */
static long load_with_etag(const struct daemon *server, const char *path, const char *etag)
{
    char *request =
        xformat("GET %s HTTP/1.1\r\nHost: 127.0.0.1\r\nIf-None-Match: %s\r\n\r\n", path, etag);
    struct pollfd connections[CONNECTIONS];
    for (int i = 0; i < CONNECTIONS; i++)
        connections[i] = (struct pollfd){ daemon_connect(server), POLLOUT, 0 };
    long answers = 0;
    for (int64_t end = clock_steady() + SECOND; clock_steady() < end;) {
        poll(connections, CONNECTIONS, 1000);
        for (struct pollfd *each = connections; each < connections + CONNECTIONS; each++) {
            char answer[1024];
            if (!each->revents)
                continue;
            if (each->events == POLLIN && (read(each->fd, answer, sizeof answer) < 12 ||
                                           memcmp(answer, "HTTP/1.1 304", 12) != 0))
                errx(EXIT_FAILURE, "%s%s did not give 304", server->url, path);
            answers += each->events == POLLIN;
            each->events = POLLIN;
            if (write(each->fd, request, strlen(request)) < 0)
                err(EXIT_FAILURE, "%s", server->url);
        }
    }
    for (int i = 0; i < CONNECTIONS; i++)
        close(connections[i].fd);
    free(request);
    return answers;
}

static double cpu_for_each(const struct daemon *server, const char *path, const struct load *load)
{
    char *url = xformat("%s%s", server->url, path);
    char *etag = etag_of(url);
    double before = cpu_seconds(server);
    long answers = load->is_known ? load_with_etag(server, path, etag) : load_with_wrk(url);
    double seconds = cpu_seconds(server) - before;
    if (answers == 0)
        errx(EXIT_FAILURE, "%s was never answered", url);
    free(etag);
    free(url);
    return seconds / (double)answers;
}

static void measure(const struct bench *bench, const struct load *load)
{
    project_enter();
    write_noise(load);
    struct daemon atlasd = daemon_start(bench);
    struct daemon nginx = nginx_start();
    json_t *manifest = daemon_ask(&atlasd, "/v1/p/full/manifest");
    const char *object;
    if (json_unpack(manifest, "{s{s{ss}}}", "files", load->file, "url", &object) < 0)
        errx(EXIT_FAILURE, "the manifest lacks %s", load->file);
    char *file = xformat("/%s", load->file);
    sleep(START_UP_SECONDS);

    double ours[MOST_RUNS], theirs[MOST_RUNS];
    for (int run = 0; run < bench->runs; run++) {
        ours[run] = cpu_for_each(&atlasd, object, load);
        theirs[run] = cpu_for_each(&nginx, file, load);
    }
    free(file);
    json_decref(manifest);
    daemon_stop(&nginx);
    daemon_stop(&atlasd);
    project_leave();
    table_add(bench,
              (struct row){ UNIT_BRIEF,
                            { percentile(ours, bench->runs, 50) },
                            2 * percentile(theirs, bench->runs, 50),
                            "2x nginx" },
              "Server CPU for each request: %s", load->title);
}

static void run_http(const struct bench *bench)
{
    for (size_t i = 0; i < ARRAY_LEN(loads); i++) {
        if (!row_is_wanted(bench, rows[i]))
            continue;
        warnx("%s", rows[i]);
        measure(bench, &loads[i]);
    }
}

const struct group http_group = { rows, run_http };
