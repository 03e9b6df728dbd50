#include "command/reload.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/path.h"

static bool text_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool texts_equal(struct texts a, struct texts b)
{
    bool is_equal = a.count == b.count;
    for (size_t i = 0; is_equal && i < a.count; i++)
        is_equal = text_equal(a.items[i], b.items[i]);
    return is_equal;
}

/* A key that the command line overrides would not count after a restart either. */
static void warn_of_fixed_keys(const struct reload *reload)
{
    const struct arguments *arguments = reload->arguments;
    const struct config *first = reload->settings->config;
    const struct config *now = reload->config;
    const struct {
        const char *key;
        bool is_overridden, is_same;
    } keys[] = {
        { "roots", arguments->root_count, texts_equal(first->roots, now->roots) },
        { "listen", arguments->listen, text_equal(first->listen, now->listen) },
        { "store", arguments->store, text_equal(first->store, now->store) },
        { "poll", arguments->poll, first->poll == now->poll },
        { "require_token", false, !first->require_token || now->require_token },
    };
    for (size_t i = 0; i < ARRAY_LEN(keys); i++)
        if (!keys[i].is_overridden && !keys[i].is_same)
            log_warning("\"%s\" has changed in the config, and needs a restart", keys[i].key);
}

static void reopen_log(const char *path)
{
    struct error err;
    if (path && !log_to_file(path, &err))
        log_error("%s", err.message);
}

/* The watch sees edits to the file, but not a symlink on the way being pointed elsewhere. */
static void follow_symlinks_again(struct reload *reload)
{
    const struct settings *settings = reload->settings;
    char *path = path_absolute(settings->config_name);
    if (text_equal(path, reload->config_path ? reload->config_path : settings->config_path)) {
        free(path);
    } else if (!fs_exists(FS_CWD, path)) {
        log_error("%s leads nowhere, so the config stays as it was", settings->config_name);
        free(path);
    } else {
        log_info("the config is now %s", path_shown(path).text);
        engine_move_config(reload->engine, path);
        free(reload->config_path);
        reload->config_path = path;
    }
}

/* The owner thread is the one that wakes it, and looks again after each turn anyway. */
static void ignore_wake(struct waiter *waiter)
{
    (void)waiter;
}

void reload_start(struct reload *reload)
{
    reopen_log(reload->settings->log_file);
    follow_symlinks_again(reload);
    reload->waiter.wake = ignore_wake;
    reload->sync = engine_start_sync(reload->engine);
}

static bool is_config_broken(const struct reload *reload, const struct engine_state *state)
{
    const char *name = path_name(engine_config_path(reload->engine));
    MAP_EACH (entry, state->problems) {
        const struct problem *problem = entry->value;
        if (problem->severity == SEVERITY_ERROR && strcmp(problem->path, name) == 0)
            return true;
    }
    return false;
}

bool reload_follow(struct reload *reload)
{
    if (reload->sync && !engine_has_synced(reload->engine, reload->sync, &reload->waiter))
        return false;
    bool has_ended = reload->sync;
    reload->sync = 0;

    struct engine_state *state = engine_state(reload->engine);
    if (has_ended || state->config != reload->config) {
        release(reload->config);
        reload->config = retain(state->config);
        settings_set_log_level(reload->arguments, reload->config);
        warn_of_fixed_keys(reload);
    }
    if (has_ended && is_config_broken(reload, state))
        log_warning("the config has an error, so the last good settings stay in force");
    else if (has_ended)
        log_info("reloaded");
    release(state);
    return has_ended;
}

void reload_clear(struct reload *reload)
{
    release(reload->config);
    free(reload->config_path);
}
