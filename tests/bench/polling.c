/* The rows about `serve --poll`. */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "tests/bench/generated.h"
#include "tests/bench/saves.h"
#include "tests/bench/table.h"
#include "tests/bench/tools.h"
#include "tests/bench/viewer.h"

#define TARGET_SECONDS 0.040

enum { IDLE_SECONDS = 10 };

static struct daemon start_polling(const struct bench *bench)
{
    struct bench polling = *bench;
    polling.polls = true;
    return daemon_start(&polling);
}

static void add_time(const struct bench *bench, double seconds, double limit, const char *subject,
                     const char *title)
{
    table_add(bench, (struct row){ .unit = UNIT_BRIEF, .figures[ATLASD] = seconds, .limit = limit },
              "Polling %s: %s", subject, title);
}

static void add_repaints(const struct bench *bench, double *seconds, int count, const char *subject,
                         const char *title)
{
    add_time(bench, percentile(seconds, count, 50), TARGET_SECONDS, subject, title);
    add_time(bench, percentile(seconds, count, 99), TARGET_SECONDS, subject,
             "the same, 99th percentile");
}

/* The file must be cold, which one is that was not among the last to be written. */
static void measure_saves(const struct bench *bench, const struct daemon *daemon, const char *path,
                          const char *subject)
{
    double seconds[MOST_SAVES];
    time_repaints(bench, daemon->url, "full", path, save_at_once, seconds);
    add_time(bench, seconds[0], 0, subject, "a first save");
    if (bench->saves > 1)
        add_repaints(bench, seconds + 1, bench->saves - 1, subject, "saving it again");
    time_repaints(bench, daemon->url, "full", path, save_by_rename, seconds);
    add_repaints(bench, seconds, bench->saves, subject, "saving it again by rename");
}

static double cpu_seconds(const struct daemon *daemon)
{
    clockid_t clock;
    struct timespec time;
    if (clock_getcpuclockid(daemon->process.id, &clock) != 0 || clock_gettime(clock, &time) < 0)
        errx(EXIT_FAILURE, "cannot read the daemon's CPU time");
    return (double)time.tv_sec + (double)time.tv_nsec / SECOND;
}

static void measure_idle(const struct bench *bench, const struct daemon *daemon,
                         const char *subject, const char *title)
{
    sleep(START_UP_SECONDS);
    double before = cpu_seconds(daemon);
    sleep(IDLE_SECONDS);
    double share = (cpu_seconds(daemon) - before) / IDLE_SECONDS;
    table_add(bench, (struct row){ .unit = UNIT_CORES, .figures[ATLASD] = share },
              "Polling %s: idle, %s", subject, title);
}

static void measure_project(const struct bench *bench, int count)
{
    char *subject = xformat("%d sprites", count);
    warnx("polling %s", subject);
    project_enter();
    sprites_write(false, count);
    sleep(START_UP_SECONDS); /* Or each file would be read again, once its stamp has settled. */
    char *path = sprite_path(false, 0);
    const char *name = path + strlen(ART "/");
    char *atlas = atlas_of(name);

    struct daemon daemon = start_polling(bench);
    /* A viewer would not wait as long as the first build may take. */
    json_decref(daemon_ask(&daemon, "/v1/p/full/manifest"));
    json_decref(daemon_ask(&daemon, "/v1/sync"));
    measure_saves(bench, &daemon, path, subject);
    struct viewer *viewer = viewer_open(daemon.url, "full", atlas, name);
    measure_idle(bench, &daemon, subject, "with a game");
    viewer_close(viewer);
    measure_idle(bench, &daemon, subject, "without");
    daemon_stop(&daemon);

    free(atlas);
    free(path);
    project_leave();
    free(subject);
}

static void run_polling(const struct bench *bench)
{
    if (row_is_wanted(bench, "poll")) {
        struct daemon daemon = start_polling(bench);
        measure_saves(bench, &daemon, find_small_sprite(bench)->path, "the art");
        daemon_stop(&daemon);
    }
    if (row_is_wanted(bench, "poll-small"))
        measure_project(bench, 500);
    if (row_is_wanted(bench, "poll-large"))
        measure_project(bench, 28000);
    if (row_is_wanted(bench, "poll-huge"))
        measure_project(bench, 100000);
}

const struct group polling_group = {
    (const char *const[]){ "poll", "poll-small", "poll-large", "poll-huge", NULL }, run_polling
};
