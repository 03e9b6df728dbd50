#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "base/log.h"
#include "command/command.h"
#include "command/signals.h"
#include "http/server.h"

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

    signals_catch(builder_workshop(builder));
    printf("listening on %s\n", server_url(server));
    fflush(stdout);

    while (!must_stop())
        builder_turn(builder, NEVER);

    signals_release();
    server_stop(server);
    builder_close(builder);
    return EXIT_OK;
}
