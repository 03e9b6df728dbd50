/* The rows about whole builds. */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "tests/bench/pages.h"
#include "tests/bench/table.h"
#include "tests/bench/tools.h"

/* The median of each cost. */
static struct cost measure_builds(const struct bench *bench, enum tool tool, bool cold)
{
    double seconds[MOST_RUNS], peaks[MOST_RUNS];
    for (int run = 0; run < bench->runs; run++) {
        warnx("%s: %s build %d of %d", tool_names[tool], cold ? "cold" : "unchanged", run + 1,
              bench->runs);
        if (cold)
            remove_tree(tool_names[tool]);
        struct cost cost = tool_build(bench, tool);
        seconds[run] = cost.seconds;
        peaks[run] = cost.peak_bytes;
    }
    return (struct cost){ percentile(seconds, bench->runs, 50),
                          percentile(peaks, bench->runs, 50) };
}

static void measure_output(enum tool tool, double *bytes, double *area)
{
    size_t count;
    char *folder = xformat("%s/out", tool_names[tool]);
    struct art_file *pages = pngs_list(folder, &count);
    if (count == 0)
        errx(EXIT_FAILURE, "%s wrote no page", tool_names[tool]);
    for (size_t i = 0; i < count; i++) {
        *bytes += file_bytes(pages[i].path);
        if (tool != ATLASD && !strstr(pages[i].path, "@0.")) /* As in name@0.5x.png. */
            *area += (double)pages[i].size.width * pages[i].size.height;
    }
    if (tool == ATLASD) /* Profiles share files, so only the manifest tells which are of scale 1. */
        *area = area_of_pages(built_manifest(profiles[0]));
    pngs_free(pages, count);
    free(folder);
}

static void run_cold(const struct bench *bench)
{
    bool known = bench->is_bench_set;
    struct row wall = { .unit = UNIT_SECONDS,
                        .limit = known ? 0.6 * bench->yardstick : 0,
                        .reason = "0.6 Y" };
    struct row memory = { .unit = UNIT_MEMORY, .limit = known ? 200 * MEBIBYTE : 0 };
    struct row bytes = { .unit = UNIT_BYTES, .limit = known ? 27e6 : 0 };
    struct row area = { .unit = UNIT_PIXELS, .limit = known ? 39.3e6 : 0 };
    for (int tool = 0; tool < bench->tool_count; tool++) {
        struct cost cost = measure_builds(bench, tool, true);
        wall.figures[tool] = cost.seconds;
        memory.figures[tool] = cost.peak_bytes;
        measure_output(tool, &bytes.figures[tool], &area.figures[tool]);
    }
    if (row_is_wanted(bench, "cold"))
        table_add(bench, wall, "Cold build");
    if (row_is_wanted(bench, "memory"))
        table_add(bench, memory, "Peak memory");
    if (row_is_wanted(bench, "png-bytes"))
        table_add(bench, bytes, "PNG bytes");
    if (row_is_wanted(bench, "area"))
        table_add(bench, area, "Page area at scale 1");
}

static void run_unchanged(const struct bench *bench)
{
    struct row wall = { .unit = UNIT_SECONDS,
                        .limit = bench->is_bench_set ? bench->yardstick / 20 : 0,
                        .reason = "Y/20" };
    for (int tool = 0; tool < bench->tool_count; tool++) {
        if (tool == FREE_TEX_PACKER) /* It has no cache. */
            continue;
        if (access(tool_names[tool], F_OK) != 0)
            tool_build(bench, tool);
        wall.figures[tool] = measure_builds(bench, tool, false).seconds;
    }
    table_add(bench, wall, "Nothing changed, new process");
}

/* Into the same folders as tool_build. */
static double time_cold_build(const struct bench *bench, const char *const *three_profiles,
                              const char *option)
{
    remove_tree(tool_names[ATLASD]);
    struct process process = atlasd_start_build(bench, three_profiles, option);
    return process_finish(&process).seconds;
}

static void run_optimize(const struct bench *bench)
{
    double seconds[MOST_RUNS];
    for (int run = 0; run < bench->runs; run++) {
        warnx("atlasd: optimized build %d of %d", run + 1, bench->runs);
        seconds[run] = time_cold_build(bench, profiles, "--optimize");
    }
    struct row wall = { .unit = UNIT_SECONDS,
                        .figures[ATLASD] = percentile(seconds, bench->runs, 50),
                        .limit = bench->is_bench_set ? 4.95 * bench->yardstick : 0,
                        .reason = "4.95 Y" };
    struct row bytes = { .unit = UNIT_BYTES, .limit = bench->is_bench_set ? 22e6 : 0 };
    double area = 0;
    measure_output(ATLASD, &bytes.figures[ATLASD], &area);
    remove_tree(tool_names[ATLASD]);
    table_add(bench, wall, "Cold build with `--optimize`");
    table_add(bench, bytes, "PNG bytes with `--optimize`");
}

static void run_formats(const struct bench *bench)
{
    static const char *const upright[PROFILE_COUNT] = { "full", "half", "quarter" };
    double alone[MOST_RUNS], all[MOST_RUNS];
    for (int run = 0; run < bench->runs; run++) {
        warnx("atlasd: builds in one format and in all, %d of %d", run + 1, bench->runs);
        alone[run] = time_cold_build(bench, upright, "--format=native");
        all[run] = time_cold_build(bench, upright,
                                   "--format=native,cocos,cocos2,pkgjson,pkgjson-compact,"
                                   "pixi,phaser,libgdx,starling,c");
    }
    remove_tree(tool_names[ATLASD]);
    struct row wall = { .unit = UNIT_SECONDS,
                        .figures[ATLASD] = percentile(all, bench->runs, 50),
                        .limit = 1.2 * percentile(alone, bench->runs, 50),
                        .reason = "1.2x native" };
    table_add(bench, wall, "Ten formats in one build");
}

const struct group optimize_group = { (const char *const[]){ "optimize", NULL }, run_optimize };
const struct group formats_group = { (const char *const[]){ "formats", NULL }, run_formats };
const struct group cold_group = {
    (const char *const[]){ "cold", "memory", "png-bytes", "area", NULL }, run_cold
};
const struct group unchanged_group = { (const char *const[]){ "unchanged", NULL }, run_unchanged };
