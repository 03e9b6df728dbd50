#include "intake/art_file.h"

#include <stdlib.h>
#include <string.h>

#include "os/fs.h"

enum {
    /* Files wait in memory between being read and being rendered, up to this much in all. */
    SOURCE_BUDGET = 24 << 20,
};

void art_files_init(struct art_files *all, struct store *store, bool are_copied)
{
    *all = (struct art_files){ .store = store, .are_copied = are_copied };
    lock_init(&all->lock, RANK_ART_FILES);
}

void art_files_clear(struct art_files *all)
{
    lock_destroy(&all->lock);
}

static void drop_bytes(struct art_file *file)
{
    if (file->bytes)
        file->all->bytes_in_memory -= file->bytes->size;
    release(file->bytes);
    file->bytes = NULL;
}

static bool is_loose(const struct art_file *file)
{
    return file->row.facts.kind->yield == YIELDS_ITSELF;
}

static bool is_stand_in(const struct art_file *file)
{
    return file->row.facts.kind == &source_unread;
}

static bool uses_store(const struct art_file *file)
{
    return file->all->are_copied && !is_stand_in(file) && !art_file_stays_in_place(file);
}

/* An object outlives the file that it was first made for, if another has the same content. So
 * every place where the content of a loose file lies is known. */
static void count_place(const struct art_file *file, int change)
{
    struct art_files *all = file->all;
    if (!all->are_copied || !is_loose(file) || is_stand_in(file))
        return;
    char *key = xformat("%s%s", digest_hex(file->row.content).text, file->location);
    lock_take(&all->lock);
    map_tally(&all->places, key, change);
    lock_drop(&all->lock);
    free(key);
}

static void art_file_clear(void *block)
{
    struct art_file *file = block;
    drop_bytes(file);
    count_place(file, -1);
    if (uses_store(file))
        store_unuse(file->all->store, file->row.content);
    json_decref(file->row.facts.details);
    lock_destroy(&file->lock);
    free(file->path);
    free(file->location);
    free(file->found_at);
}

struct art_file *art_file_recall(struct art_files *all, const char *path, const char *location,
                                 const struct file_row *row)
{
    struct art_file *file = shared_new(sizeof *file, art_file_clear);
    file->all = all;
    file->path = xstrdup(path);
    file->location = xstrdup(location);
    file->row = *row;
    json_incref(row->facts.details);
    lock_init(&file->lock, RANK_LEAF);
    if (uses_store(file))
        store_use(all->store, row->content);
    count_place(file, +1);
    return file;
}

struct art_file *art_file_new(struct art_files *all, const char *path, const char *location,
                              const struct file_row *row, struct buffer *bytes)
{
    struct art_file *file = art_file_recall(all, path, location, row);
    if (bytes->data && !art_file_stays_in_place(file)) {
        file->bytes = buffer_share(bytes);
        all->bytes_in_memory += file->bytes->size;
    }
    /* Storing one and reading it back would take longer than redrawing what a save changed. */
    size_t excused =
        file->bytes && all->are_copied && facts_are_banded(&row->facts) ? file->bytes->size : 0;
    if (!file->bytes || all->bytes_in_memory > SOURCE_BUDGET + excused)
        art_file_store(file);
    return file;
}

bool art_file_stays_in_place(const struct art_file *file)
{
    return is_loose(file) && file->row.stamp.size > LARGEST_COPIED;
}

bool art_file_may_be_copied(const struct art_file *file)
{
    const struct art_files *all = file->all;
    if (!uses_store(file))
        return false;
    /* The other half is kept for pictures and pages, which cannot be served from elsewhere. */
    return !is_loose(file) ||
           store_object_bytes(all->store) + file->row.stamp.size <= store_budget(all->store) / 2;
}

struct object_name art_file_object(const struct art_file *file)
{
    return (struct object_name){ file->row.content, ".source" };
}

static struct buffer *bytes_in_memory(struct art_file *file)
{
    lock_take(&file->lock);
    struct buffer *bytes = retain(file->bytes);
    if (!file->all->are_copied) /* A build seldom wants them twice. */
        drop_bytes(file);
    lock_drop(&file->lock);
    return bytes;
}

static int open_if_same(struct art_file *file, const char *location, struct error *err)
{
    struct stamp stamp;
    int fd = file_open_location(location, FS_READ, &stamp, err);
    if (fd < 0)
        return -1;
    const struct file_row *row = &file->row;
    bool is_same =
        (art_file_stays_in_place(file) && row->settled && stamp_equal(stamp, row->stamp)) ||
        (stamp.size == row->stamp.size && file_matches(fd, row->content));
    if (!is_same) {
        fs_close(fd);
        error_set(err, 0, "was changed while it was in use");
        err->code = ESTALE;
        return -1;
    }
    lock_take(&file->lock);
    free(file->found_at);
    file->found_at = xstrdup(location);
    file->found_stamp = stamp;
    lock_drop(&file->lock);
    return fd;
}

static struct map *other_places(const struct art_file *file)
{
    struct map *places = NULL;
    struct digest_hex content = digest_hex(file->row.content);
    lock_take(&file->all->lock);
    MAP_EACH_WITH_PREFIX (entry, file->all->places, content.text)
        map_set(&places, entry->key + DIGEST_HEX_LENGTH, NULL);
    lock_drop(&file->all->lock);
    map_remove(&places, file->location);
    return places;
}

int art_file_open(struct art_file *file, struct error *err)
{
    if (is_stand_in(file)) {
        error_set(err, 0, "is ignored by a rule");
        return -1;
    }
    int64_t size;
    int fd = art_file_stays_in_place(file)
                 ? -1
                 : store_get(file->all->store, art_file_object(file), &size);
    if (fd < 0)
        fd = open_if_same(file, file->location, err);
    struct map *places = fd < 0 ? other_places(file) : NULL;
    MAP_EACH (place, places)
        if ((fd = open_if_same(file, place->key, err)) >= 0)
            break;
    release(places);
    if (fd < 0 && err->code == ENOENT)
        err->code = ESTALE;
    return fd;
}

int art_file_peek(struct art_file *file, struct stamp *stamp)
{
    lock_take(&file->lock);
    char *location = file->found_at ? xstrdup(file->found_at) : NULL;
    struct stamp found = file->found_stamp;
    lock_drop(&file->lock);

    struct error err;
    int fd = location ? file_open_location(location, FS_AT_ONCE, stamp, &err) : -1;
    bool has_changed = fd >= 0 && !stamp_equal(*stamp, found);
    free(location);
    if (has_changed)
        fs_close(fd);
    else
        fs_let_go(fd);
    return has_changed ? -1 : fd;
}

struct buffer *art_file_read(struct art_file *file, struct error *err)
{
    struct buffer *shared = bytes_in_memory(file);
    int fd = shared ? -1 : art_file_open(file, err);
    if (fd < 0)
        return shared;

    struct buffer bytes = { 0 };
    if (file_read_stream(fd, file->row.stamp.size, &bytes, err)) {
        /* Again, for the file in the art folder may have been saved over in between. */
        if (digest_equal(digest_of(bytes.data, bytes.size), file->row.content))
            shared = buffer_share(&bytes);
        else
            error_set(err, 0, "was changed while it was in use");
    }
    buffer_free(&bytes);
    fs_close(fd);
    return shared;
}

/* A file that cannot be read now has changed, which will be heard of by itself. */
static bool copy_to_store(struct art_file *file)
{
    struct store *store = file->all->store;
    struct error err;
    /* A loose file may be a log that grows during the copy, so its bytes are checked first. */
    struct buffer *bytes = is_loose(file) ? art_file_read(file, &err) : bytes_in_memory(file);
    if (bytes) {
        bool ok = store_put(store, art_file_object(file), buffer_bytes(bytes));
        release(bytes);
        return ok;
    }
    struct stamp stamp;
    int fd = is_loose(file) ? -1 : file_open_location(file->location, FS_READ, &stamp, &err);
    if (fd < 0)
        return true;
    bool ok = !stamp_equal(stamp, file->row.stamp) ||
              store_put_stream(store, art_file_object(file), fd, stamp.size);
    fs_close(fd);
    return ok;
}

bool art_file_store(struct art_file *file)
{
    struct art_files *all = file->all;
    bool ok = !art_file_may_be_copied(file) || store_has(all->store, art_file_object(file)) ||
              copy_to_store(file);
    lock_take(&file->lock);
    if ((ok && all->are_copied) || all->bytes_in_memory > SOURCE_BUDGET)
        drop_bytes(file);
    lock_drop(&file->lock);
    return ok;
}
