#include "store/store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "store/lock.h"
#include "store/privacy.h"
#include "store/verify.h"

#define SCRUB_SLICE (2 * MILLISECOND)

struct store {
    char *folder, *objects_folder;
    struct index *index;
    _Atomic int64_t budget;

    /* Under the index's transaction: */
    int lock_fd;
    unsigned generation;
    struct map *listed; /* `objects` as the index has them. */
    struct map *doomed; /* The names of the files to remove after the commit. */

    pthread_mutex_t lock;
    struct map *objects; /* Of object_row, by file name. */
    struct map *checked; /* Of the stamp that a file had when its checksum was right. */
    struct map *uses;    /* Of counts, by id. */
    struct map *unused;  /* The ids that may have objects and no use. */
    int64_t object_bytes;
    bool has_lost_some;
    int64_t room_wanted; /* By the largest object that could not be put. */
    struct store_health health;
};

struct file_name {
    char text[DIGEST_HEX_LENGTH + 24];
};

static struct file_name file_name_of(struct object_name name)
{
    struct file_name file;
    snprintf(file.text, sizeof file.text, "%s%s", digest_hex(name.id).text, name.extension);
    return file;
}

static struct digest_hex id_in(const char *file_name)
{
    struct digest_hex id = { 0 };
    memcpy(id.text, file_name, strnlen(file_name, DIGEST_HEX_LENGTH));
    return id;
}

static char *path_of(const struct store *store, const char *file_name)
{
    return xformat("%s/%s", store->objects_folder, file_name);
}

struct store *store_open(const char *folder, struct error *err)
{
    int lock_fd = claim_take(folder, err);
    if (lock_fd < 0)
        return NULL;
    struct store *store = xcalloc(1, sizeof *store);
    pthread_mutex_init(&store->lock, NULL);
    store->lock_fd = lock_fd;
    store->folder = xstrdup(folder);
    store->objects_folder = xformat("%s/" STORE_OBJECTS, folder);
    char *index_path = xformat("%s/" STORE_INDEX, folder);
    store->index = index_open(index_path);
    free(index_path);

    store->objects = index_read_objects(store->index);
    store->listed = retain(store->objects);
    MAP_EACH (entry, store->objects)
        store->object_bytes += ((struct object_row *)entry->value)->size;
    store->health.bytes = store->object_bytes;
    return store;
}

void store_close(struct store *store)
{
    if (!store)
        return;
    index_close(store->index);
    close(store->lock_fd);
    release(store->objects);
    release(store->checked);
    release(store->listed);
    release(store->uses);
    release(store->unused);
    pthread_mutex_destroy(&store->lock);
    free(store->objects_folder);
    free(store->folder);
    free(store);
}

struct index *store_index(const struct store *store)
{
    return store->index;
}

/* Called with the lock. */
static void forget(struct store *store, const char *file_name)
{
    const struct object_row *row = map_get(store->objects, file_name);
    store->object_bytes -= row ? row->size : 0;
    map_remove(&store->checked, file_name);
    map_remove(&store->objects, file_name);
}

/* Called with the lock, so that a file that is put again meanwhile stays. */
static void remove_unless_known(struct store *store, const char *file_name)
{
    char *path = path_of(store, file_name);
    if (!map_find(store->objects, file_name))
        unlink(path);
    free(path);
}

int64_t store_size(struct store *store, struct object_name name)
{
    pthread_mutex_lock(&store->lock);
    const struct object_row *row = map_get(store->objects, file_name_of(name).text);
    int64_t size = row ? row->size : -1;
    pthread_mutex_unlock(&store->lock);
    return size;
}

void store_set_budget(struct store *store, int64_t bytes)
{
    store->budget = bytes;
}

int64_t store_budget(struct store *store)
{
    return store->budget;
}

int64_t store_object_bytes(struct store *store)
{
    pthread_mutex_lock(&store->lock);
    int64_t bytes = store->object_bytes;
    pthread_mutex_unlock(&store->lock);
    return bytes;
}

bool store_has(struct store *store, struct object_name name)
{
    return store_size(store, name) >= 0;
}

/* Called with the lock. */
static void note_checked(struct store *store, const char *file_name, const struct stat *status)
{
    struct stamp stamp = stamp_of(status);
    map_give(&store->checked, file_name, shared_copy(&stamp, sizeof stamp));
}

/* They may have been deleted, and file_write would make them for anyone to read. */
static bool make_folders(const struct store *store, struct error *err)
{
    if (access(store->objects_folder, F_OK) == 0)
        return true;
    if (!privacy_ensure(store->folder, err))
        return false;
    mkdir(store->objects_folder, S_IRWXU);
    return true;
}

static bool put(struct store *store, struct object_name name, struct bytes bytes, int fd,
                struct object_row row)
{
    struct file_name file = file_name_of(name);
    char *path = path_of(store, file.text);
    struct error err;
    struct stat status;
    bool ok = make_folders(store, &err) &&
              (fd < 0 ? file_write(path, bytes, &err) : file_write_stream(path, fd, &err));
    bool is_checked = ok && fd < 0 && stat(path, &status) == 0;
    free(path);

    pthread_mutex_lock(&store->lock);
    if (ok) {
        forget(store, file.text);
        map_give(&store->objects, file.text, shared_copy(&row, sizeof row));
        store->object_bytes += row.size;
        if (is_checked)
            note_checked(store, file.text, &status);
        if (!map_find(store->uses, id_in(file.text).text))
            map_set(&store->unused, id_in(file.text).text, NULL);
    } else {
        error_set(&store->health.trouble, 0, "the store %s", err.message);
        store->room_wanted = MAX(store->room_wanted, row.size);
        store->has_lost_some = true;
    }
    pthread_mutex_unlock(&store->lock);
    return ok;
}

bool store_put(struct store *store, struct object_name name, struct bytes bytes)
{
    struct object_row row = { (int64_t)bytes.size, digest_of(bytes.data, bytes.size) };
    return put(store, name, bytes, -1, row);
}

bool store_put_stream(struct store *store, struct object_name name, int fd, int64_t size)
{
    return put(store, name, (struct bytes){ 0 }, fd, (struct object_row){ size, name.id });
}

static int open_object(struct store *store, const char *file_name, bool may_check, int64_t *size)
{
    pthread_mutex_lock(&store->lock);
    const struct object_row *row = retain(map_get(store->objects, file_name));
    const struct stamp *checked = retain(map_get(store->checked, file_name));
    pthread_mutex_unlock(&store->lock);

    struct stat status;
    int fd =
        row && (checked || may_check) ? object_open(store->objects_folder, file_name, &status) : -1;
    bool is_gone = row && may_check && fd < 0 && errno == ENOENT;
    bool is_known = fd >= 0 && checked && stamp_equal(*checked, stamp_of(&status));
    bool is_whole = is_known || (fd >= 0 && may_check && object_matches(fd, &status, row));
    bool is_damaged = fd >= 0 && may_check && !is_whole;
    if (is_damaged)
        log_warning("the stored object %s is damaged, and will be made again", file_name);

    pthread_mutex_lock(&store->lock);
    bool is_current = row == map_get(store->objects, file_name);
    if (is_current && is_whole && !is_known)
        note_checked(store, file_name, &status);
    if (is_current && (is_gone || is_damaged)) {
        forget(store, file_name);
        remove_unless_known(store, file_name);
        store->has_lost_some = true;
        store->health.damaged++;
    }
    pthread_mutex_unlock(&store->lock);

    if (is_whole)
        *size = row->size;
    else if (fd >= 0)
        close(fd);
    release(checked);
    release(row);
    return is_whole ? fd : -1;
}

int store_get(struct store *store, struct object_name name, int64_t *size)
{
    return open_object(store, file_name_of(name).text, true, size);
}

int store_peek(struct store *store, struct object_name name, int64_t *size)
{
    return open_object(store, file_name_of(name).text, false, size);
}

void store_use(struct store *store, struct digest id)
{
    pthread_mutex_lock(&store->lock);
    map_tally(&store->uses, digest_hex(id).text, +1);
    pthread_mutex_unlock(&store->lock);
}

void store_unuse(struct store *store, struct digest id)
{
    pthread_mutex_lock(&store->lock);
    bool was_last = map_tally(&store->uses, digest_hex(id).text, -1) == 0;
    pthread_mutex_unlock(&store->lock);
    if (was_last)
        store_review(store, id);
}

void store_review(struct store *store, struct digest id)
{
    struct digest_hex hex = digest_hex(id);
    pthread_mutex_lock(&store->lock);
    if (map_next(store->objects, hex.text, NULL))
        map_set(&store->unused, hex.text, NULL);
    pthread_mutex_unlock(&store->lock);
}

static struct map *current_objects(struct store *store)
{
    pthread_mutex_lock(&store->lock);
    struct map *objects = retain(store->objects);
    pthread_mutex_unlock(&store->lock);
    return objects;
}

static bool is_in_use(struct store *store, const char *id)
{
    pthread_mutex_lock(&store->lock);
    bool is_used = map_find(store->uses, id);
    pthread_mutex_unlock(&store->lock);
    return is_used;
}

static void doom_unless_wanted(struct store *store, const char *id)
{
    if (is_in_use(store, id) || index_has_page(store->index, id))
        return;
    pthread_mutex_lock(&store->lock);
    struct map *objects = map_find(store->uses, id) ? NULL : retain(store->objects);
    MAP_EACH_WITH_PREFIX (entry, objects, id) {
        map_set(&store->doomed, entry->key, NULL);
        forget(store, entry->key);
    }
    pthread_mutex_unlock(&store->lock);
    release(objects);
}

void store_collect(struct store *store)
{
    struct map *objects = current_objects(store);
    MAP_EACH (entry, objects)
        doom_unless_wanted(store, id_in(entry->key).text);
    release(objects);
}

bool store_begin(struct store *store, struct store_start *start)
{
    pthread_mutex_lock(&store->lock);
    struct error err;
    bool is_ours = claim_keep(store->folder, &store->lock_fd, &err);
    if (is_ours) {
        start->has_lost_some = store->has_lost_some;
        store->has_lost_some = false;
    } else {
        store->health.trouble = err;
    }
    pthread_mutex_unlock(&store->lock);
    if (!is_ours)
        return false;

    bool was_damaged = index_is_damaged(store->index);
    unsigned generation = index_begin(store->index);
    start->is_afresh = generation != store->generation;
    store->generation = generation;
    if (start->is_afresh && (was_damaged || store->listed)) {
        map_clear(&store->listed);
        pthread_mutex_lock(&store->lock);
        store->health.damaged++;
        pthread_mutex_unlock(&store->lock);
    }
    return true;
}

int64_t store_weigh(struct store *store)
{
    return index_bytes(store->index) + store_object_bytes(store);
}

static void list_change(void *index, const char *name, void *old_row, void *new_row)
{
    (void)old_row;
    index_put_object(index, name, new_row);
}

/* Called with the lock. */
static bool has_room_again(const struct store *store)
{
    struct statvfs disk;
    return !store->has_lost_some && fstatvfs(store->lock_fd, &disk) == 0 &&
           (!disk.f_blocks || disk.f_bavail * disk.f_frsize >= (uint64_t)store->room_wanted);
}

bool store_commit(struct store *store)
{
    pthread_mutex_lock(&store->lock);
    struct map *unused = store->unused;
    store->unused = NULL;
    pthread_mutex_unlock(&store->lock);
    MAP_EACH (entry, unused)
        doom_unless_wanted(store, entry->key);
    release(unused);

    struct map *objects = current_objects(store);
    map_diff(store->listed, objects, list_change, store->index);
    int64_t bytes = store_weigh(store);
    struct error err;
    bool ok = index_commit(store->index, &err);
    if (ok)
        map_assign(&store->listed, objects);
    release(objects);

    /* Even after a failure, since a full disk may be its cause. */
    MAP_EACH (entry, store->doomed) {
        pthread_mutex_lock(&store->lock);
        remove_unless_known(store, entry->key);
        pthread_mutex_unlock(&store->lock);
    }
    map_clear(&store->doomed);

    pthread_mutex_lock(&store->lock);
    store->health.bytes = bytes;
    if (!ok && !index_is_damaged(store->index)) {
        store->health.trouble = err;
    } else if (ok && store->health.trouble.message[0] && has_room_again(store)) {
        store->health.trouble.message[0] = '\0';
        store->room_wanted = 0;
    }
    pthread_mutex_unlock(&store->lock);
    return ok;
}

/* An object that is being put is in use, or will not be missed. */
static void remove_strays(struct store *store)
{
    DIR *folder = opendir(store->objects_folder);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct digest id;
        pthread_mutex_lock(&store->lock);
        if (file_is_abandoned(entry->d_name) ||
            (digest_parse(entry->d_name, &id) && !map_find(store->uses, digest_hex(id).text)))
            remove_unless_known(store, entry->d_name);
        pthread_mutex_unlock(&store->lock);
    }
    closedir(folder);
}

bool store_scrub(struct store *store, char **cursor)
{
    if (!*cursor) {
        index_check(store->index);
        remove_strays(store);
        *cursor = xstrdup("");
        return true;
    }
    struct map *objects = current_objects(store);
    const struct map *entry = map_next(objects, "", *cursor);
    const char *last = NULL;
    for (int64_t end = clock_steady() + SCRUB_SLICE; entry && (!last || clock_steady() < end);
         entry = map_next(objects, "", last)) {
        int64_t size;
        int fd = open_object(store, last = entry->key, true, &size);
        if (fd >= 0)
            close(fd);
    }
    free(*cursor);
    *cursor = entry ? xstrdup(last) : NULL;
    release(objects);
    return *cursor != NULL;
}

struct store_health store_health(struct store *store)
{
    pthread_mutex_lock(&store->lock);
    struct store_health health = store->health;
    health.objects = map_count(store->objects);
    health.needs_commit =
        store->has_lost_some || health.trouble.message[0] || index_is_damaged(store->index);
    pthread_mutex_unlock(&store->lock);
    return health;
}
