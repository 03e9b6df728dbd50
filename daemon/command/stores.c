#include "command/stores.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/glob.h"
#include "base/log.h"
#include "base/path.h"
#include "command/last_build.h"
#include "command/placement.h"
#include "http/trial.h"
#include "os/process.h"
#include "protocol/built.h"
#include "store/claim.h"

#define FOLDERS "folders" /* The roots and the output folder, each followed by a NUL. */
#define UNLABELLED_LIFE (SECOND * 60 * 60 * 24 * 30)
enum { KEY_LENGTH = 16 };

static char *store_in_cache(const struct settings *settings, const char *user, struct error *err)
{
    char *cache = user_cache_folder();
    if (!cache) {
        error_set(err, 0, "%s; pass --store", USER_FOLDERS_UNSET);
        return NULL;
    }
    struct digest key = { 0 };
    for (size_t i = 0; i < settings->root_count; i++)
        digest_mix_text(&key, settings->roots[i]);
    digest_mix_text(&key, user);
    char *path = xformat("%s/atlasd/%s-%.*s", cache, settings->out ? "build" : "serve", KEY_LENGTH,
                         digest_hex(key).text);
    char *absolute = path_absolute(path);
    free(path);
    free(cache);
    return absolute;
}

/* Each output folder has its own, so that builds can run beside the daemon and each other. */
char *stores_default(const struct settings *settings, struct error *err)
{
    return store_in_cache(settings, settings->out, err);
}

char *stores_spare(const struct settings *settings, struct error *err)
{
    for (int number = 1;; number++) {
        char *user = xformat("spare %d", number);
        char *store = store_in_cache(settings, user, err);
        free(user);
        if (!store || !claim_holder(store))
            return store;
        free(store);
    }
}

static bool has_default_name(const char *name)
{
    const char *key = strchr(name, '-');
    return (glob_matches("build-*", name) || glob_matches("serve-*", name)) && key &&
           strlen(key + 1) == KEY_LENGTH && strspn(key + 1, "0123456789abcdef") == KEY_LENGTH;
}

/* A failure costs nothing now, and the store reports a disk that cannot be written. */
static void put_once(const char *store, const char *name, struct bytes bytes)
{
    char *path = xformat("%s/%s", store, name);
    struct error err;
    if (!folder_has(store, name) && !file_write(path, bytes, &err))
        log_debug("%s: %s", path, err.message);
    free(path);
}

void stores_label(const struct settings *settings)
{
    if (placement_root_round(settings, settings->store))
        put_once(settings->store, BUILT_LIST, (struct bytes){ (const uint8_t *)"{}", 2 });
    if (!settings->has_default_store)
        return;
    struct buffer folders = { 0 };
    struct error err;
    bool ok =
        !settings->out || buffer_append(&folders, settings->out, strlen(settings->out) + 1, &err);
    for (size_t i = 0; ok && i < settings->root_count; i++)
        ok = buffer_append(&folders, settings->roots[i], strlen(settings->roots[i]) + 1, &err);
    if (ok)
        put_once(settings->store, FOLDERS, buffer_bytes(&folders));
    buffer_free(&folders);
}

/* Where it does not say which folders it serves, long disuse has to tell. */
static bool is_orphan(const char *store, int lock)
{
    char *path = xformat("%s/" FOLDERS, store);
    struct buffer folders = { 0 };
    struct error err;
    struct fs_info info;
    bool is_orphan = !file_read(path, &folders, &err) && fs_info(lock, &info) &&
                     clock_wall() - info.stamp.mtime > UNLABELLED_LIFE;
    for (size_t at = 0; !is_orphan && at < folders.size;) {
        const char *folder = (const char *)folders.data + at;
        is_orphan = !fs_exists(FS_CWD, folder) && errno == ENOENT;
        at += strlen(folder) + 1;
    }
    buffer_free(&folders);
    free(path);
    return is_orphan;
}

static bool is_object(const char *name)
{
    struct digest id;
    return digest_parse(name, &id) || file_is_temporary(name);
}

static bool is_bookkeeping(const char *name)
{
    static const char *const patterns[] = { STORE_INDEX,     STORE_INDEX "-*", DEFAULT_PID_FILE,
                                            DEFAULT_LOG "*", FOLDERS,          BUILT_LIST,
                                            LAST_BUILD_NAME };
    for (size_t i = 0; i < ARRAY_LEN(patterns); i++)
        if (glob_matches(patterns[i], name))
            return true;
    return file_is_temporary(name);
}

/* The lock goes last, so that nobody starts on a store that is half gone. */
static void clear(const char *store)
{
    char *lock_path = xformat("%s/" STORE_LOCK, store);
    char *objects = xformat("%s/" STORE_OBJECTS, store);
    folder_remove_files(objects, is_object);
    fs_remove_folder(FS_CWD, objects);
    folder_remove_files(store, is_bookkeeping);
    fs_remove(FS_CWD, lock_path);
    fs_remove_folder(FS_CWD, store);
    free(objects);
    free(lock_path);
}

static void clear_if_orphan(const char *store)
{
    char *lock_path = xformat("%s/" STORE_LOCK, store);
    char *trial = xformat("%s/" TRIAL_STORE, store);
    int lock = fs_open(FS_CWD, lock_path, FS_WRITE | FS_NO_SYMLINKS);
    if (lock >= 0 && is_orphan(store, lock) && fs_lock(lock, false)) {
        log_debug("clearing the store %s, whose folders are gone", store);
        clear(trial);
        clear(store);
    }
    fs_close(lock);
    free(trial);
    free(lock_path);
}

void stores_clear_orphans(const struct settings *settings)
{
    if (!settings->has_default_store)
        return;
    char *cache = path_folder(settings->store);
    struct fs_entries *entries = fs_entries_open(cache, FS_FOLLOW);
    for (const char *name; entries && (name = fs_entries_next(entries));) {
        char *store = xformat("%s/%s", cache, name);
        if (has_default_name(name) && strcmp(store, settings->store) != 0)
            clear_if_orphan(store);
        free(store);
    }
    fs_entries_close(entries);
    free(cache);
}
