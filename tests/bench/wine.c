/* The rows about atlasd.exe under Wine, each beside the same on Linux. */
#include <err.h>
#include <stdlib.h>

#include "tests/bench/art.h"
#include "tests/bench/saves.h"
#include "tests/bench/table.h"
#include "tests/bench/tools.h"

static double time_cold_build(const struct bench *bench)
{
    remove_tree(tool_names[ATLASD]);
    return tool_build(bench, ATLASD).seconds;
}

static void measure_builds(const struct bench *bench, const struct bench *wine)
{
    double on_linux[MOST_RUNS], under_wine[MOST_RUNS];
    for (int run = 0; run < bench->runs; run++) {
        warnx("atlasd: cold builds on Linux and under Wine, %d of %d", run + 1, bench->runs);
        on_linux[run] = time_cold_build(bench);
        under_wine[run] = time_cold_build(wine);
    }
    double usual = percentile(on_linux, bench->runs, 50);
    table_add(bench, (struct row){ .unit = UNIT_SECONDS, .figures[ATLASD] = usual },
              "Cold build on Linux");
    table_add(bench,
              (struct row){ .unit = UNIT_SECONDS,
                            .figures[ATLASD] = percentile(under_wine, bench->runs, 50),
                            .limit = 1.5 * usual,
                            .reason = "1.5x Linux" },
              "Cold build under Wine");
}

static void measure_repaint(const struct bench *bench, double limit, const char *where)
{
    double seconds[MOST_SAVES];
    remove_tree(tool_names[ATLASD]);
    struct daemon daemon = daemon_start(bench);
    time_repaints(bench, daemon.url, "full", find_small_sprite(bench)->path, save_at_once, seconds);
    daemon_stop(&daemon);
    table_add(bench,
              (struct row){ .unit = UNIT_BRIEF,
                            .figures[ATLASD] = percentile(seconds, bench->saves, 50),
                            .limit = limit },
              "Small repaint %s", where);
}

static void run_wine(const struct bench *bench)
{
    struct bench wine = *bench;
    wine.exe = getenv("ATLASD_EXE");
    if (!wine.exe) {
        warnx("the rows for Wine are left out: `etc/run bench wine` builds atlasd.exe for them");
        return;
    }
    art_settle(bench);
    measure_builds(bench, &wine);
    measure_repaint(bench, 0, "on Linux");
    measure_repaint(&wine, 0.015, "under Wine");
    remove_tree(tool_names[ATLASD]);
}

const struct group wine_group = { (const char *const[]){ "wine", NULL }, run_wine };
