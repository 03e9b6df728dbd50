#include "publish/byte_cache.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

#include "base/clock.h"
#include "os/lock.h"

#define RETRY_AFTER_FAILURE SECOND
enum { LARGEST_FROM_MEMORY = 128 << 10 }; /* Above this, sending it from the store costs less. */

struct key {
    char text[DIGEST_HEX_LENGTH + sizeof(struct extension)];
};

/* A shared block: an object's bytes, or else why they could not be made. */
struct entry {
    struct key key;
    struct buffer *bytes;
    struct error *failure;
    int64_t failed_at;
    uint64_t serial;
    struct entry *prev, *next;
};

/* An object that is being made. A shared block. */
struct task {
    struct job job;
    struct byte_cache *cache;
    struct wanted wanted;
    struct waitlist waiters;
};

struct byte_cache {
    struct workers *workers;
    struct store *store;
    atomic_size_t budget;
    atomic_bool has_news;

    struct lock lock;
    struct map *entries, *tasks; /* By key. */
    struct entry *oldest_first;
    size_t memory_used;
};

struct byte_cache *byte_cache_new(struct workers *workers, struct store *store)
{
    struct byte_cache *cache = xcalloc(1, sizeof *cache);
    cache->workers = workers;
    cache->store = store;
    lock_init(&cache->lock, RANK_OBJECTS);
    return cache;
}

void byte_cache_free(struct byte_cache *cache)
{
    release(cache->entries);
    lock_destroy(&cache->lock);
    free(cache);
}

void byte_cache_set_budget(struct byte_cache *cache, size_t bytes)
{
    cache->budget = bytes;
}

bool byte_cache_take_news(struct byte_cache *cache)
{
    return atomic_exchange(&cache->has_news, false);
}

static struct key key_of(struct content content)
{
    struct key key;
    snprintf(key.text, sizeof key.text, "%s%s", digest_hex(content_id(content)).text,
             content_extension(content).text);
    return key;
}

static bool is_patch(struct content content)
{
    return content.page && content.page->is_patch;
}

static void entry_clear(void *block)
{
    struct entry *entry = block;
    release(entry->bytes);
    release(entry->failure);
}

static size_t weight_of(const struct entry *entry)
{
    return sizeof *entry + (entry->bytes ? entry->bytes->size : sizeof *entry->failure);
}

/* Accepts NULL. */
static void drop(struct byte_cache *cache, struct entry *entry)
{
    assert(lock_is_held(&cache->lock));
    if (!entry)
        return;
    struct key key = entry->key;
    DL_DELETE(cache->oldest_first, entry);
    cache->memory_used -= weight_of(entry);
    map_remove(&cache->entries, key.text);
}

/* With neither bytes nor a failure, it forgets what it had. */
static void remember(struct byte_cache *cache, struct wanted wanted, struct buffer *bytes,
                     const struct error *failure)
{
    struct key key = key_of(wanted.content);
    lock_take(&cache->lock);
    drop(cache, map_get(cache->entries, key.text));
    if (bytes || failure) {
        struct entry *entry = shared_new(sizeof *entry, entry_clear);
        *entry = (struct entry){ .key = key,
                                 .bytes = retain(bytes),
                                 .failure = failure ? shared_copy(failure, sizeof *failure) : NULL,
                                 .failed_at = clock_steady(),
                                 .serial = wanted.serial };
        /* Room is made first, so that those who wait find it however large it is. */
        while (cache->oldest_first && cache->memory_used + weight_of(entry) > cache->budget)
            drop(cache, cache->oldest_first);
        cache->memory_used += weight_of(entry);
        DL_APPEND(cache->oldest_first, entry);
        map_give(&cache->entries, key.text, entry);
    }
    lock_drop(&cache->lock);
}

void byte_cache_forget(struct byte_cache *cache, struct digest id)
{
    struct digest_hex hex = digest_hex(id);
    lock_take(&cache->lock);
    for (const struct map *found; (found = map_next(cache->entries, hex.text, NULL));)
        drop(cache, found->value);
    lock_drop(&cache->lock);
}

static struct buffer *bytes_in_memory(struct byte_cache *cache, const struct key *key)
{
    lock_take(&cache->lock);
    const struct entry *entry = map_get(cache->entries, key->text);
    struct buffer *bytes = entry ? retain(entry->bytes) : NULL;
    lock_drop(&cache->lock);
    return bytes;
}

static struct art_file *original_in_place(struct content content)
{
    struct art_file *original = content_original(content);
    return original && art_file_stays_in_place(original) ? original : NULL;
}

/* Slow, as it checks the file. After that, peek_on_disk finds it. */
static bool find_on_disk(struct store *store, struct content content, struct error *err)
{
    struct art_file *original = content_original(content);
    int fd = -1;
    if (original_in_place(content)) {
        fd = art_file_open(original, err);
    } else if (!is_patch(content)) {
        if (original)
            art_file_store(original);
        struct extension room;
        int64_t size;
        fd = store_get(store, content_stored_name(content, &room), &size);
    }
    fs_close(fd);
    return fd >= 0;
}

static bool read_stored(struct store *store, struct content content, struct buffer *out)
{
    struct extension room;
    int64_t size;
    int fd = store_get(store, content_stored_name(content, &room), &size);
    bool ok = fd >= 0 && file_read_stream(fd, size, out, &(struct error){ 0 });
    if (!ok)
        buffer_free(out);
    fs_close(fd);
    return ok;
}

/* One page is far less to decode than the sources of all its sprites. */
static bool raw_from_stored_file(struct store *store, struct content content, struct buffer *out)
{
    if (content.form != PAGE_RAW || is_patch(content) ||
        !texturing_is_plain(content.page->style.texturing) || page_is_loaded(content.page))
        return false;
    content.form = PAGE_FILE;
    struct buffer file = { 0 };
    struct error err;
    bool ok =
        read_stored(store, content, &file) && page_file_to_raw(buffer_bytes(&file), out, &err);
    if (!ok)
        buffer_free(out);
    buffer_free(&file);
    return ok;
}

static struct buffer *make_bytes(struct byte_cache *cache, struct content content,
                                 struct error *err)
{
    struct art_file *original = content_original(content);
    if (original)
        return art_file_read(original, err);
    struct buffer bytes = { 0 };
    if (raw_from_stored_file(cache->store, content, &bytes) ||
        content_make(cache->workers, content, &bytes, err))
        return buffer_share(&bytes);
    buffer_free(&bytes);
    return NULL;
}

static void put_in_store(struct byte_cache *cache, struct wanted wanted, struct buffer *bytes)
{
    const struct art_file *original = content_original(wanted.content);
    if (original && !art_file_may_be_copied(original))
        return;
    struct extension room;
    struct object_name name = content_stored_name(wanted.content, &room);
    /* If it has stopped being current meanwhile, the end of this use takes it out again. */
    store_use(cache->store, name.id);
    if (store_put(cache->store, name, buffer_bytes(bytes)) && bytes->size > LARGEST_FROM_MEMORY)
        remember(cache, wanted, NULL, NULL);
    store_unuse(cache->store, name.id);
    cache->has_news = true;
    workers_wake_owner(cache->workers);
}

bool byte_cache_obtain(struct byte_cache *cache, struct content content, struct buffer *out,
                       struct error *err)
{
    if (read_stored(cache->store, content, out))
        return true;
    if (!content_make(cache->workers, content, out, err))
        return false;
    put_in_store(cache, (struct wanted){ .content = content }, out);
    return true;
}

static void run_task(struct job *job)
{
    struct task *task = (struct task *)job;
    struct byte_cache *cache = task->cache;
    struct content content = task->wanted.content;
    struct key key = key_of(content);
    struct error err;
    struct buffer *bytes = NULL;
    if (!find_on_disk(cache->store, content, &err)) {
        bytes = bytes_in_memory(cache, &key);
        if (!bytes && !original_in_place(content))
            bytes = make_bytes(cache, content, &err);
        remember(cache, task->wanted, bytes, bytes ? NULL : &err);
    }

    lock_take(&cache->lock);
    map_remove(&cache->tasks, key.text);
    lock_drop(&cache->lock);
    waitlist_wake(&task->waiters);

    if (bytes && task->wanted.is_current)
        put_in_store(cache, task->wanted, bytes);
    release(bytes);
    content_release(content);
    release(task);
}

static struct pool *pool_for(struct workers *workers, struct content content)
{
    if (is_patch(content))
        return workers->urgent;
    return content.page && content.form == PAGE_SHIPPED ? workers->searches : workers->bulk;
}

static struct task *start(struct byte_cache *cache, const struct key *key, struct wanted wanted,
                          void (*enqueue)(struct pool *pool, struct job *job))
{
    assert(lock_is_held(&cache->lock));
    struct task *task = map_get(cache->tasks, key->text);
    if (task)
        return task;
    task = shared_new(sizeof *task, NULL);
    *task = (struct task){ .job.finish = run_task, .cache = cache, .wanted = wanted };
    content_retain(wanted.content);
    map_set(&cache->tasks, key->text, task);
    enqueue(pool_for(cache->workers, wanted.content), &task->job);
    return task;
}

void byte_cache_prepare(struct byte_cache *cache, struct wanted wanted)
{
    struct key key = key_of(wanted.content);
    lock_take(&cache->lock);
    start(cache, &key, wanted, pool_submit);
    lock_drop(&cache->lock);
}

/* Quick. A small object moves into memory, for the next who asks. */
static void peek_on_disk(struct byte_cache *cache, struct wanted wanted, struct payload *payload)
{
    struct art_file *in_place = original_in_place(wanted.content);
    if (in_place) {
        payload->fd = art_file_peek(in_place, &payload->stamp);
        payload->size = payload->stamp.size;
        payload->is_in_place = payload->fd >= 0;
        return;
    }
    struct extension room;
    if (!is_patch(wanted.content))
        payload->fd =
            store_peek(cache->store, content_stored_name(wanted.content, &room), &payload->size);
    if (payload->fd < 0 || payload->size > LARGEST_FROM_MEMORY)
        return;
    struct buffer bytes = { 0 };
    struct error err;
    if (file_read_stream(payload->fd, payload->size, &bytes, &err)) {
        fs_close(payload->fd);
        *payload = (struct payload){ .bytes = buffer_share(&bytes), .fd = -1 };
        remember(cache, wanted, payload->bytes, NULL);
    }
    buffer_free(&bytes);
}

enum fetch_result byte_cache_fetch(struct byte_cache *cache, struct wanted wanted,
                                   struct waiter *waiter, struct payload *payload,
                                   struct error *err)
{
    struct key key = key_of(wanted.content);
    *payload = (struct payload){ .bytes = bytes_in_memory(cache, &key), .fd = -1 };
    if (!payload->bytes)
        peek_on_disk(cache, wanted, payload);
    if (payload->bytes)
        payload->size = (int64_t)payload->bytes->size;
    if (payload->bytes || payload->fd >= 0)
        return FETCH_READY;

    enum fetch_result result = FETCH_PENDING;
    lock_take(&cache->lock);
    const struct entry *entry = map_get(cache->entries, key.text);
    if (entry && entry->bytes) { /* They came while the disk was looked at. */
        *payload =
            (struct payload){ retain(entry->bytes), -1, .size = (int64_t)entry->bytes->size };
        result = FETCH_READY;
    } else if (entry && entry->serial >= wanted.serial &&
               clock_steady() < entry->failed_at + RETRY_AFTER_FAILURE) {
        *err = *entry->failure;
        /* A file that was not copied has changed. */
        result = err->code == ESTALE && wanted.content.file ? FETCH_EXPIRED : FETCH_FAILED;
    } else {
        waitlist_add(&start(cache, &key, wanted, pool_cut_in)->waiters, waiter);
    }
    lock_drop(&cache->lock);
    return result;
}
