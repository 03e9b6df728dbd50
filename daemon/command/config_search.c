#include "command/config_search.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/path.h"
#include "os/path.h"
#include "project/names.h"
#include "source/source.h"

static struct config *load_config(const char *path, struct error *err)
{
    char *location = path_absolute(path);
    struct buffer text = { 0 };
    struct fs_info info;
    int most = source_settings.max_mebibytes;
    bool ok = !fs_info_at(FS_CWD, location, FS_FOLLOW, &info) || info.stamp.size <= most << 20 ||
              error_set(err, 0, "is larger than the limit of %d MiB", most);
    struct config *config = ok && file_read(location, &text, err)
                                ? config_parse(location, buffer_bytes(&text), err)
                                : NULL;
    if (!config && err->line)
        error_set(err, 0, "%s:%d: %s", path, err->line, err->message);
    else if (!config)
        error_set(err, 0, "%s: %s", path, err->message);
    buffer_free(&text);
    free(location);
    return config;
}

static bool is_listed(const struct texts *folders, const char *folder)
{
    for (size_t i = 0; i < folders->count; i++)
        if (strcmp(folders->items[i], folder) == 0)
            return true;
    return false;
}

static void add_folder(struct texts *folders, const char *folder)
{
    if (!is_listed(folders, folder))
        ARRAY_PUSH(folders->items, folders->count, xstrdup(folder));
}

/* A folder that all users share, as /tmp is, belongs to no project, and anyone could put a config
 * there. Unlike `/`, a drive or a share may well be one project's. */
static bool may_be_project(const char *folder)
{
    if (strcmp(folder, "/") == 0 || fs_is_public(folder))
        return false;
    int fd = fs_open(FS_CWD, folder, FS_FOLDER);
    fs_close(fd);
    return fd >= 0 || folder_has(folder, CONFIG_NAME);
}

static void add_folder_and_those_above(struct texts *folders, const char *path)
{
    char *folder = path_absolute(path);
    for (bool is_last = false; !is_last && may_be_project(folder);) {
        add_folder(folders, folder);
        is_last = path_is_top(folder) || strcmp(folder, ".") == 0;
        char *above = path_folder(folder);
        free(folder);
        folder = above;
    }
    free(folder);
}

/* Where the root really lies comes first, and then the project that has a symlink to it. */
static void list_folders(const char *root, struct texts *folders)
{
    char *path = path_absolute(root);
    add_folder(folders, path);
    free(path);
    for (path = path_from_user(root);;) {
        add_folder_and_those_above(folders, path);
        char *above = path_folder(path);
        bool is_last = strcmp(path_name(path), "..") == 0 || strcmp(above, path) == 0;
        free(path);
        path = above;
        if (is_last)
            break;
    }
    free(path);
}

/* A config that names only other art is another project's. */
static bool suits(const struct config *config, const struct arguments *arguments)
{
    bool suits = !config->roots.count;
    for (size_t i = 0; !suits && i < arguments->root_count; i++) {
        char *root = path_absolute(arguments->roots[i]);
        for (size_t j = 0; !suits && j < config->roots.count; j++)
            suits = folder_holds(config->roots.items[j], root) ||
                    folder_holds(root, config->roots.items[j]);
        free(root);
    }
    return suits;
}

/* As the user would write it, for the caller to free. */
static char *config_name_in(const char *typed_folder)
{
    char *folder = path_from_user(typed_folder);
    char *name = path_join(folder, CONFIG_NAME);
    path_respell_for_user(PATH_STYLE_HERE, name);
    free(folder);
    return name;
}

/* Takes over the name. */
static bool take(struct settings *settings, char *name, struct error *err)
{
    settings->config_name = name;
    settings->config_path = path_absolute(name);
    return (settings->config = load_config(name, err));
}

/* Adds the working directory, unless its config is another project's. */
static void list_here(const struct arguments *arguments, const char *here, struct texts *folders)
{
    if (!folder_has(here, CONFIG_NAME)) {
        if (may_be_project(here))
            add_folder(folders, here);
        return;
    }
    if (is_listed(folders, here))
        return;
    struct error err;
    struct config *config = load_config(CONFIG_NAME, &err);
    if (!config || suits(config, arguments))
        add_folder(folders, here);
    release(config);
}

static bool search_from_roots(const struct arguments *arguments, struct settings *settings,
                              const char *here, struct error *err)
{
    struct texts *folders = &settings->config_folders;
    const char *root = arguments->roots[0];
    list_folders(root, folders);
    list_here(arguments, here, folders);
    for (size_t i = 1; i < arguments->root_count; i++)
        list_folders(arguments->roots[i], folders);

    size_t first = 0;
    while (first < folders->count && !folder_has(folders->items[first], CONFIG_NAME))
        first++;
    const char *folder = first < folders->count ? folders->items[first] : NULL;
    if (folder && strcmp(folder, here) == 0)
        return take(settings, xstrdup(CONFIG_NAME), err);
    if (first && folder_has(here, CONFIG_NAME))
        log_warning("the " CONFIG_NAME " in the working directory is not used for %s, since %s; "
                    "to use it, pass --config " CONFIG_NAME,
                    root,
                    is_listed(folders, here) ? "another is nearer" : "it has other \"roots\"");
    if (folder)
        return take(settings, config_name_in(first ? folder : root), err);
    settings->config = config_default();
    settings->config_path = path_join(folders->items[0], CONFIG_NAME);
    settings->config_name = config_name_in(folders->items[0]);
    return true;
}

bool config_search(const struct arguments *arguments, struct settings *settings, struct error *err)
{
    if (arguments->config)
        return take(settings, xstrdup(arguments->config), err);
    char *here = path_absolute(".");
    bool ok = true;
    if (arguments->root_count)
        ok = search_from_roots(arguments, settings, here, err);
    else if (folder_has(here, CONFIG_NAME))
        ok = take(settings, xstrdup(CONFIG_NAME), err);
    else
        settings->config = config_default();
    free(here);
    return ok;
}
