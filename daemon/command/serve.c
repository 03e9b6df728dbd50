#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "base/log.h"
#include "command/command.h"
#include "http/server.h"

static struct workshop *running;
static atomic_bool must_stop;

static void on_stop_signal(int number)
{
    (void)number;
    must_stop = true;
    workshop_wake(running);
}

static void handle_stop_signals(void (*handler)(int))
{
    const struct sigaction action = { .sa_handler = handler, .sa_flags = SA_RESTART };
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static void allow_many_connections(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

enum exit_status command_serve(const struct arguments *arguments, const struct settings *settings)
{
    (void)arguments;
    allow_many_connections();
    signal(SIGPIPE, SIG_IGN);

    struct error err;
    struct builder_options options =
        settings_for_builder(settings, settings->poll ? WATCH_POLL : WATCH_AUTO);
    struct builder *builder = builder_open(&options, &err);
    struct server *server = builder ? server_start(builder, settings->listen, &err) : NULL;
    if (!server) {
        log_error("%s", err.message);
        if (builder)
            builder_close(builder);
        return err.code || !builder ? EXIT_FAILED : EXIT_USAGE;
    }

    running = builder_workshop(builder);
    handle_stop_signals(on_stop_signal);
    printf("listening on %s\n", server_url(server));
    fflush(stdout);

    while (!must_stop)
        builder_turn(builder, NEVER);

    handle_stop_signals(SIG_DFL);
    server_stop(server);
    builder_close(builder);
    return EXIT_OK;
}
