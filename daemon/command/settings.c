#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/path.h"
#include "command/command.h"
#include "command/config_search.h"
#include "command/placement.h"
#include "command/report.h"
#include "command/stores.h"
#include "project/ignoring.h"
#include "project/names.h"

#define DEFAULT_LISTEN "127.0.0.1:7451"
enum { MAX_ROOTS = 256, MAX_JOBS = 1024 };

static bool add_root(struct settings *settings, const char *path, struct error *err)
{
    struct fs_info info;
    char *respelled = path_from_user(path);
    int code = fs_info_at(FS_CWD, respelled, FS_FOLLOW, &info) ? 0 : errno;
    free(respelled);
    if (code)
        return error_set(err, code, "cannot use the art folder %s", path_shown(path).text);
    if (info.type != FS_TYPE_FOLDER)
        return error_set(err, 0, "%s is not a folder; give the folder that holds the art",
                         path_shown(path).text);
    if (settings->root_count == MAX_ROOTS)
        return error_set(err, 0, "no more than %d art folders can be given", MAX_ROOTS);

    char *root = path_absolute(path);
    for (size_t i = 0; i < settings->root_count; i++) {
        if (strcmp(root, settings->roots[i]) == 0) {
            free(root);
            return true;
        }
    }
    ARRAY_PUSH(settings->roots, settings->root_count, root);
    return true;
}

/* Free of symlinks but for its last part. */
static char *location_of_name(const char *typed)
{
    char *path = path_from_user(typed);
    char *folder = path_folder(path);
    char *real = path_absolute(folder);
    char *location = path_join(real, path_name(path));
    free(real);
    free(folder);
    free(path);
    return location;
}

static char *add_own_file(struct settings *settings, char *location)
{
    ARRAY_PUSH(settings->own_files, settings->own_file_count, location);
    return location;
}

static bool resolve_own_files(const struct arguments *arguments, struct settings *settings,
                              struct error *err)
{
    if (arguments->pid_file || arguments->daemon)
        settings->pid_file = add_own_file(
            settings, arguments->pid_file ? path_absolute(arguments->pid_file)
                                          : path_join(settings->store, DEFAULT_PID_FILE));
    if (arguments->log_file || arguments->daemon) {
        settings->log_file =
            add_own_file(settings, arguments->log_file ? path_absolute(arguments->log_file)
                                                       : path_join(settings->store, DEFAULT_LOG));
        add_own_file(settings, xformat("%s" LOG_OLD_SUFFIX, settings->log_file));
    }
    if (arguments->token_file)
        add_own_file(settings, path_absolute(arguments->token_file));
    /* A build has a store of its own, and must not ship the daemon's. */
    if (settings->config->store)
        add_own_file(settings, xstrdup(settings->config->store));
    /* In a root, it would be reported as a symlink that leads out of the art. */
    struct fs_info info;
    if (fs_info_at(FS_CWD, settings->config_name, 0, &info) && info.type == FS_TYPE_SYMLINK)
        add_own_file(settings, location_of_name(settings->config_name));

    if (settings->pid_file && settings->log_file &&
        strcmp(settings->pid_file, settings->log_file) == 0)
        return error_set(err, 0, "the pid file and the log cannot both be %s",
                         path_shown(settings->pid_file).text);
    return true;
}

void settings_set_log_level(const struct arguments *arguments, const struct config *config)
{
    enum log_level level = LOG_LEVEL_INFO;
    const char *name = arguments->log_level ? arguments->log_level : config->log_level;
    if (name)
        log_level_named(name, &level);
    log_set_level(level);
}

static bool read_jobs(const char *text, int *jobs, struct error *err)
{
    long count = text[strspn(text, "0123456789")] ? 0 : strtol(text, NULL, 10);
    if (count < 1 || count > MAX_JOBS)
        return error_set(err, 0, "--jobs takes a whole number from 1 to %d, not \"%s\"", MAX_JOBS,
                         text);
    *jobs = (int)count;
    return true;
}

bool settings_resolve(const struct arguments *arguments, struct settings *settings,
                      struct error *err)
{
    *settings = (struct settings){ 0 };
    if ((arguments->jobs && !read_jobs(arguments->jobs, &settings->jobs, err)) ||
        !config_search(arguments, settings, err))
        return false;
    const struct config *config = settings->config;
    settings_set_log_level(arguments, config);

    char *const *roots = arguments->root_count ? arguments->roots : config->roots.items;
    size_t root_count = arguments->root_count ? arguments->root_count : config->roots.count;
    if (!root_count && !arguments->default_root)
        return error_set(err, 0, "which art? Give a folder, or \"roots\" in " CONFIG_NAME);
    bool has_own_store = arguments->store || arguments->out || arguments->attached;
    const char *store = has_own_store ? arguments->store : config->store;
    const struct problem *unusable = arguments->root_count ? NULL : config->unusable_root;
    if (!unusable && store == config->store)
        unusable = config->unusable_store;
    if (unusable)
        return error_set(err, 0, "%s:%d: %s", settings->config_name, unusable->line,
                         unusable->message);
    for (size_t i = 0; i < root_count; i++)
        if (!add_root(settings, roots[i], err))
            return false;
    if (!root_count && !add_root(settings, arguments->default_root, err))
        return false;
    if (!ignoring_suits_roots(config, settings->config_path, (const char *const *)settings->roots,
                              settings->root_count, err))
        return error_set(err, 0, "%s: %s", settings->config_name, err->message);

    settings->poll = arguments->poll || config->poll;
    settings->listen = arguments->listen ? arguments->listen
                       : config->listen  ? config->listen
                                         : DEFAULT_LISTEN;
    settings->out = arguments->out ? path_absolute(arguments->out) : NULL;
    if (arguments->report && !report_goes_to_output(arguments))
        settings->report = path_absolute(arguments->report);
    settings->has_default_store = !store;
    settings->store = store                 ? path_absolute(store)
                      : arguments->attached ? stores_spare(settings, err)
                                            : stores_default(settings, err);
    return settings->store && resolve_own_files(arguments, settings, err) &&
           placement_check(settings, err);
}

void settings_free(struct settings *settings)
{
    for (size_t i = 0; i < settings->root_count; i++)
        free(settings->roots[i]);
    free(settings->roots);
    for (size_t i = 0; i < settings->own_file_count; i++)
        free(settings->own_files[i]);
    free(settings->own_files);
    texts_free(&settings->config_folders);
    free(settings->config_name);
    free(settings->config_path);
    free(settings->store);
    free(settings->out);
    free(settings->report);
    release(settings->config);
}

struct engine_options settings_for_engine(const struct settings *settings, enum engine_mode mode)
{
    return (struct engine_options){ .roots = (const char *const *)settings->roots,
                                    .root_count = settings->root_count,
                                    .store = settings->store,
                                    .out = settings->out,
                                    .own_files = (const char *const *)settings->own_files,
                                    .own_file_count = settings->own_file_count,
                                    .config_path = settings->config_path,
                                    .config = settings->config,
                                    .config_folders = settings->config_folders,
                                    .mode = mode,
                                    .jobs = settings->jobs,
                                    .polls = settings->poll };
}
