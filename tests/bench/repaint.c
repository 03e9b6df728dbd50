/* The rows about saving one sprite. */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "tests/bench/compress.h"
#include "tests/bench/saves.h"
#include "tests/bench/table.h"
#include "tests/bench/tools.h"
#include "tests/bench/viewer.h"

enum { FETCH_SAVES = 5 };

static const struct subject {
    const char *time_row, *fetch_row;
    const char *file_name;
    struct size size;
    int yardstick_share;
} subjects[] = {
    { "repaint-small", "fetch-small", SMALL_SPRITE, { 128, 128 }, 290 },
    { "repaint-large", "fetch-large", "Slide (9).png", { 542, 474 }, 160 },
};

struct trial {
    const struct bench *bench;
    const char *path;
    const char *frame;        /* Its name, or NULL if that is the file's. */
    struct version *versions; /* No tool is given one twice. */
    int version_count;
    struct row median, slowest, fetched;
};

/* Seconds until the first viewer has the version. The others then catch up, untimed. */
static double repaint(const struct trial *trial, const struct version *version,
                      struct viewer **viewers, int viewer_count)
{
    int64_t closed = save(trial->path, &version->file);
    int64_t updated = viewer_await_update(viewers[0]);
    for (int i = 1; i < viewer_count; i++)
        viewer_await_update(viewers[i]);
    if (viewer_checksum(viewers[0]) != version->checksum)
        errx(EXIT_FAILURE, "after a save of %s, the texture has other pixels", trial->path);
    return (double)(updated - closed) / SECOND;
}

static void measure_atlasd(struct trial *trial)
{
    const char *name = trial->frame ? trial->frame : trial->path + strlen(ART "/");
    char *atlas = atlas_of(name);
    struct daemon daemon = daemon_start(trial->bench);
    const char *url = daemon.url;
    const struct version *version = trial->versions;

    /* Bytes are counted while the client at scale 1 is the only one. */
    double fetched[FETCH_SAVES];
    struct viewer *viewers[PROFILE_COUNT] = { viewer_open(url, profiles[0], atlas, name) };
    for (int i = 0; i < FETCH_SAVES; i++) {
        double before = bytes_received();
        repaint(trial, version++, viewers, 1);
        fetched[i] = bytes_received() - before;
    }
    trial->fetched.figures[ATLASD] = percentile(fetched, FETCH_SAVES, 50);

    /* The peers rebuild all three scales, so atlasd has to as well. */
    double seconds[MOST_SAVES];
    int saves = trial->bench->saves;
    for (int i = 1; i < PROFILE_COUNT; i++)
        viewers[i] = viewer_open(url, profiles[i], atlas, name);
    sleep(START_UP_SECONDS);
    for (int i = 0; i < saves; i++)
        seconds[i] = repaint(trial, version++, viewers, PROFILE_COUNT);
    trial->median.figures[ATLASD] = percentile(seconds, saves, 50);
    trial->slowest.figures[ATLASD] = percentile(seconds, saves, 99);

    for (int i = 0; i < PROFILE_COUNT; i++)
        viewer_close(viewers[i]);
    daemon_stop(&daemon);
    free(atlas);
}

static void measure_peer(struct trial *trial, enum tool tool)
{
    double seconds[MOST_RUNS], fetched[MOST_RUNS];
    int runs = trial->bench->runs;
    struct process peer = tool_watch(trial->bench, tool);
    free(process_await(&peer, "ready"));
    for (int i = 0; i < runs; i++) {
        int64_t closed = save(trial->path, &trial->versions[i].file);
        fprintf(peer.input, "%s\n", trial->path);
        fflush(peer.input);
        free(process_await(&peer, "done"));
        seconds[i] = seconds_since(closed);
        char *bytes = process_await(&peer, "fetch ");
        fetched[i] = strtod(bytes, NULL);
        free(bytes);
    }
    process_finish(&peer);
    trial->median.figures[tool] = percentile(seconds, runs, 50);
    trial->fetched.figures[tool] = percentile(fetched, runs, 50);
}

static void measure_subject(const struct bench *bench, const struct subject *subject)
{
    const struct art_file *sprite = find_sprite(bench, subject->file_name, subject->size);
    const char *file_name = strrchr(sprite->path, '/') + 1;
    struct buffer original = read_whole(sprite->path);
    char *reason = xformat("Y/%d", subject->yardstick_share);
    struct trial trial = {
        .bench = bench,
        .path = sprite->path,
        .version_count = MAX(FETCH_SAVES + bench->saves, bench->runs),
        .median = { .unit = UNIT_SECONDS,
                    .reason = reason,
                    .limit =
                        bench->is_bench_set ? bench->yardstick / subject->yardstick_share : 0 },
        .slowest = { .unit = UNIT_SECONDS, .reason = "4x median" },
        .fetched = { .unit = UNIT_BYTES,
                     .reason = "2x PNG + 4 KB",
                     .limit = 2.0 * (double)original.size + 4000 },
    };
    trial.versions = versions_of_png(trial.path, trial.version_count);
    for (int tool = 0; tool < bench->tool_count; tool++) {
        warnx("%s: repainting %s", tool_names[tool], file_name);
        art_settle(bench);
        if (tool == ATLASD)
            measure_atlasd(&trial);
        else
            measure_peer(&trial, tool);
        save(sprite->path, &original);
    }

    trial.slowest.limit = 4 * trial.median.figures[ATLASD];
    if (row_is_wanted(bench, subject->time_row)) {
        table_add(bench, trial.median, "Repaint `%s`, %dx%d", file_name, sprite->size.width,
                  sprite->size.height);
        table_add(bench, trial.slowest, "The same, 99th percentile");
    }
    if (row_is_wanted(bench, subject->fetch_row))
        table_add(bench, trial.fetched, "Bytes fetched for `%s`", file_name);

    versions_free(trial.versions, trial.version_count);
    free(reason);
    buffer_free(&original);
}

/* Gives the median, and leaves the sprite's page in `png` for the peer. */
static double repaint_compressed(const struct trial *trial, enum texture texture, const char *png,
                                 struct size *page_size)
{
    const char *name = trial->path + strlen(ART "/");
    char *atlas = atlas_of(name);
    char *profile = xformat("full,texture=%s", atlasd_textures[texture].name);
    struct daemon daemon = daemon_start(trial->bench);
    const char *url = daemon.url;
    struct viewer *viewer = viewer_open_blind(url, profile, atlas, name);
    sleep(START_UP_SECONDS);
    double seconds[MOST_SAVES];
    for (int i = 0; i < trial->version_count; i++) {
        int64_t closed = save(trial->path, &trial->versions[i].file);
        seconds[i] = (double)(viewer_await_update(viewer) - closed) / SECOND;
    }
    viewer_close(viewer);

    viewer = viewer_open(url, "full", atlas, name);
    *page_size = viewer_page(viewer).size;
    compress_save_input(texture, viewer_page(viewer), png);
    viewer_close(viewer);
    daemon_stop(&daemon);
    free(profile);
    free(atlas);
    return percentile(seconds, trial->version_count, 50);
}

static void measure_compressed(const struct bench *bench, enum texture texture)
{
    const struct art_file *sprite = find_small_sprite(bench);
    warnx("repainting %s in %s", sprite->path, atlasd_textures[texture].name);
    struct buffer original = read_whole(sprite->path);
    struct trial trial = { .bench = bench, .path = sprite->path, .version_count = bench->saves };
    trial.versions = versions_of_png(trial.path, trial.version_count);
    remove_tree("atlasd/live"); /* The store has met these versions in other rows. */
    art_settle(bench);
    struct size page;
    const char *png = "repainted.png";
    double ours = repaint_compressed(&trial, texture, png, &page);
    save(sprite->path, &original);

    double seconds[MOST_RUNS];
    for (int run = 0; run < bench->runs; run++)
        seconds[run] = bench->tool_count > 1 ? compress_peer(texture, png) : 0;
    double peer = percentile(seconds, bench->runs, 50);
    char *reason = xformat("%s's %.3g s / 100", compress_peer_name(texture), peer);
    struct row row = {
        .unit = UNIT_SECONDS, .figures[ATLASD] = ours, .limit = peer / 100, .reason = reason
    };
    table_add(bench, row, "Repaint %dx%d in `%s`, on a page of %dx%d", sprite->size.width,
              sprite->size.height, atlasd_textures[texture].name, page.width, page.height);
    free(reason);
    versions_free(trial.versions, trial.version_count);
    buffer_free(&original);
}

/* The document is in the art for this row alone, beside the small sprite. */
static void measure_document(const struct bench *bench, bool is_svg)
{
    const struct art_file *sprite = find_small_sprite(bench);
    char *path = xformat("%s.%s", sprite->path, is_svg ? "svg" : "aseprite");
    char *frame = xformat("%s%s", path + strlen(ART "/"), is_svg ? "" : "#0");
    warnx("repainting %s", frame);
    int count = FETCH_SAVES + bench->saves + 1;
    struct trial trial = { .bench = bench,
                           .path = path,
                           .frame = frame,
                           .versions = xcalloc(count, sizeof(struct version)),
                           .version_count = count,
                           .median = { .unit = UNIT_SECONDS },
                           .slowest = { .unit = UNIT_SECONDS, .reason = "4x median" } };
    if (is_svg)
        svg_versions(trial.versions, count);
    else
        aseprite_versions(sprite->path, trial.versions, count);
    save(path, &trial.versions[count - 1].file);
    art_settle(bench);
    measure_atlasd(&trial);
    remove_tree(path);

    if (is_svg)
        table_add(bench, trial.median, "Repaint an SVG, 128x128");
    else
        table_add(bench, trial.median, "Repaint one of 30 Aseprite frames, %dx%d",
                  sprite->size.width, sprite->size.height);
    trial.slowest.limit = 4 * trial.median.figures[ATLASD];
    table_add(bench, trial.slowest, "The same, 99th percentile");
    versions_free(trial.versions, trial.version_count);
    free(frame);
    free(path);
}

static void run_repaints(const struct bench *bench)
{
    for (size_t i = 0; i < ARRAY_LEN(subjects); i++)
        if (row_is_wanted(bench, subjects[i].time_row) ||
            row_is_wanted(bench, subjects[i].fetch_row))
            measure_subject(bench, &subjects[i]);
    if (row_is_wanted(bench, "repaint-etc1"))
        measure_compressed(bench, TEXTURE_ETC1);
    if (row_is_wanted(bench, "repaint-astc"))
        measure_compressed(bench, TEXTURE_ASTC4X4);
    if (row_is_wanted(bench, "repaint-aseprite"))
        measure_document(bench, false);
    if (row_is_wanted(bench, "repaint-svg"))
        measure_document(bench, true);
}

const struct group repaint_group = { (const char *const[]){
                                         "repaint-small", "repaint-large", "fetch-small",
                                         "fetch-large", "repaint-etc1", "repaint-astc",
                                         "repaint-aseprite", "repaint-svg", NULL },
                                     run_repaints };
