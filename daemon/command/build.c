#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "command/command.h"
#include "export/native.h"

#define PROGRESS_INTERVAL (50 * MILLISECOND)

struct build {
    const struct arguments *arguments;
    struct builder *builder;
    struct folder *folder;
    int64_t started_at;
};

static void draw_progress(const struct work_counts *counts)
{
    enum { WIDTH = 32 };
    size_t total = counts->ordered;
    size_t done = counts->finished;
    if (!total) {
        fprintf(stderr, "\r\033[Kreading: %zu files", (size_t)counts->read);
        return;
    }
    char bar[WIDTH + 1] = "";
    memset(bar, '-', WIDTH);
    memset(bar, '#', WIDTH * done / total);
    fprintf(stderr, "\r\033[K[%s] %3zu%%  %zu/%zu sprites, %zu pages", bar, 100 * done / total,
            done, total, (size_t)counts->encoded);
}

static void run_until_idle(struct builder *builder)
{
    bool shows_progress = isatty(STDERR_FILENO);
    int64_t draw_at = shows_progress ? 0 : NEVER;
    do {
        builder_turn(builder, draw_at);
        if (draw_at <= clock_steady()) {
            draw_progress(&builder_workshop(builder)->counts);
            draw_at = clock_steady() + PROGRESS_INTERVAL;
        }
    } while (!builder_is_idle(builder));
    if (shows_progress)
        fputs("\r\033[K", stderr);
}

static void on_atlas(void *context, const struct profile *profile, const char *name,
                     const struct atlas *atlas)
{
    (void)profile, (void)name;
    native_put_pages(((struct build *)context)->folder, atlas);
}

static void on_files(void *context, const struct profile *profile, const struct map *files)
{
    (void)profile;
    native_put_files(((struct build *)context)->folder, files);
}

static struct digest fingerprint_of(const struct build *build)
{
    struct digest fingerprint = builder_fingerprint(build->builder);
    digest_mix_text(&fingerprint, PACKAGE_VERSION);
    for (size_t i = 0; i < build->arguments->profile_count; i++)
        digest_mix_text(&fingerprint, build->arguments->profiles[i]);
    return fingerprint;
}

static size_t count_errors(const struct summary *summary)
{
    size_t count = 0;
    MAP_EACH (entry, summary->problems)
        count += ((struct problem *)entry->value)->severity == SEVERITY_ERROR;
    return count;
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static enum exit_status write_folder(struct build *build, struct digest fingerprint)
{
    struct error err;
    for (size_t i = 0; i < build->arguments->profile_count; i++)
        release(builder_channel(build->builder, build->arguments->profiles[i], &err));
    run_until_idle(build->builder);

    struct summary *summary = builder_summary(build->builder);
    MAP_EACH (entry, summary->snapshots)
        native_put_manifest(build->folder, entry->value);
    native_put_index(build->folder, summary->snapshots);
    MAP_EACH (entry, summary->problems)
        problem_log(entry->value);
    size_t errors = count_errors(summary);
    release(summary);

    if (!folder_commit(build->folder, errors ? NULL : &fingerprint))
        return EXIT_FAILED;
    size_t written = folder_written_count(build->folder);
    printf("%s: wrote %zu file%s in %.2f s", build->arguments->out, written, plural(written),
           (double)(clock_steady() - build->started_at) / SECOND);
    if (errors)
        printf(", leaving out what had the %zu error%s above", errors, plural(errors));
    putchar('\n');
    return errors ? EXIT_FAILED : EXIT_OK;
}

static enum exit_status run_build(struct build *build)
{
    run_until_idle(build->builder);
    struct digest fingerprint = fingerprint_of(build);
    struct summary *summary = builder_summary(build->builder);
    bool is_current = !count_errors(summary) && folder_is_current(build->folder, fingerprint);
    if (is_current) {
        MAP_EACH (entry, summary->problems)
            problem_log(entry->value);
        printf("%s: up to date\n", build->arguments->out);
    }
    release(summary);
    return is_current ? EXIT_OK : write_folder(build, fingerprint);
}

static bool check_arguments(const struct arguments *arguments, const struct config *config,
                            struct error *err)
{
    if (!arguments->out)
        return error_set(err, 0, "where to? Pass --out DIR");
    if (!arguments->profile_count)
        return error_set(err, 0, "for which screens? Pass --profile, such as --profile full");
    if (arguments->profile_count > MAX_LIVE_PROFILES)
        return error_set(err, 0, "a build has at most %d profiles", MAX_LIVE_PROFILES);
    if (arguments->format && strcmp(arguments->format, "native") != 0)
        return error_set(err, 0, "unknown format \"%s\"; the only format is native",
                         arguments->format);
    struct profile profile;
    for (size_t i = 0; i < arguments->profile_count; i++)
        if (!config_profile(config, arguments->profiles[i], &profile, err))
            return false;
    return true;
}

enum exit_status command_build(const struct arguments *arguments, const struct settings *settings)
{
    struct error err;
    if (!check_arguments(arguments, settings->config, &err)) {
        log_error("%s", err.message);
        return EXIT_USAGE;
    }

    struct build build = { .arguments = arguments, .started_at = clock_steady() };
    struct builder_options options = settings_for_builder(settings, WATCH_ONCE);
    options.early = (struct early_delivery){ on_atlas, on_files, &build };
    build.builder = builder_open(&options, &err);
    if (build.builder)
        build.folder = folder_open(settings->out, builder_workshop(build.builder), &err);

    enum exit_status status = build.folder ? run_build(&build) : EXIT_FAILED;
    if (build.folder)
        folder_close(build.folder);
    else
        log_error("%s", err.message);
    if (build.builder)
        builder_close(build.builder);
    return status;
}
