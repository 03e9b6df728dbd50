#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "command/command.h"
#include "command/last_build.h"
#include "command/placement.h"
#include "command/report.h"
#include "command/stores.h"
#include "engine/summary.h"
#include "export/advice.h"
#include "export/billing.h"
#include "http/web.h"
#include "intake/skip.h"
#include "os/console.h"
#include "os/heap.h"
#include "os/signals.h"

#define PROGRESS_INTERVAL (50 * MILLISECOND)

/* About what one sprite takes in one profile, and what a build takes whatever its profiles. */
enum { RECORD_BYTES = 2560, FIXED_BYTES = 64 << 20 };

struct build {
    const struct arguments *arguments;
    const struct settings *settings;
    struct engine *engine;
    struct map *channels; /* Of the profiles that it has entered. */
    struct shipment shipment;
    struct fence fence; /* Open for as long as a pass lasts. */
    int64_t started_at;
    bool has_shown_summary; /* Under --watch, it would drown each save's line. */
};

/* Gives how many columns it took. */
static int draw_progress(const struct work_counts *counts)
{
    enum { WIDTH = 32 };
    size_t total = counts->ordered;
    size_t done = counts->finished;
    if (!total)
        return fprintf(stderr, "reading: %zu files", (size_t)counts->read);
    char bar[WIDTH + 1] = "";
    memset(bar, '-', WIDTH);
    memset(bar, '#', WIDTH * done / total);
    return fprintf(stderr, "[%s] %3zu%%  %zu/%zu sprites, %zu pages", bar, 100 * done / total, done,
                   total, (size_t)counts->encoded);
}

/* With spaces, since not every console knows the escape for it. */
static void erase_progress(int columns)
{
    fprintf(stderr, "\r%*s\r", columns, "");
}

static void run_until_idle(const struct build *build)
{
    struct engine *engine = build->engine;
    bool shows_progress = !build->arguments->take_report && console_is_terminal(CONSOLE_ERRORS);
    int64_t draw_at = shows_progress ? 0 : NEVER;
    int columns = 0;
    do {
        engine_turn(engine, draw_at);
        if (draw_at <= clock_steady()) {
            erase_progress(columns);
            columns = draw_progress(&engine_workers(engine)->counts);
            fflush(stderr);
            draw_at = clock_steady() + PROGRESS_INTERVAL;
        }
    } while (!engine_is_idle(engine));
    if (shows_progress)
        erase_progress(columns);
    fflush(stderr);
}

static struct digest fingerprint_of(const struct build *build)
{
    struct digest fingerprint = engine_fingerprint(build->engine);
    digest_mix_text(&fingerprint, PACKAGE_VERSION);
    digest_mix_number(&fingerprint, build->arguments->optimize);
    digest_mix_number(&fingerprint, build->arguments->hash_names);
    PARCELS_EACH (parcel, &build->shipment.parcels) {
        digest_mix_text(&fingerprint, parcel->asked);
        digest_mix_text(&fingerprint, parcel->folder);
    }
    return fingerprint;
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static FILE *summary_stream(const struct build *build)
{
    return report_goes_to_output(build->arguments) ? stderr : stdout;
}

static enum exit_status print_outcome(const struct build *build, size_t errors,
                                      size_t failed_budgets)
{
    FILE *stream = summary_stream(build);
    const char *out = build->arguments->out;
    size_t changes = folder_change_count(build->shipment.folder);
    bool is_out_of_date = build->arguments->check && changes;
    if (is_out_of_date)
        fprintf(stream, "%s: out of date in %zu file%s", out, changes, plural(changes));
    else if (changes)
        fprintf(stream, "%s: changed %zu file%s in %.2f s", out, changes, plural(changes),
                (double)(clock_steady() - build->started_at) / SECOND);
    else
        fprintf(stream, "%s: up to date", out);
    if (errors && build->arguments->watch)
        fprintf(stream, ", but for the %zu error%s above", errors, plural(errors));
    else if (errors)
        fprintf(stream, ", leaving out what had the %zu error%s above", errors, plural(errors));
    if (failed_budgets)
        fprintf(stream, "; it fails %zu budget%s", failed_budgets, plural(failed_budgets));
    fputc('\n', stream);
    fflush(stream);
    return errors || is_out_of_date || failed_budgets ? EXIT_FAILED : EXIT_OK;
}

static void print_summary(const struct build *build, const struct engine_state *state,
                          json_t *profile_lines)
{
    json_t *lines = summary_of_all(state, profile_lines);
    for (size_t i = 0; i < json_array_size(lines); i++)
        fprintf(summary_stream(build), "%s\n", json_string_value(json_array_get(lines, i)));
    fflush(summary_stream(build));
    json_decref(lines);
}

/* Writes the folder, and fills *done with what there is to say of it. */
static bool ship(struct build *build, const struct engine_state *state, struct map *problems,
                 struct last_build *done)
{
    struct digest fingerprint = fingerprint_of(build);
    bool ok = folder_commit(build->shipment.folder,
                            problems_count(problems, SEVERITY_ERROR) ? NULL : &fingerprint);
    done->lines = summary_of_profiles(state->snapshots);
    advice_add(&build->shipment, done->lines);
    struct error err;
    if (ok && report_is_needed(build->arguments, state->config) &&
        !(done->report = billing_report(&build->shipment, &err))) {
        log_error("%s", err.message);
        ok = false;
    }
    last_build_write(build->settings->store, build->settings->out, fingerprint, done->lines,
                     done->report, problems);
    return ok;
}

/* Once the engine is idle. Given the last build, the folder is known to be current. */
static enum exit_status write_folder(struct build *build, const struct last_build *last)
{
    struct engine_state *state = engine_state(build->engine);
    struct map *problems = retain(state->problems);
    if (last)
        problems_collect(&problems, last->warnings);
    else
        shipment_put(&build->shipment, engine_workers(build->engine)->bulk, state->snapshots,
                     &problems);
    MAP_EACH (entry, problems)
        problem_log(entry->value);

    struct last_build fresh = { 0 };
    const struct last_build *done = last ? last : &fresh;
    enum exit_status status = EXIT_FAILED;
    if (last || ship(build, state, problems, &fresh)) {
        if (!build->has_shown_summary)
            print_summary(build, state, json_incref(done->lines));
        build->has_shown_summary = true;
        size_t failed_budgets = report_hold_to_budgets(done->report, state->config);
        bool is_reported = report_write(done->report, build->arguments, build->settings);
        status = print_outcome(build, problems_count(problems, SEVERITY_ERROR), failed_budgets);
        status = is_reported ? status : EXIT_FAILED;
    }
    last_build_clear(&fresh);
    release(problems);
    release(state);
    return status;
}

static void leave_profiles(struct build *build)
{
    MAP_EACH (entry, build->channels)
        channel_leave(entry->value);
    map_clear(&build->channels);
}

/* As many as have room for their records in half the budget. A report needs all their frames at the
 * end, and --watch needs them for the next save. */
static size_t profiles_at_once(const struct build *build)
{
    const struct config *config = build->settings->config;
    if (build->arguments->watch || report_is_needed(build->arguments, config))
        return SIZE_MAX;
    struct engine_state *state = engine_state(build->engine);
    int64_t each = (int64_t)MAX(state->file_count, 1) * RECORD_BYTES;
    release(state);
    return (size_t)MAX((config->memory_budget - FIXED_BYTES) / 2 / each, 1);
}

static void build_entered_profiles(const struct build *build)
{
    workers_wake_owner(engine_workers(build->engine));
    run_until_idle(build);
}

static void make_room_for_profiles(struct build *build)
{
    build_entered_profiles(build);
    struct engine_state *state = engine_state(build->engine);
    /* After a failure the engine may have to plan them again. */
    if (shipment_put_early(&build->shipment, engine_workers(build->engine)->bulk,
                           state->snapshots)) {
        engine_drop_frames(build->engine);
        shipment_drop_frames(&build->shipment);
    }
    release(state);
}

static bool build_profiles(struct build *build, struct error *err)
{
    size_t at_once = profiles_at_once(build);
    struct map *entered = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < build->shipment.parcels.count; i++) {
        const struct profile *profile = &build->shipment.parcels.items[i].profile;
        if (map_find(entered, profile->name))
            continue;
        if (entered && map_count(entered) % at_once == 0)
            make_room_for_profiles(build);
        struct channel *channel = engine_channel(build->engine, profile, err);
        if (channel)
            map_set(&entered, profile->name, channel);
        ok = channel;
    }
    leave_profiles(build);
    build->channels = entered;
    if (ok)
        build_entered_profiles(build);
    return ok;
}

/* As when a slip in the root's rules holds all of it back. */
static bool check_something_is_left(struct engine *engine, struct error *err)
{
    struct engine_state *state = engine_state(engine);
    bool is_all_held_back = false;
    MAP_EACH (entry, state->problems)
        is_all_held_back |=
            strcmp(((struct problem *)entry->value)->message, skip_message(SKIP_BROKEN_RULES)) == 0;
    MAP_EACH (entry, state->snapshots) {
        const struct snapshot *snapshot = entry->value;
        is_all_held_back &= !snapshot->assets && !snapshot->atlases;
    }
    MAP_EACH (entry, is_all_held_back ? state->problems : NULL)
        problem_log(entry->value);
    release(state);
    return !is_all_held_back ||
           error_set(err, 0, "those rules cover all the art, so the folder is left as it was");
}

static enum exit_status run_once(struct build *build)
{
    struct error err;
    bool needs_report = report_is_needed(build->arguments, build->settings->config);
    struct folder_options options = { .only_checks = build->arguments->check,
                                      .measures = needs_report,
                                      .optimizes = build->arguments->optimize,
                                      .shuns_links = build->arguments->hash_names };
    placement_guard(build->settings, &build->fence);
    struct folder *folder = folder_open(&build->fence, build->engine, options, &err);
    build->shipment.folder = folder;
    struct last_build last = { 0 };
    bool is_current = false;
    if (folder && !build->arguments->watch) {
        run_until_idle(build);
        struct engine_state *state = engine_state(build->engine);
        struct digest fingerprint = fingerprint_of(build);
        is_current =
            !problems_count(state->problems, SEVERITY_ERROR) &&
            folder_is_current(folder, fingerprint) &&
            last_build_read(build->settings->store, build->settings->out, fingerprint, &last) &&
            (last.report || !needs_report);
        release(state);
    }

    enum exit_status status = EXIT_FAILED;
    /* A share may have gone while the art was being read. */
    if (is_current || (folder && build_profiles(build, &err) &&
                       placement_check_roots_hold_art(build->settings, &err) &&
                       check_something_is_left(build->engine, &err)))
        status = write_folder(build, is_current ? &last : NULL);
    else
        log_error("%s", err.message);
    last_build_clear(&last);
    /* After a failure, pages that came early may still be on their way into it. */
    hashed_pages_wait(&build->shipment.hashed.pages);
    if (folder)
        folder_close(folder);
    return status;
}

static bool plan_shipment(struct build *build, const struct config *config, struct error *err)
{
    const struct arguments *arguments = build->arguments;
    struct shipment_request request = { .profiles = arguments->profiles,
                                        .profile_count = arguments->profile_count,
                                        .formats = arguments->format,
                                        .uses_suffixes = arguments->suffix,
                                        .hashes_names = arguments->hash_names,
                                        .filter_module = web_filter_module() };
    return shipment_plan(&build->shipment, &request, config, err) &&
           (!arguments->out ||
            (placement_check_shipment(build->settings, &build->shipment, err) &&
             placement_check_report(build->settings, &build->shipment, !arguments->check, err)));
}

/* Waits for any other build into it. After a failure, too, the caller closes the fence. */
static enum exit_status take_folder(struct build *build, struct error *err)
{
    const struct settings *settings = build->settings;
    if ((!build->arguments->watch && !placement_check_roots_hold_art(settings, err)) ||
        !fence_open(&build->fence, settings->out, !build->arguments->check, err))
        return EXIT_FAILED;
    return placement_check_out_hides_no_art(settings, err) ? EXIT_OK : EXIT_USAGE;
}

/* A problem or a new config need not make a revision. */
static void wait_for_change(struct engine *engine, const struct config *planned_with)
{
    uint64_t revision = engine_revision(engine).number;
    struct engine_state *before = engine_state(engine);
    bool has_changed = before->config != planned_with;
    while (!has_changed && !signals_want_stop()) {
        engine_turn(engine, NEVER);
        struct engine_state *now = engine_state(engine);
        has_changed = engine_revision(engine).number != revision || now->config != planned_with ||
                      now->problems != before->problems;
        release(now);
    }
    release(before);
}

static enum exit_status run_until_stopped(struct build *build)
{
    struct error err;
    fence_close(&build->fence);
    stop_on_signals(engine_workers(build->engine));
    while (!signals_want_stop()) {
        /* The config decides each profile's suffix, and what a format must override. */
        struct engine_state *state = engine_state(build->engine);
        struct config *config = retain(state->config);
        release(state);
        shipment_clear(&build->shipment);
        if (plan_shipment(build, config, &err) && take_folder(build, &err) == EXIT_OK)
            run_once(build);
        else
            log_error("%s", err.message);
        fence_close(&build->fence);
        wait_for_change(build->engine, config);
        release(config);
        build->started_at = clock_steady();
    }
    signals_release();
    return EXIT_OK;
}

static bool plan(struct build *build, struct error *err)
{
    const struct arguments *arguments = build->arguments;
    if (!plan_shipment(build, build->settings->config, err))
        return false;
    if (!arguments->out)
        return error_set(err, 0, "where to? Pass --out DIR");
    if (!arguments->profile_count)
        return error_set(err, 0, "for which screens? Pass --profile, such as --profile full");
    if (arguments->check && arguments->watch)
        return error_set(err, 0, "pass --check or --watch, not both");
    return true;
}

enum exit_status command_build(const struct arguments *arguments, const struct settings *settings)
{
    struct build build = {
        .arguments = arguments, .settings = settings, .fence.fd = -1, .started_at = clock_steady()
    };
    struct engine_options options =
        settings_for_engine(settings, arguments->watch ? ENGINE_WATCH : ENGINE_BUILD);
    if (!arguments->watch) {
        options.early = shipment_early_delivery(&build.shipment);
        heap_grow_in_strides();
    }

    struct error err;
    /* The folder before the store, which the build that is waited for may be holding. */
    enum exit_status status = plan(&build, &err) ? take_folder(&build, &err) : EXIT_USAGE;
    if (status == EXIT_OK && !(build.engine = engine_open(&options, &err)))
        status = EXIT_FAILED;
    if (build.engine) {
        stores_label(settings);
        stores_clear_orphans(settings);
        status = arguments->watch ? run_until_stopped(&build) : run_once(&build);
    } else {
        log_error("%s", err.message);
    }
    shipment_clear(&build.shipment);
    leave_profiles(&build);
    if (build.engine)
        engine_abandon(build.engine);
    fence_close(&build.fence);
    if (!build.engine)
        return status;
    exit(status); /* From here, where a leak checker can still reach what the engine holds. */
}
