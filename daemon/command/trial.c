#include "command/trial.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/path.h"
#include "command/command.h"
#include "http/trial.h"
#include "os/child.h"
#include "os/thread.h"
#include "os/waker.h"
#include "publish/describe.h"

enum { NICENESS = 15, MAX_ERRORS = 100 };

/* A build ends the process, so all that it leaves is held here. */
static struct parent parent;
static struct buffer order;
static struct arguments arguments;
static struct settings settings;
static json_t *answer, *errors;

static void receive(void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        int64_t got = fs_read(parent.fd, (char *)data + done, size - done);
        if (got <= 0)
            _Exit(EXIT_FAILURE);
        done += got;
    }
}

static void send_answer(void)
{
    json_object_set(answer, "errors", errors);
    char *text = json_dumps(answer, JSON_COMPACT);
    uint64_t size = text ? strlen(text) : 0;
    if (fs_write(parent.fd, &size, sizeof size))
        fs_write(parent.fd, text, size);
    free(text);
}

static void take_line(enum log_level level, const char *line)
{
    if (level == LOG_LEVEL_ERROR && json_array_size(errors) < MAX_ERRORS)
        json_array_append_new(errors, describe_text(line));
}

static void take_report(const json_t *report)
{
    json_object_update(answer, json_array_get(json_object_get(report, "profiles"), 0));
}

static void end_with_parent(void *context)
{
    (void)context;
    while (!wait_readable(&parent.gone_fd, 1, NEVER))
        continue;
    _Exit(EXIT_SUCCESS);
}

/* *own_files gets what the daemon does not take for art. */
static void read_order(struct texts *own_files)
{
    uint64_t size;
    receive(&size, sizeof size);
    if (!buffer_reserve(&order, size, &(struct error){ 0 }))
        _Exit(EXIT_FAILURE);
    receive(order.data, order.size = size);
    for (char *at = (char *)order.data; at < (char *)order.data + size; at += strlen(at) + 1) {
        char *text = at + 1;
        switch ((enum trial_field)at[0]) {
        case TRIAL_PROFILE:
            ARRAY_PUSH(arguments.profiles, arguments.profile_count, text);
            break;
        case TRIAL_FORMAT:
            arguments.format = text;
            break;
        case TRIAL_CONFIG:
            arguments.config = text;
            break;
        case TRIAL_ROOT:
            ARRAY_PUSH(arguments.roots, arguments.root_count, text);
            break;
        case TRIAL_DAEMON_STORE:
            arguments.store = path_join(text, TRIAL_STORE);
            arguments.out = path_join(text, "never-written");
            ARRAY_PUSH(own_files->items, own_files->count, xstrdup(text));
            break;
        case TRIAL_OWN_FILE:
            ARRAY_PUSH(own_files->items, own_files->count, xstrdup(text));
            break;
        }
    }
}

void trial_run_if_asked(int argc, char **argv)
{
    if (argc != 2 || strcmp(argv[1], TRIAL_CHILD_ARGUMENT) != 0)
        return;
    parent = child_meet_parent();
    thread_give_way(NICENESS);
    arguments = (struct arguments){ .check = true, .take_report = take_report };
    struct texts own_files = { 0 };
    read_order(&own_files);
    static struct thread guard;
    if (parent.gone_fd >= 0 && !thread_start(&guard, end_with_parent, NULL))
        _Exit(EXIT_FAILURE);

    answer = json_object();
    errors = json_array();
    log_divert(take_line);
    atexit(send_answer);
    struct error err;
    bool ok = settings_resolve(&arguments, &settings, &err);
    for (size_t i = 0; i < own_files.count; i++)
        ARRAY_PUSH(settings.own_files, settings.own_file_count, own_files.items[i]);
    free(own_files.items);
    if (!ok)
        log_error("%s", err.message);
    exit(ok ? (int)command_build(&arguments, &settings) : EXIT_USAGE);
}
