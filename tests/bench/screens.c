/* The rows about art for several screens. */
#include <err.h>
#include <jansson.h>
#include <signal.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "client/atlasd.h"
#include "tests/bench/table.h"
#include "tests/bench/tools.h"
#include "tests/bench/tree.h"

#define WORK "screens"

enum { TIMES_FASTER_THAN_CONVERT = 30 };

/* The median of cold builds. `second` may be NULL. */
static double measure_build(const struct bench *bench, const char *art, const char *first,
                            const char *second)
{
    static const char store[] = WORK "/store", out[] = WORK "/out";
    char *program = xformat("%s/daemon/atlasd", bench->build_dir);
    const char *argv[] = { program, "build", art,         "--store", store,
                           "--out", out,     "--profile", first,     second ? "--profile" : NULL,
                           second,  NULL };
    double seconds[MOST_RUNS];
    for (int run = 0; run < bench->runs; run++) {
        warnx("atlasd: cold build of %s for %s, %d of %d", art, first, run + 1, bench->runs);
        remove_tree(WORK);
        struct process process = process_start(argv);
        seconds[run] = process_finish(&process).seconds;
    }
    free(program);
    return percentile(seconds, bench->runs, 50);
}

static double measure_convert(const struct tree_image *images, int count)
{
    static const char out[] = WORK "/resized.png";
    warnx("convert: %d images", count);
    double seconds = 0;
    for (int i = 0; i < count; i++) {
        struct process process = process_start((const char *[]){
            "convert", images[i].path, "-resize", images[i].geometry, out, NULL });
        seconds += process_finish(&process).seconds;
    }
    return seconds;
}

static void run_tree(const struct bench *bench)
{
    int count = bench->tree_images;
    warnx("drawing %d images", count);
    struct tree_image *images = tree_write(count);
    double pixels = 0;
    for (int i = 0; i < count; i++)
        pixels += (double)images[i].size.width * images[i].size.height;

    struct row row = { .unit = UNIT_SECONDS,
                       .figures[ATLASD] = measure_build(bench, TREE, "android", NULL) };
    double theirs = bench->tool_count > 1 ? measure_convert(images, count) : 0;
    char *reason = xformat("convert's %.1f s / %d", theirs, TIMES_FASTER_THAN_CONVERT);
    row.limit = theirs / TIMES_FASTER_THAN_CONVERT;
    row.reason = reason;
    table_add(bench, row, "`resize.data` tree, %d images, %.0f Mpx", count, pixels / 1e6);
    remove_tree(TREE);
    free(reason);
    free(images);
}

static char *fetch(const char *url, const char *route)
{
    struct atlasd_error error;
    char *body = atlasd_ask(url, route, ATLASD_FOREVER, &error);
    if (!body)
        errx(EXIT_FAILURE, "%s", error.message);
    return body;
}

/* The daemon draws a page only when it is asked for, so the manifest alone would prove little. */
static void fetch_profile(const char *url, const char *manifest_route)
{
    char *text = fetch(url, manifest_route);
    json_t *manifest = json_loads(text, 0, NULL), *atlas;
    const char *name;
    int count = 0;
    json_object_foreach (json_object_get(manifest, "atlases"), name, atlas) {
        json_t *pages = json_object_get(atlas, "pages");
        for (size_t i = 0; i < json_array_size(pages); i++, count++)
            atlasd_free(
                fetch(url, json_string_value(json_object_get(json_array_get(pages, i), "raw"))));
    }
    if (count == 0)
        errx(EXIT_FAILURE, "%s has no page", manifest_route);
    json_decref(manifest);
    atlasd_free(text);
}

static double measure_new_profile(const struct bench *bench)
{
    double seconds[MOST_RUNS];
    for (int run = 0; run < bench->runs; run++) {
        warnx("atlasd: new profile %d of %d", run + 1, bench->runs);
        remove_tree(tool_names[ATLASD]);
        struct process daemon = tool_watch(bench, ATLASD);
        char *url = process_await(&daemon, "listening on ");
        fetch_profile(url, "/v1/p/full/manifest");
        int64_t started = clock_steady();
        fetch_profile(url, "/v1/p/half/manifest");
        seconds[run] = seconds_since(started);
        kill(daemon.id, SIGTERM);
        process_finish(&daemon);
        free(url);
    }
    remove_tree(tool_names[ATLASD]);
    return percentile(seconds, bench->runs, 50);
}

static void run_profiles(const struct bench *bench)
{
    double alone = measure_build(bench, ART, "half", NULL);
    if (row_is_wanted(bench, "new-profile"))
        table_add(
            bench,
            (struct row){
                UNIT_SECONDS, { measure_new_profile(bench) }, 1.3 * alone, "1.3x cold build" },
            "New profile on a running daemon");
    if (row_is_wanted(bench, "equal-profiles"))
        table_add(bench,
                  (struct row){ UNIT_SECONDS,
                                { measure_build(bench, ART, "half", "full,scale=0.5") },
                                1.1 * alone,
                                "1.1x one" },
                  "Two profiles with equal settings");
}

const struct group tree_group = { (const char *const[]){ "tree", NULL }, run_tree };
const struct group profiles_group = {
    (const char *const[]){ "new-profile", "equal-profiles", NULL }, run_profiles
};
