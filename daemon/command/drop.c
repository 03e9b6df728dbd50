#include "command/drop.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/path.h"
#include "http/invitation.h"
#include "http/listener.h"
#include "os/desktop.h"
#include "os/waker.h"
#include "project/names.h"
#include "store/claim.h"

enum { SPARE_PORTS = 32 };
#define START_PATIENCE (5 * SECOND) /* For a daemon that has the store, but no port yet. */

bool drop_is_meant(char *const *paths, size_t count)
{
    if (!desktop_drops_files() || (count && paths[0][0] == '-'))
        return false;
    bool are_all_there = count;
    for (size_t i = 0; are_all_there && i < count; i++) {
        char *path = path_from_user(paths[i]);
        are_all_there = fs_exists(FS_CWD, path);
        free(path);
    }
    return are_all_there || desktop_owns_window();
}

static bool is_file(const char *path)
{
    struct fs_info info;
    return fs_info_at(FS_CWD, path, FS_FOLLOW, &info) && info.type == FS_TYPE_FILE;
}

/* The address of the daemon that has these settings' store. False if there is none to be seen. */
static bool find_daemon(const struct settings *settings, struct sockaddr_storage *address)
{
    int64_t deadline = clock_steady() + START_PATIENCE;
    for (int pid; (pid = claim_holder(settings->store)) && clock_until(deadline);) {
        if (address_held_by(pid, settings->listen, SPARE_PORTS, address))
            return true;
        wait_readable(NULL, 0, 100 * MILLISECOND);
    }
    return false;
}

/* Where there are drops, no other user sees a command line, so the token itself may be in one. */
static enum exit_status show_again(const struct settings *settings,
                                   const struct sockaddr_storage *address)
{
    struct token token;
    struct error err;
    bool has_token =
        invitation_is_needed(address, settings->config) && token_load(NULL, &token, &err);
    char *base = address_local_url(address);
    char *url = has_token ? xformat("%s/?token=%s", base, token.text) : xformat("%s/", base);
    printf("%s is served already, at %s\n", path_shown(settings->roots[0]).text, base);
    bool is_shown = show_dashboard(url);
    free(url);
    free(base);
    return is_shown ? EXIT_OK : EXIT_FAILED;
}

static enum exit_status serve(const struct arguments *arguments)
{
    struct settings settings;
    struct sockaddr_storage address;
    struct error err;
    enum exit_status status = EXIT_USAGE;
    if (!settings_resolve(arguments, &settings, &err)) {
        log_error("%s", err.message);
    } else if (find_daemon(&settings, &address)) {
        status = show_again(&settings, &address);
    } else {
        if (desktop_owns_window())
            printf("Serving %s. Close this window to stop.\n", path_shown(settings.roots[0]).text);
        status = command_serve(arguments, &settings);
    }
    settings_free(&settings);
    return status;
}

static enum exit_status serve_paths(char *const *typed, size_t count)
{
    struct texts paths = { 0 };
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(paths.items, paths.count, path_absolute(typed[i]));
    const char *first = paths.items[0];
    char *title = xformat(PACKAGE_NAME ": %s", path_shown(first).text);
    desktop_settle_in(title);
    free(title);

    /* A project's config may say where in it the art is. */
    bool is_config = is_file(first) && path_has_extension(first, ".json");
    char *config = is_config ? xstrdup(first) : path_join(first, CONFIG_NAME);
    char *folder = path_folder(config);
    struct arguments arguments = { .open = true, .spare_ports = SPARE_PORTS };
    if (count == 1 && is_file(config)) {
        arguments.config = config;
        arguments.default_root = folder;
    } else {
        arguments.roots = paths.items;
        arguments.root_count = count;
    }
    enum exit_status status = serve(&arguments);
    free(folder);
    free(config);
    texts_free(&paths);
    return status;
}

enum exit_status drop_run(char *const *paths, size_t count)
{
    enum exit_status status = count ? serve_paths(paths, count) : EXIT_USAGE;
    if (!count)
        fputs("Drag a folder of art, or an " CONFIG_NAME ", onto this program's icon. It is then\n"
              "served to your games, and its dashboard opens in your browser.\n\n"
              "For everything else, run \"atlasd --help\" in a terminal.\n",
              stderr);
    if (status != EXIT_OK && desktop_owns_window()) {
        fputs("\nPress Enter to close this window.", stderr);
        fflush(NULL);
        getchar();
    }
    return status;
}
