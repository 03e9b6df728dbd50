#include "export/folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "base/path.h"
#include "build/describe.h"
#include "project/names.h"

struct folder {
    char *path;
    struct workshop *shop;
    struct map *owned;      /* The paths in its list. */
    struct map *remembered; /* Of output_row: how the last build left each file. */

    pthread_mutex_t lock;
    pthread_cond_t is_quiet;
    struct map *wanted; /* Of output_row, or NULL until the file is there. */
    struct map *texts;
    size_t running;
    atomic_size_t written;
    atomic_bool has_failed;
};

struct writing {
    struct job job;
    struct folder *folder;
    char *path;
    struct page *page; /* Either is held. */
    struct loose_file *file;
};

static void write_list(struct folder *folder, const struct map *paths, struct digest fingerprint);

static char *full_path(const struct folder *folder, const char *path)
{
    return xformat("%s/%s", folder->path, path);
}

static bool stamp_at(const struct folder *folder, const char *path, struct stamp *stamp)
{
    char *full = full_path(folder, path);
    struct stat status;
    bool exists = lstat(full, &status) == 0;
    if (exists)
        *stamp = stamp_of(&status);
    free(full);
    return exists;
}

static void read_list(struct folder *folder)
{
    char *path = full_path(folder, OUTPUT_LIST_NAME);
    json_t *list = json_load_file(path, 0, NULL);
    size_t index;
    json_t *item;
    json_array_foreach (list, index, item) {
        /* The list says what may be deleted, so it must not reach out of the folder. */
        char *inside = json_is_string(item) ? path_beside("", json_string_value(item)) : NULL;
        if (inside && *inside)
            map_set(&folder->owned, inside, NULL);
        free(inside);
    }
    map_set(&folder->owned, OUTPUT_LIST_NAME, NULL);
    json_decref(list);
    free(path);
}

struct folder *folder_open(const char *path, struct workshop *shop, struct error *err)
{
    if (!folder_create(path, err))
        return NULL;
    struct folder *folder = xcalloc(1, sizeof *folder);
    folder->path = xstrdup(path);
    folder->shop = shop;
    folder->remembered = index_read_outputs(store_index(shop->store), path);
    pthread_mutex_init(&folder->lock, NULL);
    pthread_cond_init(&folder->is_quiet, NULL);
    read_list(folder);
    /* First of all, so that a daemon that watches this folder never takes a page for art. */
    struct stamp stamp;
    if (!stamp_at(folder, OUTPUT_LIST_NAME, &stamp))
        write_list(folder, NULL, (struct digest){ 0 });
    return folder;
}

void folder_close(struct folder *folder)
{
    release(folder->owned);
    release(folder->remembered);
    release(folder->wanted);
    release(folder->texts);
    pthread_cond_destroy(&folder->is_quiet);
    pthread_mutex_destroy(&folder->lock);
    free(folder->path);
    free(folder);
}

size_t folder_written_count(const struct folder *folder)
{
    return folder->written;
}

static bool is_as_left(const struct folder *folder, const char *path, const struct digest *id)
{
    const struct output_row *row = map_get(folder->remembered, path);
    struct stamp stamp;
    return row && (!id || digest_equal(row->id, *id)) && stamp_at(folder, path, &stamp) &&
           stamp_equal(stamp, row->stamp);
}

bool folder_is_current(const struct folder *folder, struct digest fingerprint)
{
    bool is_current = is_as_left(folder, OUTPUT_LIST_NAME, &fingerprint);
    MAP_EACH (entry, folder->owned)
        is_current = is_current && is_as_left(folder, entry->key, NULL);
    return is_current;
}

static void note_result(struct folder *folder, const char *path, struct digest id, bool ok,
                        const struct error *err)
{
    struct output_row row = { .id = id };
    if (!ok || !stamp_at(folder, path, &row.stamp)) {
        log_error("%s/%s: %s", folder->path, path, ok ? "has vanished" : err->message);
        folder->has_failed = true;
        return;
    }
    pthread_mutex_lock(&folder->lock);
    map_give(&folder->wanted, path, shared_copy(&row, sizeof row));
    pthread_mutex_unlock(&folder->lock);
}

/* From `bytes`, or from `source_fd` if that is not -1. `checksum` is of whichever it is. */
static bool write_if_different(struct folder *folder, const char *path, struct bytes bytes,
                               int source_fd, const struct digest *checksum, struct error *err)
{
    char *full = full_path(folder, path);
    struct stamp stamp;
    bool exists = stamp_at(folder, path, &stamp);
    int fd = exists ? file_open(full, &stamp, err) : -1;
    bool ok = fd >= 0 && file_matches(fd, checksum ? *checksum : digest_of(bytes.data, bytes.size));
    if (fd >= 0)
        close(fd);

    if (!ok && exists && !map_find(folder->owned, path)) {
        error_set(err, 0,
                  "is in the way, and atlasd did not write it; move it, or pass another --out");
    } else if (!ok) {
        ok = source_fd < 0 ? file_write(full, bytes, err) : file_write_stream(full, source_fd, err);
        folder->written += strcmp(path, OUTPUT_LIST_NAME) != 0;
    }
    free(full);
    return ok;
}

static bool make_and_write(const struct writing *writing, struct error *err)
{
    struct buffer bytes = { 0 };
    bool ok = writing->page
                  ? page_encode(writing->folder->shop, writing->page, PAGE_FILE, &bytes, err)
                  : loose_file_read(writing->file, &bytes, err);
    ok = ok &&
         write_if_different(writing->folder, writing->path, buffer_bytes(&bytes), -1, NULL, err);
    buffer_free(&bytes);
    return ok;
}

static bool copy_file(const struct writing *writing, struct art_file *source, struct error *err)
{
    int fd = art_file_open(source, err);
    if (fd < 0)
        return error_set(err, 0, "%s %s", source->path, err->message);
    bool ok = write_if_different(writing->folder, writing->path, (struct bytes){ 0 }, fd,
                                 &source->row.content, err);
    close(fd);
    return ok;
}

static void run_writing(struct job *job)
{
    struct writing *writing = (struct writing *)job;
    struct folder *folder = writing->folder;
    struct error err;
    struct art_file *original = writing->file ? loose_file_original(writing->file) : NULL;
    bool ok = original ? copy_file(writing, original, &err) : make_and_write(writing, &err);
    note_result(folder, writing->path, writing->page ? writing->page->id : writing->file->id, ok,
                &err);
    if (writing->page)
        page_drop(writing->page);
    else
        rendition_drop(writing->file->asset->rendition);
    release(writing->page);
    release(writing->file);
    free(writing->path);
    free(writing);

    pthread_mutex_lock(&folder->lock);
    if (--folder->running == 0)
        pthread_cond_broadcast(&folder->is_quiet);
    pthread_mutex_unlock(&folder->lock);
}

static void put(struct folder *folder, const char *path, struct digest id, struct page *page,
                struct loose_file *file)
{
    pthread_mutex_lock(&folder->lock);
    bool is_new = !map_find(folder->wanted, path);
    bool must_write = is_new && !is_as_left(folder, path, &id);
    if (is_new)
        map_set(&folder->wanted, path, must_write ? NULL : map_get(folder->remembered, path));
    folder->running += must_write;
    pthread_mutex_unlock(&folder->lock);
    if (!must_write)
        return;

    struct writing *writing = xcalloc(1, sizeof *writing);
    *writing = (struct writing){
        { .finish = run_writing }, folder, xstrdup(path), retain(page), retain(file)
    };
    if (page)
        page_hold(page);
    else
        rendition_hold(file->asset->rendition);
    /* Ahead of further decoding, so that pixels leave memory as fast as they come. */
    pool_cut_in(folder->shop->bulk, &writing->job);
}

void folder_put_page(struct folder *folder, const char *path, struct page *page)
{
    put(folder, path, page->id, page, NULL);
}

void folder_put_file(struct folder *folder, const char *path, struct loose_file *file)
{
    put(folder, path, file->id, NULL, file);
}

void folder_put_text(struct folder *folder, const char *path, const char *text)
{
    pthread_mutex_lock(&folder->lock);
    map_give(&folder->texts, path, shared_text(text));
    pthread_mutex_unlock(&folder->lock);
}

static void write_text(struct folder *folder, const char *path, const char *text, struct digest id)
{
    struct error err;
    struct bytes bytes = { (const uint8_t *)text, strlen(text) };
    note_result(folder, path, id, write_if_different(folder, path, bytes, -1, NULL, &err), &err);
}

static void write_list(struct folder *folder, const struct map *paths, struct digest fingerprint)
{
    json_t *list = json_array();
    MAP_EACH (entry, paths)
        if (strcmp(entry->key, OUTPUT_LIST_NAME) != 0)
            json_array_append_new(list, json_string(entry->key));
    char *text = json_text(list);
    write_text(folder, OUTPUT_LIST_NAME, text, fingerprint);
    free(text);
}

/* Lists new files before any is replaced or removed, so a build that is cut off disowns nothing. */
static void claim_new_files(struct folder *folder)
{
    size_t count = map_count(folder->owned);
    struct stamp stamp;
    MAP_EACH (entry, folder->wanted)
        if (entry->value)
            map_set(&folder->owned, entry->key, NULL);
    MAP_EACH (entry, folder->texts)
        if (!stamp_at(folder, entry->key, &stamp))
            map_set(&folder->owned, entry->key, NULL);
    if (map_count(folder->owned) > count)
        write_list(folder, folder->owned, (struct digest){ 0 });
}

static void remove_with_empty_parents(struct folder *folder, const char *path)
{
    char *full = full_path(folder, path);
    char *real = path_absolute(full);
    /* Through a link, it would be someone else's file. */
    if (strcmp(real, full) == 0 && unlink(full) < 0 && errno != ENOENT) {
        log_error("cannot remove %s: %s", full, strerror(errno));
        folder->has_failed = true;
    }
    for (char *slash; (slash = strrchr(full + strlen(folder->path) + 1, '/'));) {
        *slash = 0;
        if (rmdir(full) < 0)
            break;
    }
    free(real);
    free(full);
}

static void remember(struct folder *folder)
{
    struct index *index = store_index(folder->shop->store);
    struct error err;
    index_begin(index);
    index_put_outputs(index, folder->path, folder->wanted);
    if (!index_commit(index, &err))
        log_warning("cannot update the store's index: %s", err.message);
}

bool folder_commit(struct folder *folder, const struct digest *fingerprint)
{
    pthread_mutex_lock(&folder->lock);
    while (folder->running)
        pthread_cond_wait(&folder->is_quiet, &folder->lock);
    pthread_mutex_unlock(&folder->lock);

    claim_new_files(folder);
    /* After a failure the last build stays, whole. */
    MAP_EACH (entry, folder->texts)
        if (!folder->has_failed)
            write_text(folder, entry->key, entry->value, (struct digest){ 0 });
    if (folder->has_failed)
        return false;

    MAP_EACH (entry, folder->owned)
        if (!map_find(folder->wanted, entry->key) && strcmp(entry->key, OUTPUT_LIST_NAME) != 0)
            remove_with_empty_parents(folder, entry->key);
    struct map *paths = retain(folder->wanted);
    if (!folder->has_failed)
        write_list(folder, paths, fingerprint ? *fingerprint : (struct digest){ 0 });
    release(paths);
    if (!folder->has_failed)
        remember(folder);
    return !folder->has_failed;
}
