#include "client/net/downloads.h"

#include <assert.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "client/io/clock.h"
#include "client/net/picture_files.h"
#include "client/net/wanted.h"

enum {
    PAGES_AT_ONCE = MAX_WORKERS,
    WORTH_A_THREAD = 256 << 10, /* Bytes of a plane. */
    ROUNDS_BEFORE_GIVING_UP = 2,
    FIRST_REFETCH_MS = 25,
    MAX_RETRIES = 6,
    MAX_STALL_DOUBLINGS = 4,
    MAX_FILE_BYTES = 1 << 30,
};

static void count_finished(struct update *update)
{
    assert(update->downloads_left > 0);
    if (--update->downloads_left == 0 && update->is_load && update->pages)
        update->downloads->pages_loading--;
}

static void retry_later(struct downloads *downloads, struct request *request)
{
    if (!downloads->retries.first)
        downloads->retry_at = atlasd_deadline(FIRST_REFETCH_MS << request->retries);
    request->retries++;
    atlasd_backlog_add(&downloads->retries, request);
}

/* True if the step is given up, with the reason in *failure. NULL is for one that cannot be. */
static bool give_up(struct downloads *downloads, struct request *request, const struct reply *reply,
                    const char *wrong, struct failure *failure)
{
    struct atlasd_error error;
    if (reply->trouble)
        atlasd_error_set(&error, "%s", reply->trouble);
    else
        atlasd_error_set(&error, "%s: %s", request->path, wrong);
    bool is_alone = failure && !reply->stalled && downloads->bad_rounds >= ROUNDS_BEFORE_GIVING_UP;
    bool is_cut = reply->unreachable && !downloads->is_offline;
    if (is_alone || !reply->expired)
        downloads->setback = error;
    if (is_alone && is_cut && request->retries < MAX_RETRIES) {
        retry_later(downloads, request);
        return false;
    }
    if (is_alone && (failure->message = strdup(error.message))) {
        failure->is_cut = is_cut;
        downloads->has_given_up = true;
        return true;
    }
    if (reply->stalled && !downloads->round_is_bad && downloads->stalls < MAX_STALL_DOUBLINGS)
        downloads->stalls++;
    downloads->round_is_bad = true;
    downloads->troubled(downloads->context, reply, error.message);
    return false;
}

static void drop_page(struct page_step *step)
{
    step->action = PAGE_DROP;
    step->page->net.held = false;
}

/* Takes the plane's bytes, which are NULL if the reply has trouble. */
static void plane_decoded(struct job *job)
{
    job->reply.path = job->request->path;
    const struct reply *reply = &job->reply;
    const char *wrong = job->wrong;
    struct plane_request *plane = job->request->context;
    struct page_step *step = plane->step;
    step->planes.at[plane - step->requests] = job->plane;
    job->plane.bytes = NULL;
    if (!wrong) {
        step->update->weight += atlasd_shape_plane_size(&job->shape);
        if (step->action != PAGE_PATCH)
            atlasd_reply_keep(reply);
    } else if (step->failure.message ||
               give_up(step->update->downloads, &plane->request, reply, wrong,
                       step->action == PAGE_PATCH ? NULL : &step->failure)) {
        drop_page(step);
    } else {
        return;
    }
    count_finished(step->update);
}

/* A patch is decoded on the spot, which is sooner than a thread could start on it. */
static void plane_arrived(void *context, const struct reply *reply)
{
    const struct plane_request *plane = context;
    const struct request *request = &plane->request;
    struct page_step *step = plane->step;
    struct downloads *downloads = step->update->downloads;
    struct job job = { .request = request, .reply = *reply, .wrong = reply->trouble };
    job.reply.path = request->path;
    if (!job.wrong && step->page->atlas->is_picture)
        job.wrong = atlasd_picture_arrived(step, reply, &job.reply.path);
    step->shape.hook = step->page->atlas->registry->hook;
    job.shape = atlasd_shape_of_plane(&step->shape, (int)(plane - step->requests));
    size_t size = atlasd_shape_plane_size(&job.shape);
    if (!job.wrong && step->action != PAGE_PATCH && size >= WORTH_A_THREAD &&
        atlasd_workers_add(&downloads->workers, request, &job.reply, &job.shape))
        return;
    if (!job.wrong) {
        job.plane = atlasd_pool_take(NULL, size);
        job.wrong = job.plane.bytes
                        ? atlasd_texels_decode(&downloads->decoder, job.reply.path, reply->body,
                                               reply->size, &job.shape, job.plane.bytes)
                        : OUT_OF_MEMORY;
    }
    plane_decoded(&job);
}

static void file_arrived(void *context, const struct reply *reply)
{
    struct file_step *step = context;
    const char *wrong = reply->trouble;
    if (!wrong && (int64_t)reply->size != step->size)
        wrong = "it is not of the size that was promised";
    if (!wrong && !atlasd_text_append(&step->bytes, reply->body, reply->size))
        wrong = OUT_OF_MEMORY;
    if (wrong && !give_up(step->update->downloads, &step->request, reply, wrong, &step->failure))
        return;
    if (!wrong)
        atlasd_reply_keep(reply);
    step->update->weight += step->bytes.size;
    count_finished(step->update);
}

static void start_request(struct update *update, struct request *request, size_t limit,
                          void *context, void (*finished)(void *, const struct reply *))
{
    if (!request->path)
        return;
    request->limit = limit;
    request->patience = 1 << update->downloads->stalls;
    request->context = context;
    request->finished = finished;
    request->priority = update->is_load ? 0 : INT_MAX;
    update->downloads->transport->start(update->downloads->transport, request);
    update->downloads_left++;
}

static size_t file_limit(int64_t promised)
{
    return promised < MAX_FILE_BYTES ? (size_t)promised : MAX_FILE_BYTES;
}

static void start_page(struct page_step *step)
{
    const struct shape *shape = &step->shape;
    if (shape->texture == TEXTURE_RGBA8 || !step->page->atlas->registry->only_rgba8) {
        for (int i = 0; i < WIRE_MAX_PLANES; i++) {
            if (!shape_has_plane(shape, i))
                continue;
            struct shape alone = atlasd_shape_of_plane(shape, i);
            struct plane_request *plane = &step->requests[i];
            plane->step = step;
            size_t limit =
                step->page->atlas->is_picture
                    ? file_limit(json_integer_value(json_object_get(step->source, "bytes")))
                    : atlasd_texels_limit(plane->request.path, &alone);
            start_request(step->update, &plane->request, limit, plane, plane_arrived);
        }
    } else if (step->action == PAGE_CREATE) {
        struct atlasd_error error;
        atlasd_error_set(&error, "its texture format is %s, which needs options.create_gpu_texture",
                         atlasd_textures[shape->texture].name);
        step->failure.message = strdup(error.message);
        if (!step->update->is_load) {
            step->update->downloads->setback = error;
            step->update->downloads->has_given_up = true;
        }
        drop_page(step);
    }
}

void atlasd_downloads_init(struct downloads *downloads, struct transport *transport,
                           struct pixel_pool *pool)
{
    downloads->transport = transport;
    downloads->workers =
        (struct workers){ .transport = transport, .pool = pool, .finished = plane_decoded };
}

void atlasd_downloads_free(struct downloads *downloads)
{
    atlasd_workers_stop(&downloads->workers);
    atlasd_decoder_free(&downloads->decoder);
}

void atlasd_downloads_start(struct downloads *downloads, struct update *update)
{
    update->downloads = downloads;
    for (struct page_step *step = update->pages; step; step = step->next)
        start_page(step);
    for (struct file_step *step = update->files; step; step = step->next)
        start_request(update, &step->request, file_limit(step->size), step, file_arrived);
    if (update->is_load && update->pages && update->downloads_left > 0)
        downloads->pages_loading++;
    atlasd_queue_push(&downloads->pending, update);
}

bool atlasd_downloads_have_room(const struct downloads *downloads)
{
    return downloads->pages_loading < PAGES_AT_ONCE;
}

int atlasd_downloads_retry(struct downloads *downloads)
{
    int left = downloads->retries.first ? atlasd_time_left(downloads->retry_at) : ATLASD_FOREVER;
    for (struct request *request;
         left == 0 && (request = atlasd_backlog_take(&downloads->retries));)
        downloads->transport->start(downloads->transport, request);
    return left;
}

struct update *atlasd_downloads_take(struct downloads *downloads)
{
    return atlasd_queue_take_ready(&downloads->pending, true);
}

static bool is_unwanted(const struct update *update)
{
    if (!update->is_load || update->downloads_left == 0)
        return false;
    return update->pages ? !atlasd_page_is_wanted(update->pages->page)
                         : update->files->epoch != atomic_load(&update->files->file->epoch);
}

static void cancel_download(struct downloads *downloads, struct request *request)
{
    downloads->transport->cancel(downloads->transport, request);
    atlasd_backlog_remove(&downloads->retries, request);
    atlasd_workers_cancel(&downloads->workers, request);
}

void atlasd_downloads_drop_unwanted(struct downloads *downloads)
{
    struct update_queue kept = { 0 };
    for (struct update *update; (update = atlasd_queue_pop(&downloads->pending));) {
        if (!is_unwanted(update)) {
            atlasd_queue_push(&kept, update);
            continue;
        }
        if (update->pages) {
            for (int plane = 0; plane < WIRE_MAX_PLANES; plane++)
                cancel_download(downloads, &update->pages->requests[plane].request);
            update->pages->page->net.held = false;
            downloads->pages_loading--;
        } else {
            cancel_download(downloads, &update->files->request);
        }
        atlasd_update_free(update);
    }
    downloads->pending = kept;
}

void atlasd_downloads_abandon(struct downloads *downloads)
{
    downloads->transport->cancel_all(downloads->transport);
    atlasd_workers_cancel(&downloads->workers, NULL);
    atlasd_queue_clear(&downloads->pending);
    downloads->retries = (struct backlog){ 0 };
    downloads->has_given_up = false;
    downloads->pages_loading = 0;
    downloads->bad_rounds += downloads->round_is_bad;
    downloads->round_is_bad = false;
}
