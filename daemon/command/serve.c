#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "command/background.h"
#include "command/command.h"
#include "command/placement.h"
#include "command/reload.h"
#include "command/signals.h"
#include "command/stores.h"
#include "engine/summary.h"
#include "http/server.h"

static void allow_many_connections(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

/* systemd names the journal's stream by device and inode. */
static bool output_is_journal(void)
{
    const char *journal = getenv("JOURNAL_STREAM");
    struct stat status;
    if (!journal || fstat(STDOUT_FILENO, &status) < 0)
        return false;
    char output[48];
    snprintf(output, sizeof output, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return strcmp(journal, output) == 0;
}

/* As with --log-file /dev/stdout, or `>> LOG` beside --log-file LOG. */
static bool output_is_file(const char *path)
{
    return path && descriptor_is_at(STDOUT_FILENO, path);
}

static void announce(const struct settings *settings, const struct server *server)
{
    char *invitation =
        server_invitation(server, output_is_journal() || output_is_file(settings->log_file));
    printf("listening on %s\n%s", server_url(server), invitation);
    free(invitation);
    if (settings->pid_file)
        printf("pid %d is in %s\n", getpid(), settings->pid_file);
    if (settings->log_file)
        printf("logging to %s\n", settings->log_file);
    fflush(stdout);
}

/* A terminal would be told what it can see for itself. */
static enum log_level level_of_comings_and_goings(const struct settings *settings)
{
    return settings->log_file ? LOG_LEVEL_INFO : LOG_LEVEL_DEBUG;
}

static void log_start(const struct settings *settings, const struct server *server)
{
    enum log_level level = level_of_comings_and_goings(settings);
    log_line(level, PACKAGE_STRING ", process %d, is listening on %s", getpid(),
             server_url(server));
    for (size_t i = 0; i < settings->root_count; i++)
        log_line(level, "art: %s", settings->roots[i]);
    log_line(level, "config: %s; store: %s", settings->config_path, settings->store);
}

static bool has_terminal(void)
{
    return isatty(STDOUT_FILENO) || isatty(STDERR_FILENO);
}

/* Whether has_terminal will hold once it has started, unless the terminal is closed. */
static bool keeps_terminal(const struct arguments *arguments)
{
    return !arguments->daemon && (arguments->log_file ? isatty(STDOUT_FILENO) : has_terminal());
}

/* Once the first scan is in, and then for each profile as it is first built. */
struct told {
    bool of_scan;
    struct map *profiles;
};

static void tell_summary(const struct reload *reload, struct told *told)
{
    struct engine_state *state = engine_state(reload->engine);
    struct map *untold = NULL;
    MAP_EACH (entry, state->snapshots) {
        if (!map_find(told->profiles, entry->key)) {
            map_set(&untold, entry->key, entry->value);
            map_set(&told->profiles, entry->key, NULL);
        }
    }
    json_t *lines = summary_of_profiles(untold);
    if (!told->of_scan)
        lines = summary_of_all(state, lines);
    for (size_t i = 0; i < json_array_size(lines); i++)
        log_info("%s", json_string_value(json_array_get(lines, i)));
    /* Most often the wrong folder was named. */
    if (!told->of_scan && !state->file_count)
        log_info("found no art in %s so far", reload->settings->roots[0]);
    told->of_scan = true;
    json_decref(lines);
    release(untold);
    release(state);
}

static void run_until_stopped(struct reload *reload, const struct server *server, bool had_terminal)
{
    struct told told = { 0 };
    while (!must_stop()) {
        engine_turn(reload->engine, NEVER);
        if (engine_is_idle(reload->engine))
            tell_summary(reload, &told);
        if (take_hangup()) {
            /* Closing a terminal sends the same signal, and means goodbye. */
            if (had_terminal && !has_terminal())
                break;
            notify_reloading();
            reload_start(reload);
        }
        if (reload_follow(reload))
            notify_ready(server_url(server));
    }
    release(told.profiles);
}

/* `parent` is from old_background_begin, or -1. */
static enum exit_status serve(struct reload *reload, int parent, bool had_terminal,
                              struct error *err)
{
    const struct settings *settings = reload->settings;
    struct server_options options = { settings->listen, reload->arguments->token_file };
    struct server *server = server_start(reload->engine, options, err);
    if (!server)
        return err->code ? EXIT_FAILED : EXIT_USAGE;

    /* Last of all, so that every other failure reaches the terminal. */
    bool has_started = !settings->log_file || log_to_file(settings->log_file, err);
    if (has_started) {
        log_start(settings, server);
        announce(settings, server);
        if (parent >= 0)
            old_background_finish(parent);
        notify_ready(server_url(server));
        run_until_stopped(reload, server, had_terminal);
        notify_stopping();
        log_line(level_of_comings_and_goings(settings), "stopping");
    }
    old_signals_release();
    server_stop(server);
    return has_started ? EXIT_OK : EXIT_FAILED;
}

enum exit_status command_serve(const struct arguments *arguments, const struct settings *settings)
{
    standard_streams_fill();
    /* Before SIGHUP is caught, since a terminal that has been closed no longer looks like one. */
    bool had_terminal = keeps_terminal(arguments);
    allow_many_connections();
    signal(SIGPIPE, SIG_IGN);

    struct error err;
    struct engine_options options = settings_for_engine(settings, ENGINE_SERVE);
    struct reload reload = { .arguments = arguments, .settings = settings };
    int parent = arguments->daemon ? old_background_begin(&err) : -1;
    if ((arguments->daemon && parent < 0) || !(reload.engine = engine_open(&options, &err))) {
        log_error("%s", err.message);
        return EXIT_FAILED;
    }

    stores_label(settings);
    stores_clear_orphans(settings);

    /* Whoever has read the pid file may send signals. */
    old_signals_catch(engine_workers(reload.engine));
    old_signals_catch_hangup();
    int pid_fd = settings->pid_file && placement_check_pid_file(settings, &err)
                     ? pid_file_create(settings->pid_file, &err)
                     : -1;
    enum exit_status status =
        settings->pid_file && pid_fd < 0 ? EXIT_FAILED : serve(&reload, parent, had_terminal, &err);
    if (status != EXIT_OK)
        log_error("%s", err.message);

    old_signals_release();
    engine_close(reload.engine);
    reload_clear(&reload);
    if (pid_fd >= 0)
        pid_file_remove(settings->pid_file, pid_fd);
    return status;
}
