#include "engine/watches.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/path.h"
#include "project/names.h"

static enum watch_mode watch_mode_of(const struct engine_options *options)
{
    return options->mode == ENGINE_BUILD ? WATCH_ONCE : options->polls ? WATCH_POLL : WATCH_AUTO;
}

static bool ignores_folders(const char *name, bool is_folder)
{
    (void)name;
    return is_folder;
}

static void watch_config(struct watches *watches)
{
    const char *path = watches->intake->config_path;
    const char *name = path_name(path);
    watches->config_folder = path_folder(path);
    watches->each[CONFIG_WATCH] =
        watch_open(&(struct watch_options){ .mode = watch_mode_of(watches->options),
                                            .roots = (const char *const *)&watches->config_folder,
                                            .root_count = 1,
                                            .ignores = ignores_folders,
                                            .only = name,
                                            .also = EDITS_NAME,
                                            .rescans = true,
                                            .report = intake_note_config,
                                            .context = watches->intake });
}

static void note_candidate(void *watches, const struct sighting *sighting)
{
    (void)sighting;
    ((struct watches *)watches)->must_search = true;
}

static void watch_config_folders(struct watches *watches)
{
    const struct engine_options *options = watches->options;
    watches->each[SEARCH_WATCH] = watch_open(&(struct watch_options){
        .mode = watch_mode_of(watches->options),
        .roots = (const char *const *)options->config_folders.items,
        .root_count = options->mode == ENGINE_BUILD ? 0 : options->config_folders.count,
        .ignores = ignores_folders,
        .only = CONFIG_NAME,
        .skips_outer = true,
        .rescans = true,
        .report = note_candidate,
        .context = watches });
}

static void search_for_config(struct watches *watches)
{
    if (!watches->must_search)
        return;
    watches->must_search = false;
    const struct texts *folders = &watches->options->config_folders;
    size_t first = 0;
    while (first < folders->count && !folder_has(folders->items[first], CONFIG_NAME))
        first++;
    if (first == folders->count)
        return;
    char *name = path_join(folders->items[first], CONFIG_NAME);
    char *path = path_absolute(name);
    free(name);
    if (strcmp(path, watches->intake->config_path) == 0) {
        free(path);
        return;
    }
    log_info("the config is now %s", path_shown(path).text);
    watches_move_config(watches, path);
    free(watches->found_config);
    watches->found_config = path;
}

void watches_open(struct watches *watches)
{
    const struct engine_options *options = watches->options;
    ARRAY_PUSH(watches->excluded, watches->excluded_count, options->store);
    if (options->out)
        ARRAY_PUSH(watches->excluded, watches->excluded_count, options->out);
    for (size_t i = 0; i < options->own_file_count; i++)
        ARRAY_PUSH(watches->excluded, watches->excluded_count, options->own_files[i]);
    watches->each[ART_WATCH] =
        watch_open(&(struct watch_options){ .mode = watch_mode_of(watches->options),
                                            .roots = options->roots,
                                            .root_count = options->root_count,
                                            .excluded = watches->excluded,
                                            .excluded_count = watches->excluded_count,
                                            .ignores = name_is_ignored,
                                            .is_fleeting = name_may_be_temporary,
                                            .marker = BUILT_LIST,
                                            .rescans = true,
                                            .report = intake_note,
                                            .context = watches->intake });
    watch_config(watches);
    watch_config_folders(watches);
}

void watches_close(struct watches *watches)
{
    for (int i = 0; i < WATCH_COUNT; i++)
        watch_close(watches->each[i]);
    free(watches->excluded);
    free(watches->config_folder);
    free(watches->found_config);
}

void watches_move_config(struct watches *watches, const char *path)
{
    intake_move_config(watches->intake, path);
    if (!watches->each[CONFIG_WATCH])
        return;
    watch_close(watches->each[CONFIG_WATCH]);
    free(watches->config_folder);
    watch_config(watches);
}

void watches_set_unattended(struct watches *watches, bool is_unattended)
{
    for (int i = 0; i < WATCH_COUNT; i++)
        watch_set_unattended(watches->each[i], is_unattended);
}

void watches_wait(struct watches *watches, struct workers *workers, int64_t deadline)
{
    int fds[WATCH_COUNT + 1] = { [WATCH_COUNT] = workers->waker.fd };
    for (int i = 0; i < WATCH_COUNT; i++) {
        fds[i] = watch_fd(watches->each[i]);
        deadline = MIN(deadline, watch_deadline(watches->each[i]));
    }
    unsigned ready = wait_readable(fds, ARRAY_LEN(fds), clock_until(deadline));
    if (ready & 1U << WATCH_COUNT)
        workers_deliver(workers);
    for (int i = 0; i < WATCH_COUNT; i++)
        if (ready & 1U << i || watch_deadline(watches->each[i]) <= clock_steady())
            watch_read(watches->each[i]);
    search_for_config(watches);
}

void watches_catch_up(struct watches *watches)
{
    for (int i = 0; i < WATCH_COUNT; i++)
        watch_catch_up(watches->each[i]);
    search_for_config(watches);
}
