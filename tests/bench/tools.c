#include "tests/bench/tools.h"

#include <arpa/inet.h>
#include <err.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "client/atlasd.h"

const char *const tool_names[TOOL_COUNT] = { "atlasd", "assetpack", "free-tex-packer" };
const char *const profiles[PROFILE_COUNT] = { "full,rotate=yes", "half,rotate=yes",
                                              "quarter,rotate=yes" };

struct process atlasd_start(const struct bench *bench, const char *const *arguments)
{
    char *program = xformat("%s/daemon/atlasd", bench->build_dir);
    const char **argv = NULL;
    size_t count = 0;
    ARRAY_PUSH(argv, count, bench->exe ? "wine" : program);
    if (bench->exe)
        ARRAY_PUSH(argv, count, bench->exe);
    do
        ARRAY_PUSH(argv, count, *arguments);
    while (*arguments++);
    struct process process = process_start(argv);
    free(argv);
    free(program);
    return process;
}

struct process atlasd_start_build(const struct bench *bench, const char *const *asked,
                                  const char *option)
{
    return atlasd_start(bench,
                        (const char *[]){ "build", ART, "--profile", asked[0], "--profile",
                                          asked[1], "--profile", asked[2], "--store",
                                          "atlasd/store", "--out", "atlasd/out", option, NULL });
}

static struct process start(const struct bench *bench, enum tool tool, bool watch)
{
    if (tool == ATLASD && !watch)
        return atlasd_start_build(bench, profiles, NULL);
    if (tool == ATLASD)
        return atlasd_start(bench,
                            (const char *[]){ "serve", ART, "--listen", "127.0.0.1:0", "--store",
                                              "atlasd/live", "--token-file", "atlasd/token",
                                              bench->polls ? "--poll" : NULL, NULL });
    const char *name = tool_names[tool];
    char *program = xformat("%s/bench-peers/%s.js", bench->build_dir, name);
    struct process process = process_start(
        (const char *[]){ "node", program, watch ? "watch" : "build", ART, name, NULL });
    free(program);
    return process;
}

struct cost tool_build(const struct bench *bench, enum tool tool)
{
    struct process process = start(bench, tool, false);
    return process_finish(&process);
}

struct process tool_watch(const struct bench *bench, enum tool tool)
{
    return start(bench, tool, true);
}

struct daemon daemon_start(const struct bench *bench)
{
    struct daemon daemon = { .process = tool_watch(bench, ATLASD) };
    daemon.url = process_await(&daemon.process, "listening on ");
    return daemon;
}

struct cost daemon_stop(struct daemon *daemon)
{
    kill(daemon->process.id, SIGINT); /* Wine makes Ctrl-C of it. */
    free(daemon->url);
    return process_finish(&daemon->process);
}

json_t *daemon_ask(const struct daemon *daemon, const char *route)
{
    struct atlasd_error error;
    char *body = atlasd_ask(daemon->url, route, ATLASD_FOREVER, &error);
    json_t *json = body ? json_loads(body, 0, NULL) : NULL;
    if (!json)
        errx(EXIT_FAILURE, "%s: %s", route, body ? "the answer is not JSON" : error.message);
    atlasd_free(body);
    return json;
}

int daemon_connect(const struct daemon *daemon)
{
    const struct sockaddr_in address = { .sin_family = AF_INET,
                                         .sin_port = htons(atoi(strrchr(daemon->url, ':') + 1)),
                                         .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connect(fd, (const struct sockaddr *)&address, sizeof address) == 0)
        return fd;
    close(fd);
    return -1;
}

int daemon_send(const struct daemon *daemon, const char *route)
{
    int fd = daemon_connect(daemon);
    if (fd < 0 || dprintf(fd, "GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n", route) < 0)
        err(EXIT_FAILURE, "%s", route);
    return fd;
}

struct cost build_cold(const struct bench *bench, const char *profile)
{
    remove_tree("atlasd/store");
    remove_tree("atlasd/out");
    struct process process =
        atlasd_start_build(bench, (const char *[]){ profile, profile, profile }, NULL);
    return process_finish(&process);
}

json_t *read_json(const char *path)
{
    json_error_t error;
    json_t *json = json_load_file(path, 0, &error);
    if (!json)
        errx(EXIT_FAILURE, "%s: %s", path, error.text);
    return json;
}

json_t *built_manifest(const char *profile)
{
    char *path = xformat("atlasd/out/%s/native/manifest.json", profile);
    json_t *manifest = read_json(path);
    free(path);
    return manifest;
}

double area_of_pages(json_t *manifest)
{
    double area = 0;
    const char *name;
    size_t i;
    json_t *atlas, *page;
    json_object_foreach (json_object_get(manifest, "atlases"), name, atlas)
        json_array_foreach (json_object_get(atlas, "pages"), i, page)
            area += json_number_value(json_object_get(page, "width")) *
                    json_number_value(json_object_get(page, "height"));
    if (area == 0)
        errx(EXIT_FAILURE, "a manifest has no page");
    json_decref(manifest);
    return area;
}
