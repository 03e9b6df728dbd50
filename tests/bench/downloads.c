/* The rows about the bytes that players download: each container beside the usual tool for it. */
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/bench/pages.h"
#include "tests/bench/saves.h"
#include "tests/bench/table.h"
#include "tests/bench/tools.h"

#define FOLDER "downloads"
#define OUT FOLDER "/out"
#define CONFIG FOLDER "/fidelities.json"

/* A shell command makes the file $1 + `suffix` of the page $1. */
struct peer {
    const char *name, *suffix, *command;
};

static const struct peer pngquant = { "pngquant", ".peer.png",
                                      "OMP_NUM_THREADS=1 pngquant --force -o $1.peer.png $1" };
static const struct peer cwebp_lossless = { "cwebp", ".peer.webp",
                                            "cwebp -quiet -lossless -exact $1 -o $1.peer.webp" };
static const struct peer cwebp = { "cwebp", ".peer.webp",
                                   "cwebp -quiet -q 90 -sharp_yuv $1 -o $1.peer.webp" };
static const struct peer avifenc = {
    "avifenc", ".peer.avif",
    "avifenc -j 1 -s 6 -y 444 --min 16 --max 16 --minalpha 8 --maxalpha 8 $1 $1.peer.avif"
};

/* A plain build, whose pages the peers are handed and all else is compared with. */
struct plain {
    const struct bench *bench;
    const char *profiles[PROFILE_COUNT + 1];
    struct pages pages;
};

struct outcome {
    struct tally *by_page, all;
    double seconds, again_seconds;
};

static struct plain build_plain(const struct bench *bench, const char *const *asked, int count)
{
    struct plain plain = { .bench = bench };
    memcpy(plain.profiles, asked, count * sizeof *asked);
    pages_build_cold(bench, (struct pages_build){ ART, FOLDER "/plain", plain.profiles, "", NULL },
                     1);
    plain.pages = pages_list(FOLDER "/plain");
    return plain;
}

/* On all cores, a page to a process. The caller frees `by_page`. */
static struct outcome run_peer(const struct plain *plain, struct peer peer)
{
    warnx("%s", peer.command);
    const struct pages *pages = &plain->pages;
    char *jobs = xformat("-P%ld", sysconf(_SC_NPROCESSORS_ONLN));
    struct process process = process_start(
        (const char *[]){ "xargs", "-n1", jobs, "sh", "-c", peer.command, "sh", NULL });
    for (size_t i = 0; i < pages->count; i++) {
        const char *object = strrchr(pages->at[i].path, '/');
        size_t first = 0; /* Two processes must not write one file. */
        while (strcmp(strrchr(pages->at[first].path, '/'), object) != 0)
            first++;
        if (first == i)
            fprintf(process.input, "%s\n", pages->at[i].path);
    }
    struct outcome outcome = { .by_page = xcalloc(pages->count, sizeof(struct tally)),
                               .seconds = process_finish(&process).seconds };
    for (size_t i = 0; i < pages->count; i++) {
        char *copy = xformat("%s%s", pages->at[i].path, peer.suffix);
        outcome.by_page[i] = tally_of(pages->at[i].path, copy);
        tally_add(&outcome.all, outcome.by_page[i]);
        free(copy);
    }
    free(jobs);
    return outcome;
}

/* Adds the pages in OUT, which stand for the plain ones from `first` on. Gives how many there are.
 */
static size_t tally_out(const struct plain *plain, size_t first, struct tally *sum)
{
    struct pages pages = pages_list(OUT);
    size_t count = pages.count;
    if (first + count > plain->pages.count)
        errx(EXIT_FAILURE, "a container has changed the layout");
    for (size_t i = 0; i < count; i++)
        tally_add(sum, tally_of(plain->pages.at[first + i].path, pages.at[i].path));
    pages_free(pages);
    return count;
}

/* One build of all the profiles, at the container's default fidelity. */
static struct outcome run_default(const struct plain *plain, const char *overrides, int runs)
{
    warnx("atlasd: %s", overrides + 1);
    struct pages_build build = { ART, OUT, plain->profiles, overrides, NULL };
    struct outcome outcome = { .seconds = pages_build_cold(plain->bench, build, runs) };
    tally_out(plain, 0, &outcome.all);
    return outcome;
}

static bool share_atlas(const struct page_file *a, const struct page_file *b)
{
    return a->profile == b->profile && strcmp(a->atlas, b->atlas) == 0;
}

static void write_fidelities(const struct pages *pages, const struct tally *by_page, int profile)
{
    json_t *atlases = json_object();
    for (size_t first = 0, end; first < pages->count; first = end) {
        struct tally sum = { 0 };
        for (end = first; end < pages->count && share_atlas(&pages->at[first], &pages->at[end]);
             end++)
            tally_add(&sum, by_page[end]);
        json_t *fidelity = sum.squares > 0 ? json_real(ceil(100 * tally_psnr(sum)) / 100)
                                           : json_string("lossless");
        json_t *overrides = json_pack("{so}", "fidelity", fidelity);
        if (pages->at[first].profile == profile)
            json_object_set(atlases, pages->at[first].atlas, overrides);
        json_decref(overrides);
    }
    json_t *config = json_pack("{so}", "atlases", atlases);
    if (json_dump_file(config, CONFIG, JSON_REAL_PRECISION(4)) < 0)
        err(EXIT_FAILURE, CONFIG);
    json_decref(config);
}

/* Each atlas is asked for the PSNR that the peer has reached on it. That differs by profile, so
 * each profile is a build of its own. */
static struct outcome run_matched(const struct plain *plain, const char *overrides,
                                  const struct outcome *peer)
{
    struct outcome outcome = { 0 };
    size_t first = 0;
    for (int i = 0; plain->profiles[i]; i++) {
        warnx("atlasd: %s%s, at the peer's PSNR", plain->profiles[i], overrides);
        write_fidelities(&plain->pages, peer->by_page, i);
        struct pages_build build = { ART, OUT, (const char *[]){ plain->profiles[i], NULL },
                                     overrides, "--config=" CONFIG };
        outcome.seconds += pages_build_cold(plain->bench, build, 1);
        outcome.again_seconds += pages_build(plain->bench, build);
        first += tally_out(plain, first, &outcome.all);
    }
    return outcome;
}

/* `share` is the target for the bytes, as a part of the peer's. */
static void add_bytes(const struct bench *bench, const char *title, struct tally ours,
                      const char *peer, struct tally theirs, double share)
{
    char *reason = xformat("%gx %s", share, peer);
    table_add(bench, (struct row){ UNIT_BYTES, { ours.bytes }, share * theirs.bytes, reason },
              "%s: bytes, %.2fx %s's", title, ours.bytes / theirs.bytes, peer);
    table_add(bench, (struct row){ UNIT_DECIBELS, { tally_psnr(ours) }, tally_psnr(theirs), peer },
              "%s: PSNR", title);
    free(reason);
}

static void add_time(const struct bench *bench, const char *title, double ours, const char *peer,
                     double theirs)
{
    table_add(bench, (struct row){ .unit = UNIT_SECONDS, .figures[ATLASD] = ours },
              "%s: cold build; %s alone takes %.3g s", title, peer, theirs);
}

static double bytes_of_atlas(const struct pages *pages, const char *atlas)
{
    double bytes = 0;
    for (size_t i = 0; i < pages->count; i++)
        if (!atlas || strcmp(pages->at[i].atlas, atlas) == 0)
            bytes += file_bytes(pages->at[i].path);
    return bytes;
}

static void measure_default(const struct plain *plain)
{
    pages_build(plain->bench, (struct pages_build){ ART, OUT, plain->profiles, "", "--optimize" });
    struct pages optimized = pages_list(OUT);
    const char *worst = NULL;
    double highest = 0;
    for (size_t i = 0; i < optimized.count; i++) {
        const char *atlas = optimized.at[i].atlas;
        double ratio = bytes_of_atlas(&plain->pages, atlas) / bytes_of_atlas(&optimized, atlas);
        worst = ratio > highest ? atlas : worst;
        highest = MAX(ratio, highest);
    }
    const char *atlases[] = { NULL, worst };
    for (size_t i = 0; i < ARRAY_LEN(atlases); i++) {
        double ours = bytes_of_atlas(&plain->pages, atlases[i]);
        double least = bytes_of_atlas(&optimized, atlases[i]);
        table_add(plain->bench,
                  (struct row){ UNIT_BYTES, { ours }, 1.35 * least, "1.35x `--optimize`" },
                  "Default PNG bytes%s%s, %.2fx", atlases[i] ? " of the worst atlas, " : "",
                  atlases[i] ? atlases[i] : "", ours / least);
    }
    pages_free(optimized);
}

static void measure_png8(const struct plain *plain, const struct outcome *peer)
{
    const struct bench *bench = plain->bench;
    struct outcome ours = run_default(plain, ",container=png8", bench->runs);
    double limit = bench->is_bench_set ? 2.5 * bench->yardstick : 0;
    table_add(bench, (struct row){ UNIT_SECONDS, { ours.seconds }, limit, "2.5 Y" },
              "`png8`: cold build; pngquant alone takes %.3g s", peer->seconds);
    add_bytes(bench, "`png8`", ours.all, pngquant.name, peer->all, 1);
    const char *title = "`png8` at pngquant's PSNR in each atlas";
    ours = run_matched(plain, ",container=png8", peer);
    add_bytes(bench, title, ours.all, pngquant.name, peer->all, 1);
    add_time(bench, title, ours.seconds, pngquant.name, peer->seconds);
}

static void measure_auto(const struct plain *plain, const struct outcome *peer)
{
    const char *title = "`auto` at pngquant's PSNR";
    struct outcome ours = run_matched(plain, ",container=auto", peer);
    add_bytes(plain->bench, title, ours.all, pngquant.name, peer->all, 0.75);
    add_time(plain->bench, title, ours.seconds, pngquant.name, peer->seconds);
    table_add(plain->bench,
              (struct row){ .unit = UNIT_SECONDS, .figures[ATLASD] = ours.again_seconds },
              "%s: again, into a new folder", title);
}

static void run_all_scales(const struct bench *bench)
{
    struct plain plain = build_plain(bench, profiles, PROFILE_COUNT);
    if (row_is_wanted(bench, "default-bytes"))
        measure_default(&plain);
    if (row_is_wanted(bench, "png8") || row_is_wanted(bench, "auto")) {
        struct outcome peer = run_peer(&plain, pngquant);
        if (row_is_wanted(bench, "png8"))
            measure_png8(&plain, &peer);
        if (row_is_wanted(bench, "auto"))
            measure_auto(&plain, &peer);
        free(peer.by_page);
    }
    pages_free(plain.pages);
}

static void race(const struct plain *plain, const char *title, const char *overrides,
                 struct peer peer)
{
    struct outcome theirs = run_peer(plain, peer);
    struct outcome ours = run_matched(plain, overrides, &theirs);
    add_bytes(plain->bench, title, ours.all, peer.name, theirs.all, 1);
    add_time(plain->bench, title, ours.seconds, peer.name, theirs.seconds);
    free(theirs.by_page);
}

/* These encoders are slow, so one scale has to do. */
static void run_half_scale(const struct bench *bench)
{
    struct plain plain = build_plain(bench, profiles + 1, 1);
    if (row_is_wanted(bench, "webp")) {
        race(&plain, "`half` in lossless `webp`", ",container=webp", cwebp_lossless);
        race(&plain, "`half` in `webp` at cwebp's PSNR", ",container=webp", cwebp);
    }
    if (row_is_wanted(bench, "avif"))
        race(&plain, "`half` in `avif` at avifenc's PSNR", ",container=avif", avifenc);
    pages_free(plain.pages);
}

static double median_repaint(const struct bench *bench, const char *profile)
{
    warnx("repainting in %s", profile);
    double seconds[MOST_SAVES];
    remove_tree("atlasd/live"); /* The store would have met these versions. */
    art_settle(bench);
    struct daemon daemon = daemon_start(bench);
    time_repaints(bench, daemon.url, profile, find_small_sprite(bench)->path, save_at_once,
                  seconds);
    daemon_stop(&daemon);
    return percentile(seconds, bench->saves, 50);
}

static void run_repaints(const struct bench *bench)
{
    static const char *const lossy[] = { "full,container=png8", "full,container=auto" };
    double plain = median_repaint(bench, "full");
    for (size_t i = 0; i < ARRAY_LEN(lossy); i++)
        table_add(
            bench,
            (struct row){
                UNIT_SECONDS, { median_repaint(bench, lossy[i]) }, 1.2 * plain, "1.2x `full`" },
            "Repaint in `%s`", lossy[i]);
}

const struct group downloads_group = {
    (const char *const[]){ "default-bytes", "png8", "auto", NULL }, run_all_scales
};
const struct group containers_group = { (const char *const[]){ "webp", "avif", NULL },
                                        run_half_scale };
const struct group lossy_repaint_group = { (const char *const[]){ "repaint-lossy", NULL },
                                           run_repaints };
