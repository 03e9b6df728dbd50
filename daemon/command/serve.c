#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "base/path.h"
#include "command/command.h"
#include "command/pid_file.h"
#include "command/placement.h"
#include "command/reload.h"
#include "command/stores.h"
#include "engine/summary.h"
#include "http/server.h"
#include "os/console.h"
#include "os/desktop.h"
#include "os/process.h"
#include "os/service.h"
#include "os/signals.h"

/* As with --log-file /dev/stdout, or `>> LOG` beside --log-file LOG. */
static bool output_is_file(const char *path)
{
    return path && file_is_at(console_fd(CONSOLE_OUTPUT), path);
}

static void announce(const struct settings *settings, const struct server *server)
{
    char *invitation = server_invitation(server, console_is_journal(CONSOLE_OUTPUT) ||
                                                     output_is_file(settings->log_file));
    printf("listening on %s\n%s", server_url(server), invitation);
    free(invitation);
    if (settings->pid_file)
        printf("pid %d is in %s\n", process_id(), path_shown(settings->pid_file).text);
    if (settings->log_file)
        printf("logging to %s\n", path_shown(settings->log_file).text);
    fflush(stdout);
}

bool show_dashboard(const char *url)
{
    if (desktop_open_url(url))
        return true;
    log_warning("cannot open a browser: %s; open the address yourself", strerror(errno));
    return false;
}

/* A terminal would be told what it can see for itself. */
static enum log_level level_of_comings_and_goings(const struct settings *settings)
{
    return settings->log_file ? LOG_LEVEL_INFO : LOG_LEVEL_DEBUG;
}

static void log_start(const struct settings *settings, const struct server *server)
{
    enum log_level level = level_of_comings_and_goings(settings);
    log_line(level, PACKAGE_STRING ", process %d, is listening on %s", process_id(),
             server_url(server));
    for (size_t i = 0; i < settings->root_count; i++)
        log_line(level, "art: %s", path_shown(settings->roots[i]).text);
    log_line(level, "store: %s", path_shown(settings->store).text);
}

static bool has_terminal(void)
{
    return console_is_terminal(CONSOLE_OUTPUT) || console_is_terminal(CONSOLE_ERRORS);
}

/* Whether has_terminal will hold once it has started, unless the terminal is closed. */
static bool keeps_terminal(const struct arguments *arguments)
{
    return !arguments->daemon &&
           (arguments->log_file ? console_is_terminal(CONSOLE_OUTPUT) : has_terminal());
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
        log_info("found no art in %s so far", path_shown(reload->settings->roots[0]).text);
    told->of_scan = true;
    json_decref(lines);
    release(untold);
    release(state);
}

static void run_until_stopped(struct reload *reload, const struct server *server, bool had_terminal)
{
    struct told told = { 0 };
    while (!signals_want_stop()) {
        engine_turn(reload->engine, NEVER);
        if (engine_is_idle(reload->engine))
            tell_summary(reload, &told);
        if (signals_take_hangup()) {
            /* Closing a terminal sends the same signal, and means goodbye. */
            if (had_terminal && !has_terminal())
                break;
            service_reloading();
            reload_start(reload);
        }
        if (reload_follow(reload))
            service_ready(server_url(server));
    }
    release(told.profiles);
}

static enum exit_status serve(struct reload *reload, bool had_terminal, struct error *err)
{
    const struct settings *settings = reload->settings;
    struct server_options options = { .listen = settings->listen,
                                      .spare_ports = reload->arguments->spare_ports,
                                      .token_file = reload->arguments->token_file,
                                      .expects_browser = reload->arguments->open };
    struct server *server = server_start(reload->engine, options, err);
    if (!server)
        return err->code ? EXIT_FAILED : EXIT_USAGE;

    /* Last of all, so that every other failure reaches the terminal. */
    bool has_started = (!reload->arguments->attached || signals_stop_with_input() ||
                        error_set(err, errno, "cannot watch standard input")) &&
                       (!settings->log_file || log_to_file(settings->log_file, err));
    if (has_started) {
        log_start(settings, server);
        announce(settings, server);
        if (reload->arguments->daemon)
            background_finish();
        service_ready(server_url(server));
        if (reload->arguments->open)
            show_dashboard(server_browser_url(server));
        run_until_stopped(reload, server, had_terminal);
        service_stopping();
        log_line(level_of_comings_and_goings(settings), "stopping");
    }
    signals_release();
    server_stop(server);
    return has_started ? EXIT_OK : EXIT_FAILED;
}

static enum exit_status status_of_parent(struct background background)
{
    if (background.outcome == BACKGROUND_STARTED)
        return EXIT_OK;
    if (background.outcome == BACKGROUND_FAILED)
        log_error("cannot go into the background: %s", strerror(background.status));
    else if (background.status < 0)
        log_error("the daemon ended before it was listening: %s", strsignal(-background.status));
    else if (background.status == EXIT_USAGE)
        return EXIT_USAGE;
    return EXIT_FAILED;
}

enum exit_status command_serve(const struct arguments *arguments, const struct settings *settings)
{
    console_fill();
    /* Before SIGHUP is caught, since a terminal that has been closed no longer looks like one. */
    bool had_terminal = keeps_terminal(arguments);
    process_raise_descriptor_limit();
    signals_ignore_broken_pipes();
    if (arguments->daemon) {
        struct background background = background_begin();
        if (background.outcome != BACKGROUND_CHILD)
            return status_of_parent(background);
    }

    struct error err;
    struct engine_options options = settings_for_engine(settings, ENGINE_SERVE);
    struct reload reload = { .arguments = arguments, .settings = settings };
    if (!(reload.engine = engine_open(&options, &err))) {
        log_error("%s", err.message);
        return EXIT_FAILED;
    }

    stores_label(settings);
    stores_clear_orphans(settings);

    /* Whoever has read the pid file may send signals. */
    stop_on_signals(engine_workers(reload.engine));
    signals_catch_hangup();
    int pid_fd = settings->pid_file && placement_check_pid_file(settings, &err)
                     ? pid_file_create(settings->pid_file, &err)
                     : -1;
    enum exit_status status =
        settings->pid_file && pid_fd < 0 ? EXIT_FAILED : serve(&reload, had_terminal, &err);
    if (status != EXIT_OK)
        log_error("%s", err.message);

    signals_release();
    engine_close(reload.engine);
    reload_clear(&reload);
    if (pid_fd >= 0)
        pid_file_remove(settings->pid_file, pid_fd);
    return status;
}
