#include "publish/objects.h"

#include <assert.h>
#include <stdlib.h>
#include <utlist.h>

#include "base/clock.h"
#include "model/patch.h"
#include "os/heap.h"
#include "os/lock.h"
#include "os/thread.h"

#define LIFE_AFTER_REMOVAL (60 * SECOND)
#define LIFE_OVER_BUDGET (2 * SECOND) /* An old object keeps the copies of its sources. */
#define QUIET_BEFORE_STORING (2 * SECOND)

/* A shared block. */
struct object {
    struct wanted wanted; /* Written under the lock. */
    int uses;
    int64_t expires_at;
    struct object *prev, *next; /* Among the unused, the first to expire first. */
};

struct objects {
    struct store *store;
    struct byte_cache *cache;
    bool stores_pages;
    const void *owner; /* The first thread to change it. */
    uint64_t serial;
    struct object *unused;
    struct map *unstored; /* Current pages that may not be in the store, by id. */
    int64_t store_at;

    struct lock lock; /* The owner thread takes it to write, and the others to read. */
    struct map *by_id;
};

struct objects *objects_new(struct workers *workers, struct store *store, bool stores_pages)
{
    struct objects *objects = xcalloc(1, sizeof *objects);
    objects->store = store;
    objects->cache = byte_cache_new(workers, store);
    objects->stores_pages = stores_pages;
    lock_init(&objects->lock, RANK_OBJECTS);
    return objects;
}

void objects_set_budget(struct objects *objects, size_t bytes)
{
    byte_cache_set_budget(objects->cache, bytes);
}

bool objects_take_news(struct objects *objects)
{
    return byte_cache_take_news(objects->cache);
}

void objects_free(struct objects *objects)
{
    release(objects->by_id);
    release(objects->unstored);
    byte_cache_free(objects->cache);
    lock_destroy(&objects->lock);
    free(objects);
}

static void object_clear(void *block)
{
    content_release(((struct object *)block)->wanted.content);
}

static void assert_owner(struct objects *objects)
{
    if (!objects->owner)
        objects->owner = thread_identity();
    assert(objects->owner == thread_identity());
}

/* Leaves it off the list of the unused. */
static struct object *put(struct objects *objects, struct content content, bool is_current)
{
    assert_owner(objects);
    struct digest_hex id = digest_hex(content_id(content));
    struct object *object = map_get(objects->by_id, id.text);
    if (object && !object->uses)
        DL_DELETE(objects->unused, object);
    lock_take(&objects->lock);
    if (!object) {
        object = shared_new(sizeof *object, object_clear);
        map_give(&objects->by_id, id.text, object);
    }
    struct content older = object->wanted.content;
    object->wanted = (struct wanted){ content_retain(content), ++objects->serial, is_current };
    lock_drop(&objects->lock);
    content_release(older);
    return object;
}

static void let_expire(struct objects *objects, struct object *object)
{
    object->expires_at = clock_steady() + LIFE_AFTER_REMOVAL;
    DL_APPEND(objects->unused, object);
}

void objects_add(struct objects *objects, struct content content)
{
    struct object *object = put(objects, content, true);
    if (object->uses++ == 0)
        store_use(objects->store, content_id(content));
    const struct page *page = content.page;
    if (!page)
        return;
    /* A compressed page would take longer to make after each save than a restart could gain. */
    if (!page->style.alone && texturing_is_plain(page->style.texturing) && objects->stores_pages)
        map_set(&objects->unstored, digest_hex(page->id).text, object);
    objects->store_at = clock_steady() + QUIET_BEFORE_STORING;
}

void objects_remove(struct objects *objects, struct digest id)
{
    struct object *object = map_get(objects->by_id, digest_hex(id).text);
    assert(object && object->uses > 0);
    if (--object->uses)
        return;
    lock_take(&objects->lock);
    object->wanted.is_current = false;
    lock_drop(&objects->lock);
    /* Its files may leave the store at once, since it can be made again. */
    store_unuse(objects->store, id);
    map_remove(&objects->unstored, digest_hex(id).text);
    let_expire(objects, object);
}

static void prepare_planes(struct objects *objects, struct wanted wanted, enum page_form form)
{
    struct content *content = &wanted.content;
    content->form = form;
    for (content->plane = 0; content->plane < WIRE_MAX_PLANES; content->plane++) {
        if (!page_has_plane(content->page, content->plane))
            continue;
        struct extension room;
        if (!wanted.is_current || !store_has(objects->store, content_stored_name(*content, &room)))
            byte_cache_prepare(objects->cache, wanted);
    }
}

void objects_add_patch(struct objects *objects, struct page *texels)
{
    struct object *object = put(objects, (struct content){ .page = texels }, false);
    let_expire(objects, object);
    prepare_planes(objects, object->wanted, PAGE_RAW);
}

void objects_store_pages(struct objects *objects)
{
    MAP_EACH (entry, objects->unstored)
        prepare_planes(objects, ((struct object *)entry->value)->wanted, PAGE_FILE);
    map_clear(&objects->unstored);
}

static void forget(struct objects *objects, struct object *object)
{
    struct digest id = content_id(object->wanted.content);
    DL_DELETE(objects->unused, object);
    retain(object); /* So that its sources are freed outside the lock. */
    lock_take(&objects->lock);
    map_remove(&objects->by_id, digest_hex(id).text);
    lock_drop(&objects->lock);
    release(object);
    byte_cache_forget(objects->cache, id);
}

void objects_forget_removed(struct objects *objects)
{
    assert_owner(objects);
    for (struct object *object = objects->unused, *next; object; object = next) {
        next = object->next;
        const struct page *page = object->wanted.content.page;
        if (!page || !page->is_patch)
            forget(objects, object);
    }
}

bool objects_tend(struct objects *objects, int64_t *deadline)
{
    assert_owner(objects);
    int64_t now = clock_steady();
    if (objects->store_at <= now)
        objects_store_pages(objects);
    bool is_over_budget = store_object_bytes(objects->store) > store_budget(objects->store);
    int64_t haste = is_over_budget ? LIFE_AFTER_REMOVAL - LIFE_OVER_BUDGET : 0;
    bool has_forgotten = false;
    for (; objects->unused && objects->unused->expires_at <= now + haste; has_forgotten = true)
        forget(objects, objects->unused);

    /* A second late, so that a run of saves is forgotten in batches. */
    *deadline = objects->unused ? objects->unused->expires_at - haste + SECOND : NEVER;
    if (objects->unstored)
        *deadline = MIN(*deadline, objects->store_at);
    if (has_forgotten && !objects->unused)
        heap_trim(); /* Not while anyone is at work. */
    return has_forgotten;
}

/* All zero if there is no such object. The caller releases its content. */
static struct wanted look_up(struct objects *objects, struct digest id)
{
    lock_take(&objects->lock);
    const struct object *object = map_get(objects->by_id, digest_hex(id).text);
    struct wanted wanted = object ? object->wanted : (struct wanted){ .serial = 0 };
    content_retain(wanted.content);
    lock_drop(&objects->lock);
    return wanted;
}

/* Takes over the content. */
static enum fetch_result fetch(struct objects *objects, struct wanted wanted, const char *extension,
                               struct waiter *waiter, struct payload *payload, struct error *err)
{
    enum fetch_result result = FETCH_UNKNOWN;
    if (content_select(&wanted.content, extension)) {
        if (wanted.content.page)
            patches_expect_client(wanted.content.page);
        result = byte_cache_fetch(objects->cache, wanted, waiter, payload, err);
    }
    content_release(wanted.content);
    return result;
}

bool objects_have(struct objects *objects, struct digest id)
{
    struct wanted wanted = look_up(objects, id);
    content_release(wanted.content);
    return wanted.serial;
}

enum fetch_result objects_fetch(struct objects *objects, struct object_name name,
                                struct waiter *waiter, struct payload *payload, struct error *err)
{
    struct wanted wanted = look_up(objects, name.id);
    if (!wanted.serial)
        return object_id_is_genuine(name.id) ? FETCH_EXPIRED : FETCH_UNKNOWN;
    return fetch(objects, wanted, name.extension, waiter, payload, err);
}

enum fetch_result objects_fetch_content(struct objects *objects, struct content content,
                                        struct waiter *waiter, struct payload *payload,
                                        struct error *err)
{
    struct wanted wanted = look_up(objects, content_id(content));
    if (!wanted.is_current) {
        content_release(wanted.content);
        wanted.content = content_retain(content);
    }
    return fetch(objects, wanted, content_extension(content).text, waiter, payload, err);
}

bool objects_obtain_shipped(struct objects *objects, struct page *page, struct buffer *file,
                            struct page_verdict *verdict, struct error *err)
{
    assert(page_is_searched(page));
    struct content content = { .page = page, .form = PAGE_SHIPPED };
    struct buffer object = { 0 };
    bool ok = byte_cache_obtain(objects->cache, content, &object, err) &&
              verdict_read(&object, -1, (int64_t)object.size, verdict, err);
    if (ok && file) {
        *file = object;
        file->size = (size_t)verdict->bytes;
    } else {
        buffer_free(&object);
    }
    return ok;
}
