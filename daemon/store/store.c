#include "store/store.h"

#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "os/lock.h"
#include "store/claim.h"
#include "store/privacy.h"
#include "store/verify.h"

#define SCRUB_SLICE (2 * MILLISECOND)

struct store {
    char *folder, *objects_folder;
    struct index *index;
    _Atomic int64_t budget;

    /* Under the index's transaction: */
    unsigned generation;
    struct map *listed; /* `objects` as the index has them. */
    struct map *doomed; /* The names of the files to remove after the commit. */

    /* Held while an object's file is removed. */
    struct lock files_lock;
    int claim_fd;
    struct map *arriving; /* Counts of the puts under way, by file name. */

    /* The HTTP thread takes this one. */
    struct lock lock;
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
    int claim_fd = claim_take(folder, err);
    if (claim_fd < 0)
        return NULL;
    struct store *store = xcalloc(1, sizeof *store);
    lock_init(&store->files_lock, RANK_STORE_FILES);
    lock_init(&store->lock, RANK_STORE);
    store->claim_fd = claim_fd;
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
    fs_close(store->claim_fd);
    release(store->objects);
    release(store->checked);
    release(store->listed);
    release(store->uses);
    release(store->unused);
    release(store->arriving);
    lock_destroy(&store->files_lock);
    lock_destroy(&store->lock);
    free(store->objects_folder);
    free(store->folder);
    free(store);
}

struct index *store_index(const struct store *store)
{
    return store->index;
}

static void forget(struct store *store, const char *file_name)
{
    assert(lock_is_held(&store->lock));
    const struct object_row *row = map_get(store->objects, file_name);
    store->object_bytes -= row ? row->size : 0;
    map_remove(&store->checked, file_name);
    map_remove(&store->objects, file_name);
}

static int64_t size_of(struct store *store, const char *file_name)
{
    lock_take(&store->lock);
    const struct object_row *row = map_get(store->objects, file_name);
    int64_t size = row ? row->size : -1;
    lock_drop(&store->lock);
    return size;
}

/* A put counts from before its rename until the object is known, so that no removal falls between
 * the two. */
static void count_arrival(struct store *store, const char *file_name, int change)
{
    lock_take(&store->files_lock);
    map_tally(&store->arriving, file_name, change);
    lock_drop(&store->files_lock);
}

static void remove_unless_known(struct store *store, const char *file_name)
{
    char *path = path_of(store, file_name);
    lock_take(&store->files_lock);
    if (!map_find(store->arriving, file_name) && size_of(store, file_name) < 0 &&
        !fs_remove(FS_CWD, path) && errno == EBUSY)
        log_warning("the stored object %s stays for now, since another program has it open",
                    file_name);
    lock_drop(&store->files_lock);
    free(path);
}

int64_t store_size(struct store *store, struct object_name name)
{
    return size_of(store, file_name_of(name).text);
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
    lock_take(&store->lock);
    int64_t bytes = store->object_bytes;
    lock_drop(&store->lock);
    return bytes;
}

bool store_has(struct store *store, struct object_name name)
{
    return store_size(store, name) >= 0;
}

static void note_checked(struct store *store, const char *file_name, struct stamp stamp)
{
    assert(lock_is_held(&store->lock));
    map_give(&store->checked, file_name, shared_copy(&stamp, sizeof stamp));
}

/* They may have been deleted, and file_write would make them for anyone to read. */
static bool make_folders(const struct store *store, struct error *err)
{
    if (fs_exists(FS_CWD, store->objects_folder))
        return true;
    if (!privacy_ensure(store->folder, err))
        return false;
    fs_make_folder(FS_CWD, store->objects_folder, FS_PRIVATE_FOLDER);
    return true;
}

static bool put(struct store *store, struct object_name name, struct bytes bytes, int fd,
                struct object_row row)
{
    struct file_name file = file_name_of(name);
    char *path = path_of(store, file.text);
    struct error err;
    struct fs_info info;
    count_arrival(store, file.text, +1);
    bool ok = make_folders(store, &err) &&
              (fd < 0 ? file_write(path, bytes, &err) : file_write_stream(path, fd, &err));
    if (!ok && err.code == EBUSY && !(ok = file_has_digest(path, row.checksum)))
        error_set(&err, 0, "cannot replace %s, which another program has open", file.text);
    bool is_checked = ok && fd < 0 && fs_info_at(FS_CWD, path, FS_FOLLOW, &info);
    free(path);

    lock_take(&store->lock);
    if (ok) {
        forget(store, file.text);
        map_give(&store->objects, file.text, shared_copy(&row, sizeof row));
        store->object_bytes += row.size;
        if (is_checked)
            note_checked(store, file.text, info.stamp);
        if (!map_find(store->uses, id_in(file.text).text))
            map_set(&store->unused, id_in(file.text).text, NULL);
    } else {
        error_set(&store->health.trouble, 0, "the store %s", err.message);
        store->room_wanted = MAX(store->room_wanted, row.size);
        store->has_lost_some = true;
    }
    lock_drop(&store->lock);
    count_arrival(store, file.text, -1);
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
    lock_take(&store->lock);
    const struct object_row *row = retain(map_get(store->objects, file_name));
    const struct stamp *checked = retain(map_get(store->checked, file_name));
    lock_drop(&store->lock);

    struct fs_info info;
    int fd =
        row && (checked || may_check) ? object_open(store->objects_folder, file_name, &info) : -1;
    bool is_gone = row && may_check && fd < 0 && errno == ENOENT;
    bool is_known = fd >= 0 && checked && stamp_equal(*checked, info.stamp);
    bool is_whole = is_known || (fd >= 0 && may_check && object_matches(fd, &info, row));
    bool is_damaged = fd >= 0 && may_check && !is_whole;
    if (is_damaged)
        log_warning("the stored object %s is damaged, and will be made again", file_name);

    lock_take(&store->lock);
    bool is_current = row == map_get(store->objects, file_name);
    if (is_current && is_whole && !is_known)
        note_checked(store, file_name, info.stamp);
    bool is_lost = is_current && (is_gone || is_damaged);
    if (is_lost) {
        forget(store, file_name);
        store->has_lost_some = true;
        store->health.damaged++;
    }
    lock_drop(&store->lock);
    if (is_lost)
        remove_unless_known(store, file_name);

    if (is_whole)
        *size = row->size;
    else
        fs_close(fd);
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
    lock_take(&store->lock);
    map_tally(&store->uses, digest_hex(id).text, +1);
    lock_drop(&store->lock);
}

void store_unuse(struct store *store, struct digest id)
{
    lock_take(&store->lock);
    bool was_last = map_tally(&store->uses, digest_hex(id).text, -1) == 0;
    lock_drop(&store->lock);
    if (was_last)
        store_review(store, id);
}

void store_review(struct store *store, struct digest id)
{
    struct digest_hex hex = digest_hex(id);
    lock_take(&store->lock);
    if (map_next(store->objects, hex.text, NULL))
        map_set(&store->unused, hex.text, NULL);
    lock_drop(&store->lock);
}

static struct map *current_objects(struct store *store)
{
    lock_take(&store->lock);
    struct map *objects = retain(store->objects);
    lock_drop(&store->lock);
    return objects;
}

void store_review_all(struct store *store, const char *extension)
{
    struct map *objects = current_objects(store);
    MAP_EACH (entry, objects) {
        struct digest id;
        if (digest_parse(entry->key, &id) && strcmp(entry->key + DIGEST_HEX_LENGTH, extension) == 0)
            store_review(store, id);
    }
    release(objects);
}

static bool is_in_use(struct store *store, const char *id)
{
    lock_take(&store->lock);
    bool is_used = map_find(store->uses, id);
    lock_drop(&store->lock);
    return is_used;
}

static void doom_unless_wanted(struct store *store, const char *id)
{
    if (is_in_use(store, id) || index_has_page(store->index, id))
        return;
    lock_take(&store->lock);
    struct map *objects = map_find(store->uses, id) ? NULL : retain(store->objects);
    MAP_EACH_WITH_PREFIX (entry, objects, id) {
        map_set(&store->doomed, entry->key, NULL);
        forget(store, entry->key);
    }
    lock_drop(&store->lock);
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
    struct error err;
    lock_take(&store->files_lock);
    bool is_ours = claim_keep(store->folder, &store->claim_fd, &err);
    lock_drop(&store->files_lock);

    lock_take(&store->lock);
    if (is_ours) {
        start->has_lost_some = store->has_lost_some;
        store->has_lost_some = false;
    } else {
        store->health.trouble = err;
    }
    lock_drop(&store->lock);
    if (!is_ours)
        return false;

    bool was_damaged = index_is_damaged(store->index);
    unsigned generation = index_begin(store->index);
    start->is_afresh = generation != store->generation;
    store->generation = generation;
    if (start->is_afresh && (was_damaged || store->listed)) {
        map_clear(&store->listed);
        lock_take(&store->lock);
        store->health.damaged++;
        lock_drop(&store->lock);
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

static int64_t free_bytes(struct store *store)
{
    lock_take(&store->files_lock);
    int64_t bytes = fs_free_bytes(store->claim_fd);
    lock_drop(&store->files_lock);
    return bytes;
}

bool store_commit(struct store *store)
{
    lock_take(&store->lock);
    struct map *unused = store->unused;
    store->unused = NULL;
    lock_drop(&store->lock);
    MAP_EACH (entry, unused)
        doom_unless_wanted(store, entry->key);
    release(unused);

    struct map *objects = current_objects(store);
    map_diff(store->listed, objects, list_change, store->index);
    int64_t bytes = store_weigh(store);
    struct map *doomed = store->doomed;
    store->doomed = NULL;
    struct error err;
    bool ok = index_commit(store->index, &err);
    if (ok)
        map_assign(&store->listed, objects);
    release(objects);

    /* Even after a failure, since a full disk may be its cause. */
    MAP_EACH (entry, doomed)
        remove_unless_known(store, entry->key);
    release(doomed);

    int64_t room = ok && store_health(store).trouble.message[0] ? free_bytes(store) : -1;
    lock_take(&store->lock);
    store->health.bytes = bytes;
    if (!ok && !index_is_damaged(store->index)) {
        store->health.trouble = err;
    } else if (!store->has_lost_some && room >= store->room_wanted) {
        store->health.trouble.message[0] = '\0';
        store->room_wanted = 0;
    }
    lock_drop(&store->lock);
    return ok;
}

static void remove_strays(struct store *store)
{
    struct fs_entries *entries = fs_entries_open(store->objects_folder, FS_FOLLOW);
    for (const char *name; entries && (name = fs_entries_next(entries));) {
        struct digest id;
        if (file_is_abandoned(name) ||
            (digest_parse(name, &id) && !is_in_use(store, digest_hex(id).text)))
            remove_unless_known(store, name);
    }
    fs_entries_close(entries);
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
        fs_close(fd);
    }
    free(*cursor);
    *cursor = entry ? xstrdup(last) : NULL;
    release(objects);
    return *cursor != NULL;
}

struct store_health store_health(struct store *store)
{
    lock_take(&store->lock);
    struct store_health health = store->health;
    health.objects = map_count(store->objects);
    health.needs_commit =
        store->has_lost_some || health.trouble.message[0] || index_is_damaged(store->index);
    lock_drop(&store->lock);
    return health;
}
