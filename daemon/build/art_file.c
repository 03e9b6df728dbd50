#include "build/art_file.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "source/mentions.h"

enum {
    /* Files wait in memory between being read and being rendered, up to this much in all. */
    SOURCE_BUDGET = 24 << 20,
};

static void drop_bytes(struct art_file *file)
{
    if (file->bytes)
        file->shop->source_bytes -= file->bytes->size;
    release(file->bytes);
    file->bytes = NULL;
}

static void art_file_clear(void *block)
{
    struct art_file *file = block;
    drop_bytes(file);
    if (file->shop->is_live)
        store_unuse(file->shop->store, file->row.content);
    json_decref(file->row.facts.details);
    pthread_mutex_destroy(&file->lock);
    free(file->path);
    free(file->location);
}

struct art_file *art_file_recall(struct workshop *shop, const char *path, const char *location,
                                 const struct file_row *row)
{
    struct art_file *file = shared_new(sizeof *file, art_file_clear);
    file->shop = shop;
    file->path = xstrdup(path);
    file->location = xstrdup(location);
    file->row = *row;
    json_incref(row->facts.details);
    pthread_mutex_init(&file->lock, NULL);
    if (shop->is_live)
        store_use(shop->store, row->content);
    return file;
}

static const struct source_kind *kind_by_content(const struct source_kind *by_name,
                                                 const char *path, int fd)
{
    if (by_name != &source_plain && by_name != &source_working)
        return by_name;
    uint8_t data[SOURCE_START_SIZE];
    ssize_t size = pread(fd, data, sizeof data, 0);
    struct bytes start = { data, MAX(size, 0) };
    bool is_working = by_name == &source_working && working_file_is_genuine(path, start);
    return is_working ? by_name : source_kind_by_start(start);
}

static void see_piece(void *mentions, struct bytes piece)
{
    mentions_read(mentions, piece);
}

/* Fills the stamp and the digest, and *bytes too for a kind that looks at them. */
static bool read_content(const char *path, const char *location, struct file_row *row,
                         struct buffer *bytes, struct mentions *mentions, struct error *err)
{
    int64_t read_at = clock_wall();
    int fd = file_open_location(location, &row->stamp, err);
    if (fd < 0)
        return false;
    row->settled = stamp_is_settled(row->stamp, read_at);

    const struct source_kind *by_name = row->facts.kind;
    row->facts.kind = kind_by_content(by_name, path, fd);
    int most =
        row->facts.kind->max_mebibytes ? row->facts.kind->max_mebibytes : SOURCE_MAX_MEBIBYTES;
    bool is_too_large = row->stamp.size > (int64_t)most << 20;
    if (is_too_large && (row->facts.kind->passes_on_larger || by_name == &source_plain))
        row->facts.kind = &source_plain;

    bool ok = true;
    uint64_t size = 0;
    if (row->facts.kind == &source_working) {
        size = row->stamp.size;
    } else if (!row->facts.kind->inspect) {
        ok = digest_of_pieces(fd, see_piece, mentions, &row->content, &size, err);
    } else if (is_too_large) {
        ok = error_set(err, 0, "is larger than the limit of %d MiB", most);
    } else if ((ok = file_read_stream(fd, row->stamp.size, bytes, err))) {
        size = bytes->size;
        row->content = digest_of(bytes->data, size);
    }
    row->stamp.size = (int64_t)size;
    close(fd);
    return ok;
}

struct art_file *art_file_inspect(struct workshop *shop, const struct source_kind *kind,
                                  const char *path, const char *location,
                                  const struct file_row *before, struct error *err)
{
    struct file_row row = { .facts.kind = kind };
    struct buffer bytes = { 0 };
    shop->counts.read++;
    struct mentions *mentions = mentions_new();
    bool ok = read_content(path, location, &row, &bytes, mentions, err);
    bool is_known = ok && before && digest_equal(before->content, row.content);
    if (ok && !is_known && row.facts.kind->inspect) {
        ok = row.facts.kind->inspect(path, buffer_bytes(&bytes), &row.facts, err);
        enum yield yield = row.facts.kind->yield;
        if (ok && yield != YIELDS_PICTURE && yield != YIELDS_FRAMES)
            mentions_read(mentions, buffer_bytes(&bytes));
    }
    mentions_finish(mentions, &row.facts);
    if (is_known) {
        json_decref(row.facts.details);
        row.facts = before->facts;
        json_incref(row.facts.details);
    }

    struct art_file *file = ok ? art_file_recall(shop, path, location, &row) : NULL;
    json_decref(row.facts.details);
    if (file && bytes.data) {
        file->bytes = buffer_share(&bytes);
        shop->source_bytes += file->bytes->size;
    }
    if (file && (!file->bytes || shop->source_bytes > SOURCE_BUDGET))
        art_file_settle(file);
    buffer_free(&bytes);
    return file;
}

struct object_name art_file_object(const struct art_file *file)
{
    return (struct object_name){ file->row.content, ".source" };
}

static struct buffer *bytes_in_memory(struct art_file *file)
{
    pthread_mutex_lock(&file->lock);
    struct buffer *bytes = retain(file->bytes);
    pthread_mutex_unlock(&file->lock);
    return bytes;
}

int art_file_open(struct art_file *file, struct error *err)
{
    struct stamp stamp;
    int fd = store_get(file->shop->store, art_file_object(file), &stamp.size);
    if (fd >= 0)
        return fd;
    fd = file_open_location(file->location, &stamp, err);
    if (fd < 0 || file_matches(fd, file->row.content))
        return fd;
    close(fd);
    error_set(err, 0, "was changed while it was in use");
    return -1;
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
    close(fd);
    return shared;
}

static bool copy_to_store(struct art_file *file)
{
    struct store *store = file->shop->store;
    struct buffer *bytes = bytes_in_memory(file);
    if (bytes) {
        bool ok = store_put(store, art_file_object(file), buffer_bytes(bytes));
        release(bytes);
        return ok;
    }
    /* A file that cannot be opened now has changed, which will be heard of by itself. */
    struct stamp stamp;
    struct error err;
    int fd = file_open_location(file->location, &stamp, &err);
    if (fd < 0)
        return true;
    bool ok = !stamp_equal(stamp, file->row.stamp) ||
              store_put_stream(store, art_file_object(file), fd, stamp.size);
    close(fd);
    return ok;
}

bool art_file_settle(struct art_file *file)
{
    struct workshop *shop = file->shop;
    bool ok = !shop->is_live || file->row.facts.kind == &source_working ||
              store_has(shop->store, art_file_object(file)) || copy_to_store(file);
    pthread_mutex_lock(&file->lock);
    if (ok || shop->source_bytes > SOURCE_BUDGET)
        drop_bytes(file);
    pthread_mutex_unlock(&file->lock);
    return ok;
}
