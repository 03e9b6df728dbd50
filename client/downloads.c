#include "client/downloads.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "client/plan.h"
#include "client/upload.h"

enum {
    PAGES_AT_ONCE = MAX_WORKERS,
    WORTH_A_THREAD = 256 << 10, /* Bytes of a plane. */
    ROUNDS_BEFORE_GIVING_UP = 2,
    FIRST_RETRY_MS = 25,
    MAX_RETRIES = 6,
    MAX_STALL_DOUBLINGS = 4,
    MAX_FILE_BYTES = 1 << 30,
};

static void count_finished(struct update *update)
{
    if (--update->downloads_left == 0 && update->is_load && update->pages)
        update->downloads->pages_loading--;
}

static void retry_later(struct downloads *downloads, struct request *request)
{
    if (!downloads->retries.first)
        downloads->retry_at = atlasd_deadline(FIRST_RETRY_MS << request->retries);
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

static void drop(struct page_step *step)
{
    step->action = PAGE_DROP;
    step->page->planned.held = false;
}

/* Takes the plane's bytes, which are NULL if the reply has trouble. */
static void plane_decoded(struct job *job)
{
    const struct reply *reply = &job->reply;
    const char *wrong = job->wrong;
    struct page_step *step = job->request->context;
    struct downloads *downloads = step->update->downloads;
    struct request *request =
        job->request == &step->request ? &step->request : &step->alpha_request;
    if (request == &step->request) {
        step->planes.colour = job->plane.bytes;
        step->capacity = job->plane.capacity;
    } else {
        step->planes.alpha = job->plane.bytes;
    }
    job->plane.bytes = NULL;
    if (!wrong) {
        step->update->weight += atlasd_layout_plane_size(&step->layout);
        if (step->action != PAGE_PATCH)
            atlasd_reply_keep(reply);
    } else if (step->failure.message ||
               give_up(downloads, request, reply, wrong,
                       step->action == PAGE_PATCH ? NULL : &step->failure)) {
        drop(step);
    } else {
        return;
    }
    count_finished(step->update);
}

/* A patch is decoded on the spot, which is sooner than a thread could start on it. */
static void plane_arrived(const struct request *request, const struct reply *reply)
{
    struct page_step *step = request->context;
    struct downloads *downloads = step->update->downloads;
    size_t size = atlasd_layout_plane_size(&step->layout);
    struct job job = { .request = request, .reply = *reply, .wrong = reply->trouble };
    job.reply.path = request->path;
    if (!job.wrong && step->action != PAGE_PATCH && size >= WORTH_A_THREAD &&
        atlasd_crew_add(&downloads->crew, request, &job.reply, &step->layout))
        return;
    if (!job.wrong) {
        job.plane = atlasd_spares_take(NULL, size);
        job.wrong = job.plane.bytes
                        ? atlasd_texels_decode(&downloads->decoder, request->path, reply->body,
                                               reply->size, &step->layout, job.plane.bytes)
                        : OUT_OF_MEMORY;
    }
    plane_decoded(&job);
}

static void colour_arrived(void *context, const struct reply *reply)
{
    struct page_step *step = context;
    plane_arrived(&step->request, reply);
}

static void alpha_arrived(void *context, const struct reply *reply)
{
    struct page_step *step = context;
    plane_arrived(&step->alpha_request, reply);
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

static void start_request(struct update *update, struct request *request, size_t limit, void *step,
                          void (*finished)(void *, const struct reply *))
{
    if (!request->path)
        return;
    request->limit = limit;
    request->patience = 1 << update->downloads->stalls;
    request->context = step;
    request->finished = finished;
    request->priority = update->is_load ? 0 : INT_MAX;
    update->downloads->transport->start(update->downloads->transport, request);
    update->downloads_left++;
}

static void start_page(struct page_step *step)
{
    const struct layout *layout = &step->layout;
    if (atlasd_upload_is_possible(step->page->atlas->registry->client, layout->texture)) {
        start_request(step->update, &step->request, atlasd_texels_limit(step->request.path, layout),
                      step, colour_arrived);
        start_request(step->update, &step->alpha_request,
                      atlasd_texels_limit(step->alpha_request.path, layout), step, alpha_arrived);
    } else if (step->action == PAGE_CREATE) {
        struct atlasd_error error;
        atlasd_error_set(&error, "its texture format is %s, which needs options.create_gpu_texture",
                         atlasd_texture_names[layout->texture]);
        step->failure.message = strdup(error.message);
        if (!step->update->is_load) {
            step->update->downloads->setback = error;
            step->update->downloads->has_given_up = true;
        }
        drop(step);
    }
}

void atlasd_downloads_init(struct downloads *downloads, struct transport *transport,
                           struct spares *spares)
{
    downloads->transport = transport;
    downloads->crew =
        (struct crew){ .transport = transport, .spares = spares, .finished = plane_decoded };
}

void atlasd_downloads_free(struct downloads *downloads)
{
    atlasd_crew_dismiss(&downloads->crew);
    atlasd_decoder_free(&downloads->decoder);
}

void atlasd_downloads_start(struct downloads *downloads, struct update *update)
{
    update->downloads = downloads;
    for (struct page_step *step = update->pages; step; step = step->next)
        start_page(step);
    for (struct file_step *step = update->files; step; step = step->next)
        start_request(update, &step->request,
                      step->size < MAX_FILE_BYTES ? (size_t)step->size : MAX_FILE_BYTES, step,
                      file_arrived);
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

static struct request *unwanted_request(const struct update *update)
{
    if (!update->is_load || update->downloads_left == 0)
        return NULL;
    if (update->pages)
        return atlasd_plan_wants(update->pages->page) ? NULL : &update->pages->request;
    struct file_step *step = update->files;
    return step->epoch == atomic_load(&step->file->epoch) ? NULL : &step->request;
}

static void cancel(struct downloads *downloads, struct request *request)
{
    downloads->transport->cancel(downloads->transport, request);
    atlasd_backlog_remove(&downloads->retries, request);
    atlasd_crew_cancel(&downloads->crew, request);
}

void atlasd_downloads_drop_unwanted(struct downloads *downloads)
{
    struct update_queue kept = { 0 };
    for (struct update *update; (update = atlasd_queue_pop(&downloads->pending));) {
        struct request *request = unwanted_request(update);
        if (!request) {
            atlasd_queue_push(&kept, update);
            continue;
        }
        cancel(downloads, request);
        if (update->pages) {
            cancel(downloads, &update->pages->alpha_request);
            update->pages->page->planned.held = false;
            downloads->pages_loading--;
        }
        atlasd_update_free(update);
    }
    downloads->pending = kept;
}

void atlasd_downloads_abandon(struct downloads *downloads)
{
    downloads->transport->cancel_all(downloads->transport);
    atlasd_crew_cancel(&downloads->crew, NULL);
    atlasd_queue_clear(&downloads->pending);
    downloads->retries = (struct backlog){ 0 };
    downloads->has_given_up = false;
    downloads->pages_loading = 0;
    downloads->bad_rounds += downloads->round_is_bad;
    downloads->round_is_bad = false;
}
