#include "tests/bench/wide.h"

#include <err.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "tests/bench/saves.h"
#include "tests/bench/table.h"
#include "tests/bench/tools.h"

#define CONFIG FOLDER "/config.json"

enum { SAVES = 5 };

struct process start_build(const struct bench *bench, struct build build)
{
    const char *store = STORE, *out = OUT;
    if (!build.is_warm) {
        remove_tree(store);
        remove_tree(out);
    }
    return atlasd_start(bench,
                        (const char *[]){ "build", build.root ? build.root : ART, "--profile",
                                          build.profile ? build.profile : "half", "--store", store,
                                          "--out", out, build.option, NULL });
}

double time_build(const struct bench *bench, struct build build)
{
    double seconds[MOST_RUNS];
    for (int run = 0; run < bench->runs; run++) {
        struct process process = start_build(bench, build);
        seconds[run] = process_finish(&process).seconds;
    }
    return percentile(seconds, bench->runs, 50);
}

void add_row(const struct bench *bench, const char *kind, const char *name, double seconds,
             double plain)
{
    table_add(bench, (struct row){ .unit = UNIT_SECONDS, .figures[ATLASD] = seconds },
              "%s `%s`: %.2fx plain", kind, name, seconds / plain);
}

void make_empty_folder(const char *path)
{
    remove_tree(path);
    if (mkdir(path, 0777) < 0)
        err(EXIT_FAILURE, "%s", path);
}

static void measure_textures(const struct bench *bench, double plain)
{
    static const char *const overrides[] = { "texture=rgba4444",
                                             "texture=rgb565",
                                             "texture=etc1",
                                             "texture=etc2",
                                             "texture=pvrtc4",
                                             "texture=astc4x4",
                                             "texture=astc6x6",
                                             "texture=astc8x8",
                                             "texture=bc1",
                                             "texture=bc3",
                                             "container=pvr",
                                             "container=pvr2",
                                             "container=pvr.ccz",
                                             "container=ktx",
                                             "container=ktx,mipmaps=yes",
                                             NULL };
    for (const char *const *override = overrides; *override; override++) {
        char *profile = xformat("half,%s", *override);
        add_row(bench, "Profile", *override,
                time_build(bench, (struct build){ .profile = profile }), plain);
        free(profile);
    }
    static const char *const filters[] = { "lanczos", "box", "nearest", NULL };
    for (const char *const *filter = filters; *filter; filter++) {
        char *config = xformat("{\"rules\": [{\"glob\": \"*\", \"filter\": \"%s\"}]}", *filter);
        write_text(CONFIG, config);
        add_row(bench, "Filter", *filter,
                time_build(bench, (struct build){ .option = "--config=" CONFIG }), plain);
        free(config);
    }
}

void write_sample(const struct bench *bench, const char *folder, const char *extension,
                  struct buffer (*content_of)(const char *png))
{
    int64_t pixels = 0;
    for (size_t i = 0; i < bench->file_count; i++)
        pixels += size_area(bench->files[i].size);
    make_empty_folder(folder);
    for (size_t i = 0; i < bench->file_count; i += 1 + pixels / SAMPLE_PIXELS) {
        char *path = xformat("%s/%zu-sprite.%s", folder, i, extension);
        struct buffer content = content_of(bench->files[i].path);
        write_whole(path, buffer_bytes(&content));
        buffer_free(&content);
        free(path);
    }
}

static void measure_engines(const struct bench *bench, double plain)
{
    static const char *const formats[] = { "cocos", "cocos2", "pkgjson", "pkgjson-compact",
                                           "pixi",  "phaser", "libgdx",  "starling",
                                           "c",     NULL };
    for (const char *const *format = formats; *format; format++) {
        char *option = xformat("--format=%s", *format);
        add_row(bench, "Format", *format, time_build(bench, (struct build){ .option = option }),
                plain);
        free(option);
    }
    /* It has no way to write most names. */
    write_sample(bench, SAMPLE, "png", read_whole);
    add_row(bench, "Format, on the sample,", "mkatlas",
            time_build(bench, (struct build){ .root = SAMPLE, .option = "--format=mkatlas" }),
            time_build(bench, (struct build){ .root = SAMPLE }));
}

static double time_verify(const struct bench *bench)
{
    double seconds[MOST_RUNS];
    for (int run = 0; run < bench->runs; run++) {
        struct process process =
            atlasd_start(bench, (const char *[]){ "verify", "--store=" STORE, NULL });
        seconds[run] = process_finish(&process).seconds;
    }
    return percentile(seconds, bench->runs, 50);
}

static double time_watch(const struct bench *bench, const char *path,
                         const struct version *versions)
{
    struct process process = start_build(bench, (struct build){ .option = "--watch" });
    free(process_await(&process, OUT ": changed"));
    double seconds[SAVES];
    for (int i = 0; i < SAVES; i++) {
        int64_t closed = save(path, &versions[i].file);
        free(process_await(&process, OUT ": changed"));
        seconds[i] = seconds_since(closed);
    }
    kill(process.id, SIGTERM);
    process_finish(&process);
    return percentile(seconds, SAVES, 50);
}

static void measure_commands(const struct bench *bench, double plain)
{
    add_row(bench, "Command", "build --optimize",
            time_build(bench, (struct build){ .option = "--optimize" }), plain);
    struct process process = start_build(bench, (struct build){ 0 });
    process_finish(&process);
    add_row(bench, "A second", "build", time_build(bench, (struct build){ .is_warm = true }),
            plain);
    add_row(bench, "Command", "build --check",
            time_build(bench, (struct build){ .option = "--check", .is_warm = true }), plain);
    add_row(bench, "Command", "verify", time_verify(bench), plain);

    const char *path = find_small_sprite(bench)->path;
    struct buffer original = read_whole(path);
    struct version *versions = versions_of_png(path, SAVES);
    add_row(bench, "A save under", "build --watch", time_watch(bench, path, versions), plain);
    save(path, &original);
    versions_free(versions, SAVES);
    buffer_free(&original);
}

static bool part_is_wanted(const struct bench *bench, const char *name)
{
    bool is_wanted = row_is_wanted(bench, "wide") || row_is_wanted(bench, name);
    if (is_wanted)
        warnx("measuring %s", name);
    return is_wanted;
}

static void run_wide(const struct bench *bench)
{
    make_empty_folder(FOLDER);
    double plain = time_build(bench, (struct build){ 0 });
    add_row(bench, "Profile", "half", plain, plain);
    if (part_is_wanted(bench, "wide-engines"))
        measure_engines(bench, plain);
    if (part_is_wanted(bench, "wide-textures"))
        measure_textures(bench, plain);
    if (part_is_wanted(bench, "wide-sources"))
        measure_sources(bench);
    if (part_is_wanted(bench, "wide-commands"))
        measure_commands(bench, plain);
    remove_tree(FOLDER);
}

const struct group wide_group = { (const char *const[]){ "wide", "wide-engines", "wide-textures",
                                                         "wide-sources", "wide-commands", NULL },
                                  run_wide };
