/* The rows about a repaint in company: of other profiles, other clients, a cold build or a slow
 * file. */
#include <err.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "tests/bench/saves.h"
#include "tests/bench/table.h"
#include "tests/bench/tools.h"
#include "tests/bench/viewer.h"

#define VIDEO ART "/intro.ogv"

enum { MANY_PROFILES = 8, MANY_CLIENTS = 100, MOST_COLD_BUILDS = 40 };

static const char *const many_profiles[MANY_PROFILES] = {
    "full",
    "half",
    "quarter",
    "full,scale=0.75",
    "full,scale=0.375",
    "full,scale=0.625",
    "full,scale=0.875",
    "full,scale=0.125",
};

struct trial {
    const struct bench *bench;
    const char *path, *name;
    char *atlas;
    struct daemon daemon;
    struct version *versions;
    int version_count, versions_used;
};

static int64_t save_next(struct trial *trial)
{
    return save(trial->path, &trial->versions[trial->versions_used++].file);
}

/* Until the last of them has it. */
static double repaint(struct trial *trial, struct viewer **viewers, int count)
{
    int64_t closed = save_next(trial);
    int64_t updated = 0;
    for (int i = 0; i < count; i++)
        updated = viewer_await_update(viewers[i]);
    return (double)(updated - closed) / SECOND;
}

static double median_repaint(struct trial *trial, int profile_count)
{
    struct viewer *viewers[MANY_PROFILES];
    for (int i = 0; i < profile_count; i++)
        viewers[i] = viewer_open(trial->daemon.url, many_profiles[i], trial->atlas, trial->name);
    sleep(START_UP_SECONDS);
    double seconds[MOST_SAVES];
    for (int i = 0; i < trial->bench->saves; i++)
        seconds[i] = repaint(trial, viewers, profile_count);
    for (int i = 0; i < profile_count; i++)
        viewer_close(viewers[i]);
    return percentile(seconds, trial->bench->saves, 50);
}

static void measure_profiles(struct trial *trial)
{
    double one = median_repaint(trial, 1);
    table_add(
        trial->bench,
        (struct row){
            UNIT_SECONDS, { median_repaint(trial, MANY_PROFILES) }, 4 * one, "4x one profile" },
        "Repaint in %d profiles, until the last has it", MANY_PROFILES);
}

/* An event is one write, and saves are far apart, so a read ends where an event does. */
static bool read_has(int stream, const char *text)
{
    char received[16384];
    ssize_t size = read(stream, received, sizeof received);
    if (size <= 0)
        errx(EXIT_FAILURE, "an event stream has ended");
    return memmem(received, size, text, strlen(text));
}

static double median_event(struct trial *trial, int count)
{
    int streams[MANY_CLIENTS];
    int all = epoll_create1(EPOLL_CLOEXEC);
    for (int i = 0; i < count; i++) {
        streams[i] = daemon_send(&trial->daemon, "/v1/p/full/events");
        if (!read_has(streams[i], "200 OK") ||
            epoll_ctl(all, EPOLL_CTL_ADD, streams[i],
                      &(struct epoll_event){ EPOLLIN, { .fd = streams[i] } }) < 0)
            errx(EXIT_FAILURE, "cannot follow the events");
    }
    sleep(START_UP_SECONDS);
    double seconds[MOST_SAVES];
    for (int save = 0; save < trial->bench->saves; save++) {
        int64_t closed = save_next(trial);
        for (int told = 0; told < count;) {
            struct epoll_event ready[MANY_CLIENTS];
            for (int i = epoll_wait(all, ready, count, -1); i-- > 0;)
                told += read_has(ready[i].data.fd, "\"patches\"");
        }
        seconds[save] = seconds_since(closed);
    }
    for (int i = 0; i < count; i++)
        close(streams[i]);
    close(all);
    return percentile(seconds, trial->bench->saves, 50);
}

static void measure_clients(struct trial *trial)
{
    double one = median_event(trial, 1);
    table_add(trial->bench,
              (struct row){
                  UNIT_SECONDS, { median_event(trial, MANY_CLIENTS) }, 6 * one, "6x one client" },
              "Event to the last of %d clients", MANY_CLIENTS);
}

static bool has_answer(int request)
{
    return poll(&(struct pollfd){ .fd = request, .events = POLLIN }, 1, 0) != 0;
}

static void add_against_usual(const struct trial *trial, double *seconds, int count, double usual,
                              int times, const char *when)
{
    if (count == 0)
        errx(EXIT_FAILURE, "there was no time to repaint %s", when);
    char *reason = xformat("%dx usual", times);
    struct row row = { UNIT_SECONDS, { percentile(seconds, count, 50) }, times * usual, reason };
    table_add(trial->bench, row, "Repaint %s", when);
    row.figures[ATLASD] = percentile(seconds, count, 90);
    table_add(trial->bench, row, "The same, 90th percentile");
    free(reason);
}

/* Only a repaint that is over before the other profile's manifest comes is counted. */
static void measure_while_building(struct trial *trial)
{
    /* Or each build would leave one more profile for the later saves to update. */
    write_text(ART "/atlasd.json", "{\"idle_profile_seconds\": 0.1}");
    double usual = median_repaint(trial, 1);
    struct viewer *viewer = viewer_open(trial->daemon.url, "full", trial->atlas, trial->name);
    double seconds[MOST_SAVES];
    int count = 0;
    for (int build = 0; build < MOST_COLD_BUILDS && trial->versions_used < trial->version_count;
         build++) {
        char *route = xformat("/v1/p/full,scale=0.%d/manifest", 501 + build);
        int request = daemon_send(&trial->daemon, route);
        /* So that some saves meet the very start of a build. */
        int64_t closed = save_at_once(trial->path, &trial->versions[trial->versions_used++].file);
        double time = (double)(viewer_await_update(viewer) - closed) / SECOND;
        while (!has_answer(request) && trial->versions_used < trial->version_count &&
               count < MOST_SAVES) {
            seconds[count++] = time;
            time = repaint(trial, &viewer, 1);
        }
        read_has(request, "");
        close(request);
        free(route);
        usleep(20 * PAUSE_MICROSECONDS);
    }
    viewer_close(viewer);
    remove_tree(ART "/atlasd.json");
    add_against_usual(trial, seconds, count, usual, 5, "during another profile's cold build");
}

static void measure_while_drawing(struct trial *trial)
{
    double usual = median_repaint(trial, 1);
    struct viewer *viewer = viewer_open(trial->daemon.url, "full", trial->atlas, trial->name);
    char *path = xformat(ART "/%s/heavy.svg", trial->atlas);
    write_text(path, "<svg xmlns='http://www.w3.org/2000/svg' width='900' height='900'>"
                     "<filter id='f'><feMorphology operator='dilate' radius='400'/></filter>"
                     "<circle filter='url(#f)' cx='450' cy='450' r='400'/></svg>");
    int request = daemon_send(&trial->daemon, "/v1/sync");
    double seconds[MOST_SAVES];
    int count = 0;
    while (trial->versions_used < trial->version_count && !has_answer(request))
        seconds[count++] = repaint(trial, &viewer, 1);
    close(request);
    remove_tree(path);
    free(path);
    viewer_close(viewer);
    add_against_usual(trial, seconds, count, usual, 3, "while a slow SVG in its atlas is drawn");
}

/* From the start of the copy until the daemon has read all of it. */
static void measure_while_copying(struct trial *trial)
{
    double usual = median_repaint(trial, 1);
    struct viewer *viewer = viewer_open(trial->daemon.url, "full", trial->atlas, trial->name);
    const char *output = "of=" VIDEO;
    struct process copy = process_start((const char *[]){ "dd", "if=/dev/zero", output, "bs=1M",
                                                          "count=2048", "status=none", NULL });
    int request = -1;
    double seconds[MOST_SAVES];
    int count = 0;
    while (trial->versions_used < trial->version_count && (request < 0 || !has_answer(request))) {
        seconds[count++] = repaint(trial, &viewer, 1);
        struct stat video;
        if (request < 0 && stat(VIDEO, &video) == 0 && video.st_size == 2048 * MEBIBYTE)
            request = daemon_send(&trial->daemon, "/v1/sync");
    }
    if (request >= 0)
        close(request);
    process_finish(&copy);
    remove_tree(VIDEO);
    viewer_close(viewer);
    add_against_usual(trial, seconds, count, usual, 3, "while a 2 GiB video is copied in");
}

static void run_row(const struct bench *bench, const char *row,
                    void (*measure)(struct trial *trial))
{
    if (!row_is_wanted(bench, row))
        return;
    warnx("%s", row);
    const char *path = find_small_sprite(bench)->path;
    struct buffer original = read_whole(path);
    struct trial trial = { .bench = bench,
                           .path = path,
                           .name = path + strlen(ART "/"),
                           .atlas = atlas_of(path + strlen(ART "/")),
                           .versions = versions_of_png(path, 2 * bench->saves),
                           .version_count = 2 * bench->saves };
    remove_tree(tool_names[ATLASD]);
    trial.daemon = daemon_start(bench);
    measure(&trial);
    daemon_stop(&trial.daemon);
    save(path, &original);
    buffer_free(&original);
    versions_free(trial.versions, trial.version_count);
    free(trial.atlas);
}

static void run_company(const struct bench *bench)
{
    run_row(bench, "many-profiles", measure_profiles);
    run_row(bench, "many-clients", measure_clients);
    run_row(bench, "busy-repaint", measure_while_building);
    run_row(bench, "beside-svg", measure_while_drawing);
    run_row(bench, "beside-video", measure_while_copying);
}

const struct group company_group = { (const char *const[]){ "many-profiles", "many-clients",
                                                            "busy-repaint", "beside-svg",
                                                            "beside-video", NULL },
                                     run_company };
