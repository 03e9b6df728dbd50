#include "store/store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/log.h"

struct store {
    char *objects_folder;
    int lock_fd;
    struct index *index;

    pthread_mutex_t lock;
    struct map *objects; /* Of object_row, by file name. */
    struct map *checked; /* The file names whose checksum is known to be right. */
    struct map *listed;  /* `objects` as the index has them. */
    struct map *uses;    /* Of size_t, by id. */
    struct map *unused;  /* The ids whose count has fallen to 0. */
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

static char *path_of(const struct store *store, const char *file_name)
{
    return xformat("%s/%s", store->objects_folder, file_name);
}

static bool take_lock(struct store *store, const char *folder, struct error *err)
{
    char *path = xformat("%s/lock", folder);
    store->lock_fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    free(path);
    if (store->lock_fd < 0)
        return error_set(err, errno, "cannot use the store %s", folder);

    if (flock(store->lock_fd, LOCK_EX | LOCK_NB) < 0) {
        char holder[16] = "";
        bool is_named = read(store->lock_fd, holder, sizeof holder - 1) > 0;
        return error_set(err, 0, "the store %s is in use by process %d; stop it, or pass --store",
                         folder, is_named ? atoi(holder) : 0);
    }
    dprintf(store->lock_fd, "%-10d\n", getpid());
    return true;
}

struct store *store_open(const char *folder, struct error *err)
{
    struct store *store = xcalloc(1, sizeof *store);
    pthread_mutex_init(&store->lock, NULL);
    store->lock_fd = -1;
    store->objects_folder = xformat("%s/objects", folder);
    char *index_path = xformat("%s/index.db", folder);
    if (folder_create(store->objects_folder, err) && take_lock(store, folder, err))
        store->index = index_open(index_path, err);
    free(index_path);
    if (!store->index) {
        store_close(store);
        return NULL;
    }
    store->objects = index_read_objects(store->index);
    store->listed = retain(store->objects);
    return store;
}

void store_close(struct store *store)
{
    if (!store)
        return;
    index_close(store->index);
    if (store->lock_fd >= 0)
        close(store->lock_fd);
    release(store->objects);
    release(store->checked);
    release(store->listed);
    release(store->uses);
    release(store->unused);
    pthread_mutex_destroy(&store->lock);
    free(store->objects_folder);
    free(store);
}

struct index *store_index(const struct store *store)
{
    return store->index;
}

static bool look_up(struct store *store, const char *file_name, struct object_row *row,
                    bool *is_checked)
{
    pthread_mutex_lock(&store->lock);
    const struct object_row *found = map_get(store->objects, file_name);
    if (found)
        *row = *found;
    *is_checked = map_find(store->checked, file_name) != NULL;
    pthread_mutex_unlock(&store->lock);
    return found != NULL;
}

static void note(struct store *store, const char *file_name, struct object_row row, bool is_checked)
{
    pthread_mutex_lock(&store->lock);
    map_give(&store->objects, file_name, shared_copy(&row, sizeof row));
    if (is_checked)
        map_set(&store->checked, file_name, NULL);
    pthread_mutex_unlock(&store->lock);
}

/* Called with the lock. */
static void drop(struct store *store, const char *file_name)
{
    char *path = path_of(store, file_name);
    unlink(path);
    free(path);
    map_remove(&store->checked, file_name);
    map_remove(&store->objects, file_name);
}

int64_t store_size(struct store *store, struct object_name name)
{
    struct object_row row;
    bool is_checked;
    return look_up(store, file_name_of(name).text, &row, &is_checked) ? row.size : -1;
}

bool store_has(struct store *store, struct object_name name)
{
    return store_size(store, name) >= 0;
}

static bool put(struct store *store, struct object_name name, struct bytes bytes, int fd,
                struct object_row row, struct error *err)
{
    struct file_name file = file_name_of(name);
    char *path = path_of(store, file.text);
    bool ok = fd < 0 ? file_write(path, bytes, err) : file_write_stream(path, fd, err);
    if (ok)
        note(store, file.text, row, fd < 0);
    else
        error_set(err, 0, "%s %s", path, err->message);
    free(path);
    return ok;
}

bool store_put(struct store *store, struct object_name name, struct bytes bytes, struct error *err)
{
    struct object_row row = { (int64_t)bytes.size, digest_of(bytes.data, bytes.size) };
    return put(store, name, bytes, -1, row, err);
}

bool store_put_stream(struct store *store, struct object_name name, int fd, int64_t size,
                      struct error *err)
{
    return put(store, name, (struct bytes){ 0 }, fd, (struct object_row){ size, name.id }, err);
}

static int open_object(struct store *store, struct object_name name, bool may_check, int64_t *size)
{
    struct file_name file = file_name_of(name);
    struct object_row row;
    bool is_checked;
    if (!look_up(store, file.text, &row, &is_checked) || !(is_checked || may_check))
        return -1;

    struct stamp stamp;
    struct error err;
    char *path = path_of(store, file.text);
    int fd = file_open(path, &stamp, &err);
    free(path);
    *size = row.size;
    if (fd >= 0 && stamp.size == row.size && (is_checked || file_matches(fd, row.checksum))) {
        if (!is_checked)
            note(store, file.text, row, true);
        return fd;
    }

    if (fd >= 0) {
        log_warning("the stored object %s is damaged, and will be made again", file.text);
        close(fd);
    }
    if (fd >= 0 || err.code == ENOENT) {
        pthread_mutex_lock(&store->lock);
        drop(store, file.text);
        pthread_mutex_unlock(&store->lock);
    }
    return -1;
}

int store_get(struct store *store, struct object_name name, int64_t *size)
{
    return open_object(store, name, true, size);
}

int store_peek(struct store *store, struct object_name name, int64_t *size)
{
    return open_object(store, name, false, size);
}

void store_use(struct store *store, struct digest id)
{
    pthread_mutex_lock(&store->lock);
    map_tally(&store->uses, digest_hex(id).text, +1);
    pthread_mutex_unlock(&store->lock);
}

void store_unuse(struct store *store, struct digest id)
{
    struct digest_hex hex = digest_hex(id);
    pthread_mutex_lock(&store->lock);
    if (map_tally(&store->uses, hex.text, -1) == 0 && map_next(store->objects, hex.text, NULL))
        map_set(&store->unused, hex.text, NULL);
    pthread_mutex_unlock(&store->lock);
}

static void drop_unless_used(struct store *store, const char *id)
{
    pthread_mutex_lock(&store->lock);
    struct map *objects = map_find(store->uses, id) ? NULL : retain(store->objects);
    MAP_EACH_WITH_PREFIX (entry, objects, id)
        drop(store, entry->key);
    pthread_mutex_unlock(&store->lock);
    release(objects);
}

static void list_change(void *index, const char *name, void *old_row, void *new_row)
{
    (void)old_row;
    index_put_object(index, name, new_row);
}

void store_flush(struct store *store)
{
    pthread_mutex_lock(&store->lock);
    struct map *unused = store->unused;
    store->unused = NULL;
    pthread_mutex_unlock(&store->lock);
    MAP_EACH (entry, unused)
        drop_unless_used(store, entry->key);
    release(unused);

    pthread_mutex_lock(&store->lock);
    struct map *objects = retain(store->objects);
    pthread_mutex_unlock(&store->lock);
    map_diff(store->listed, objects, list_change, store->index);
    release(store->listed);
    store->listed = objects;
}

void store_sweep(struct store *store)
{
    DIR *folder = opendir(store->objects_folder);
    if (!folder)
        return;
    struct map *pages = index_read_page_objects(store->index);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct digest id;
        if (file_is_abandoned(entry->d_name))
            unlinkat(dirfd(folder), entry->d_name, 0);
        if (!digest_parse(entry->d_name, &id) || map_find(pages, digest_hex(id).text))
            continue;
        pthread_mutex_lock(&store->lock);
        if (!map_find(store->uses, digest_hex(id).text))
            drop(store, entry->d_name);
        pthread_mutex_unlock(&store->lock);
    }
    release(pages);
    closedir(folder);
}
