#include "publish/objects.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utlist.h>

#include "base/clock.h"

#define LIFE_AFTER_WITHDRAWAL (60 * SECOND)
#define LIFE_OVER_BUDGET (2 * SECOND) /* An old object keeps the copies of its sources. */
#define QUIET_BEFORE_STORING (2 * SECOND)
#define RETRY_AFTER_FAILURE SECOND
enum { LARGEST_FROM_MEMORY = 128 << 10 }; /* Above this, sendfile from the store costs less. */

/* An object in one encoding. */
struct body {
    struct buffer *bytes;
    struct body *prev, *next; /* Among those with bytes, the oldest first. */
    bool is_in_store;
    bool is_being_made;
    char *failure;
    bool is_gone; /* The failure is that a file which was not copied has changed. */
    int64_t failed_at;
    struct waitlist waiters;
};

/* A shared block. All that changes in it is under the lock. */
struct object {
    struct objects *owner;
    struct digest id;
    struct page *page; /* Or else: */
    struct loose_file *file;
    bool is_patch;
    struct body bodies[PAGE_ENCODINGS];

    int offers;
    int64_t expires_at;
    struct object *prev, *next; /* Among those with no offers, the first to expire first. */
};

struct objects {
    struct workers *workers;
    struct store *store;
    bool stores_pages;
    atomic_size_t budget;
    atomic_bool has_news;

    pthread_mutex_t lock;
    struct map *by_id;
    struct object *withdrawn;
    struct map *unstored; /* The ids of current pages that may not be in the store. */
    int64_t store_at;
    struct body *in_memory;
    size_t memory_used;
};

struct encoding_job {
    struct job job;
    struct object *object;
    enum page_encoding encoding;
};

/* Called with the lock. */
static void forget_bytes(struct objects *objects, struct body *body)
{
    if (!body->bytes)
        return;
    DL_DELETE(objects->in_memory, body);
    objects->memory_used -= body->bytes->size;
    release(body->bytes);
    body->bytes = NULL;
}

static void object_clear(void *block)
{
    struct object *object = block;
    pthread_mutex_lock(&object->owner->lock);
    for (int i = 0; i < PAGE_ENCODINGS; i++) {
        forget_bytes(object->owner, &object->bodies[i]);
        free(object->bodies[i].failure);
    }
    pthread_mutex_unlock(&object->owner->lock);
    release(object->page);
    release(object->file);
}

void objects_set_budget(struct objects *objects, size_t bytes)
{
    objects->budget = bytes;
}

bool objects_take_news(struct objects *objects)
{
    return atomic_exchange(&objects->has_news, false);
}

struct objects *objects_new(struct workers *workers, struct store *store, bool stores_pages)
{
    struct objects *objects = xcalloc(1, sizeof *objects);
    objects->workers = workers;
    objects->store = store;
    objects->stores_pages = stores_pages;
    pthread_mutex_init(&objects->lock, NULL);
    return objects;
}

void objects_free(struct objects *objects)
{
    release(objects->by_id);
    release(objects->unstored);
    pthread_mutex_destroy(&objects->lock);
    free(objects);
}

static const char *extension_of(const struct object *object, enum page_encoding encoding)
{
    if (object->page)
        return page_extension(object->page, encoding);
    return encoding == PAGE_FILE ? object->file->extension : NULL;
}

/* The source file whose bytes these are, if they are not made but passed on. */
static struct art_file *original_of(const struct object *object, enum page_encoding encoding)
{
    if (object->page)
        return encoding == PAGE_FILE ? page_original(object->page) : NULL;
    return loose_file_original(object->file);
}

static struct object_name stored_name(const struct object *object, enum page_encoding encoding)
{
    const struct art_file *original = original_of(object, encoding);
    return original ? art_file_object(original)
                    : (struct object_name){ object->id, extension_of(object, encoding) };
}

/* Leaves *bytes NULL for an object that is large and in the store. */
static bool find_in_store(struct object *object, enum page_encoding encoding, struct buffer **bytes)
{
    struct art_file *original = original_of(object, encoding);
    if (original)
        art_file_store(original);
    int64_t size;
    int fd = store_get(object->owner->store, stored_name(object, encoding), &size);
    if (fd < 0)
        return false;

    struct buffer small = { 0 };
    struct error err;
    if (size <= LARGEST_FROM_MEMORY && file_read_stream(fd, size, &small, &err))
        *bytes = buffer_share(&small);
    buffer_free(&small);
    close(fd);
    return true;
}

/* One page is far less to decode than the sources of all its sprites. */
static bool raw_from_stored_file(const struct object *object, struct buffer *out)
{
    if (object->is_patch || !texturing_is_plain(object->page->style.texturing) ||
        page_is_loaded(object->page))
        return false;
    int64_t size;
    int fd = store_get(object->owner->store, stored_name(object, PAGE_FILE), &size);
    if (fd < 0)
        return false;
    struct buffer file = { 0 };
    struct error err;
    bool ok =
        file_read_stream(fd, size, &file, &err) && page_file_to_raw(buffer_bytes(&file), out, &err);
    if (!ok)
        buffer_free(out);
    buffer_free(&file);
    close(fd);
    return ok;
}

static struct buffer *make_bytes(struct object *object, enum page_encoding encoding,
                                 struct error *err)
{
    struct art_file *original = original_of(object, encoding);
    if (original)
        return art_file_read(original, err);
    struct buffer bytes = { 0 };
    bool ok = object->file
                  ? loose_file_read(object->file, &bytes, err)
                  : (encoding == PAGE_RAW && raw_from_stored_file(object, &bytes)) ||
                        page_encode(object->owner->workers, object->page, encoding, &bytes, err);
    if (ok)
        return buffer_share(&bytes);
    buffer_free(&bytes);
    return NULL;
}

static void announce(struct objects *objects, struct body *body, struct buffer *bytes,
                     bool is_in_store, const struct error *failure)
{
    pthread_mutex_lock(&objects->lock);
    body->is_being_made = false;
    body->is_in_store = is_in_store;
    free(body->failure);
    body->failure = failure ? xstrdup(failure->message) : NULL;
    body->is_gone = failure && failure->code == ESTALE;
    body->failed_at = clock_steady();
    forget_bytes(objects, body);
    if (bytes) {
        /* Room is made first, so that those who wait find it however large it is. */
        while (objects->in_memory && objects->memory_used + bytes->size > objects->budget)
            forget_bytes(objects, objects->in_memory);
        body->bytes = retain(bytes);
        objects->memory_used += bytes->size;
        DL_APPEND(objects->in_memory, body);
    }
    pthread_mutex_unlock(&objects->lock);
    waitlist_wake(&body->waiters);
}

static void keep_in_store(struct object *object, enum page_encoding encoding, struct buffer *bytes)
{
    struct objects *objects = object->owner;
    pthread_mutex_lock(&objects->lock);
    bool is_current = object->offers > 0;
    pthread_mutex_unlock(&objects->lock);
    const struct art_file *original = original_of(object, encoding);
    if (!is_current || (original && !art_file_may_be_copied(original)))
        return;
    if (store_put(objects->store, stored_name(object, encoding), buffer_bytes(bytes)) &&
        bytes->size > LARGEST_FROM_MEMORY)
        announce(objects, &object->bodies[encoding], NULL, true, NULL);
    objects->has_news = true;
    workers_wake_owner(objects->workers);
}

static struct art_file *original_in_place(const struct object *object, enum page_encoding encoding)
{
    struct art_file *original = original_of(object, encoding);
    return original && art_file_stays_in_place(original) ? original : NULL;
}

static void find_in_place(struct object *object, enum page_encoding encoding)
{
    struct error err;
    int fd = art_file_open(original_of(object, encoding), &err);
    if (fd >= 0)
        close(fd);
    announce(object->owner, &object->bodies[encoding], NULL, false, fd < 0 ? &err : NULL);
}

static void make(struct job *job)
{
    struct object *object = ((struct encoding_job *)job)->object;
    enum page_encoding encoding = ((struct encoding_job *)job)->encoding;
    free(job);
    if (original_in_place(object, encoding)) {
        find_in_place(object, encoding);
        release(object);
        return;
    }

    struct buffer *bytes = NULL;
    struct error err;
    bool is_in_store = !object->is_patch && find_in_store(object, encoding, &bytes);
    bool ok = is_in_store || (bytes = make_bytes(object, encoding, &err));
    announce(object->owner, &object->bodies[encoding], bytes, is_in_store, ok ? NULL : &err);
    if (ok && !is_in_store && !object->is_patch)
        keep_in_store(object, encoding, bytes);
    release(bytes);
    release(object);
}

/* Called with the lock. */
static void start_making(struct object *object, enum page_encoding encoding,
                         void (*enqueue)(struct pool *pool, struct job *job))
{
    struct body *body = &object->bodies[encoding];
    if (body->is_being_made || body->bytes)
        return;
    body->is_being_made = true;
    struct encoding_job *task = xcalloc(1, sizeof *task);
    *task =
        (struct encoding_job){ .job.finish = make, .object = retain(object), .encoding = encoding };
    struct workers *workers = object->owner->workers;
    enqueue(object->is_patch ? workers->urgent : workers->bulk, &task->job);
}

/* Called with the lock. */
static struct object *offer(struct objects *objects, struct digest id, struct page *page,
                            struct loose_file *file, bool is_patch)
{
    struct object *object = map_get(objects->by_id, digest_hex(id).text);
    if (!object) {
        object = shared_new(sizeof *object, object_clear);
        *object = (struct object){ objects, id, retain(page), retain(file), .is_patch = is_patch };
        map_give(&objects->by_id, digest_hex(id).text, object);
    } else if (object->offers == 0) {
        DL_DELETE(objects->withdrawn, object);
    }
    if (object->offers++ == 0 && !object->is_patch)
        store_use(objects->store, id);
    return object;
}

/* Called with the lock. Its files may leave the store at once, since it can be made again. */
static void withdraw(struct objects *objects, struct object *object)
{
    if (--object->offers == 0) {
        if (!object->is_patch)
            store_unuse(objects->store, object->id);
        object->expires_at = clock_steady() + LIFE_AFTER_WITHDRAWAL;
        DL_APPEND(objects->withdrawn, object);
        map_remove(&objects->unstored, digest_hex(object->id).text);
    }
}

void objects_renew(struct objects *objects, struct digest id, struct page *page,
                   struct loose_file *file)
{
    pthread_mutex_lock(&objects->lock);
    struct object *old = retain(map_get(objects->by_id, digest_hex(id).text));
    if (old) {
        struct object *new = shared_new(sizeof *new, object_clear);
        *new = (struct object){ objects, id, retain(page), retain(file), .offers = old->offers };
        if (!old->offers) {
            DL_DELETE(objects->withdrawn, old);
            DL_APPEND(objects->withdrawn, new);
        }
        map_give(&objects->by_id, digest_hex(id).text, new);
    }
    pthread_mutex_unlock(&objects->lock);
    release(old);
}

void objects_add_page(struct objects *objects, struct page *page)
{
    pthread_mutex_lock(&objects->lock);
    offer(objects, page->id, page, NULL, false);
    /* A compressed page would take longer to make after each save than a restart could gain. */
    if (!page->style.alone && texturing_is_plain(page->style.texturing) && objects->stores_pages)
        map_set(&objects->unstored, digest_hex(page->id).text, NULL);
    objects->store_at = clock_steady() + QUIET_BEFORE_STORING;
    pthread_mutex_unlock(&objects->lock);
}

void objects_add_file(struct objects *objects, struct loose_file *file)
{
    pthread_mutex_lock(&objects->lock);
    struct body *body = &offer(objects, file->id, NULL, file, false)->bodies[PAGE_FILE];
    body->failed_at -= body->is_gone ? RETRY_AFTER_FAILURE : 0; /* It is there again. */
    pthread_mutex_unlock(&objects->lock);
}

void objects_remove(struct objects *objects, struct digest id)
{
    pthread_mutex_lock(&objects->lock);
    withdraw(objects, map_get(objects->by_id, digest_hex(id).text));
    pthread_mutex_unlock(&objects->lock);
}

void objects_add_patch(struct objects *objects, struct page *texels)
{
    pthread_mutex_lock(&objects->lock);
    struct object *object = offer(objects, texels->id, texels, NULL, true);
    withdraw(objects, object);
    start_making(object, PAGE_RAW, pool_submit);
    if (texels->has_alpha_page)
        start_making(object, PAGE_ALPHA_RAW, pool_submit);
    pthread_mutex_unlock(&objects->lock);
}

/* Called with the lock. */
static void store_pages(struct objects *objects)
{
    MAP_EACH (entry, objects->unstored) {
        struct object *object = map_get(objects->by_id, entry->key);
        if (!store_has(objects->store, stored_name(object, PAGE_FILE)))
            start_making(object, PAGE_FILE, pool_submit);
    }
    map_clear(&objects->unstored);
}

void objects_store_pages(struct objects *objects)
{
    pthread_mutex_lock(&objects->lock);
    store_pages(objects);
    pthread_mutex_unlock(&objects->lock);
}

bool objects_tend(struct objects *objects, int64_t *deadline)
{
    int64_t now = clock_steady();
    bool is_over_budget = store_object_bytes(objects->store) > store_budget(objects->store);
    int64_t haste = is_over_budget ? LIFE_AFTER_WITHDRAWAL - LIFE_OVER_BUDGET : 0;
    pthread_mutex_lock(&objects->lock);
    if (objects->store_at <= now)
        store_pages(objects);
    bool is_due = objects->withdrawn && objects->withdrawn->expires_at <= now + haste;
    /* This copy frees the objects, outside the lock that they take. */
    struct map *before = is_due ? retain(objects->by_id) : NULL;
    while (objects->withdrawn && objects->withdrawn->expires_at <= now + haste) {
        struct object *oldest = objects->withdrawn;
        DL_DELETE(objects->withdrawn, oldest);
        map_remove(&objects->by_id, digest_hex(oldest->id).text);
    }
    /* A second late, so that a run of saves is forgotten in batches. */
    *deadline = objects->withdrawn ? objects->withdrawn->expires_at - haste + SECOND : NEVER;
    if (objects->unstored)
        *deadline = MIN(*deadline, objects->store_at);
    bool has_gone_quiet = is_due && !objects->withdrawn;
    pthread_mutex_unlock(&objects->lock);
    release(before);
    if (has_gone_quiet)
        malloc_trim(0); /* It takes milliseconds, so not while anyone is at work. */
    return is_due;
}

/* Called with the lock. */
static enum fetch_result fetch_body(struct object *object, enum page_encoding encoding,
                                    struct waiter *waiter, struct payload *payload,
                                    struct error *err)
{
    struct body *body = &object->bodies[encoding];
    if (object->page && object->page->style.alone && object->page->slots)
        ((struct frame *)object->page->slots->value)->asset->rendition->was_fetched = true;

    *payload = (struct payload){ .bytes = retain(body->bytes), .fd = -1 };
    struct art_file *in_place = original_in_place(object, encoding);
    if (body->bytes) {
        payload->size = (int64_t)body->bytes->size;
    } else if (in_place) {
        payload->fd = art_file_peek(in_place, &payload->stamp);
        payload->size = payload->stamp.size;
        payload->is_in_place = true;
    } else if (body->is_in_store) {
        payload->fd =
            store_peek(object->owner->store, stored_name(object, encoding), &payload->size);
    }
    if (payload->bytes || payload->fd >= 0)
        return FETCH_READY;

    if (body->failure && clock_steady() < body->failed_at + RETRY_AFTER_FAILURE) {
        error_set(err, 0, "%s", body->failure);
        return body->is_gone && object->file ? FETCH_EXPIRED : FETCH_FAILED;
    }
    waitlist_add(&body->waiters, waiter);
    start_making(object, encoding, pool_cut_in);
    return FETCH_PENDING;
}

enum fetch_result objects_fetch(struct objects *objects, struct object_name name,
                                struct waiter *waiter, struct payload *payload, struct error *err)
{
    pthread_mutex_lock(&objects->lock);
    struct object *object = map_get(objects->by_id, digest_hex(name.id).text);
    enum fetch_result result =
        !object && object_id_is_genuine(name.id) ? FETCH_EXPIRED : FETCH_UNKNOWN;
    for (int encoding = 0; object && encoding < PAGE_ENCODINGS; encoding++) {
        const char *extension = extension_of(object, encoding);
        if (extension && strcmp(name.extension, extension) == 0) {
            result = fetch_body(object, encoding, waiter, payload, err);
            break;
        }
    }
    pthread_mutex_unlock(&objects->lock);
    return result;
}
