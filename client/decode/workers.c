#include "client/decode/workers.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "client/io/text.h"

bool atlasd_workers_add(struct workers *workers, const struct request *request,
                        const struct reply *reply, const struct shape *shape)
{
    size_t path_size = strlen(reply->path) + 1;
    struct job *job = malloc(sizeof *job + reply->size + path_size);
    if (!job)
        return false;
    char *copies = (char *)(job + 1);
    *job = (struct job){ .request = request, .reply = *reply, .shape = *shape };
    job->reply.body = memcpy(copies, reply->body, reply->size);
    job->reply.path = memcpy(copies + reply->size, reply->path, path_size);
    *(workers->waiting ? &workers->last_waiting->next : &workers->waiting) = job;
    workers->last_waiting = job;
    return true;
}

static void decode_job(struct job *job)
{
    struct decoder decoder = { 0 };
    job->wrong = atlasd_texels_decode(&decoder, job->reply.path, job->reply.body, job->reply.size,
                                      &job->shape, job->plane.bytes);
    atlasd_decoder_free(&decoder);
}

static void worker_main(void *context)
{
    struct worker *worker = context;
    decode_job(worker->job);
    atomic_store(&worker->is_done, true);
    worker->transport->wake(worker->transport);
}

static void end_job(struct workers *workers, struct job *job)
{
    if (job->request)
        workers->finished(job);
    free(job->plane.bytes);
    free(job);
}

static void join_worker(struct workers *workers, struct worker *worker)
{
    atlasd_thread_join(&worker->thread);
    end_job(workers, worker->job);
    worker->job = NULL;
}

/* Leaves the worker free if the job has ended already. */
static void start_next(struct workers *workers, struct worker *worker)
{
    assert(!worker->job);
    struct job *job = workers->waiting;
    workers->waiting = job->next;
    /* A page in another format may be kept, to be patched, and so is given no room to spare. */
    struct pixel_pool *pool = job->shape.texture == TEXTURE_RGBA8 ? workers->pool : NULL;
    if (job->request)
        job->plane = atlasd_pool_take(pool, atlasd_shape_plane_size(&job->shape));
    job->wrong = OUT_OF_MEMORY;
    if (job->plane.bytes) {
        *worker = (struct worker){ .job = job, .transport = workers->transport };
        if (atlasd_thread_start(&worker->thread, worker_main, worker))
            return;
        worker->job = NULL;
        decode_job(job);
    }
    end_job(workers, job);
}

static int worker_count(void)
{
    int cores = atlasd_core_count();
    return cores < MAX_WORKERS ? cores : MAX_WORKERS;
}

void atlasd_workers_tend(struct workers *workers)
{
    for (struct worker *worker = workers->at; worker < workers->at + MAX_WORKERS; worker++)
        if (worker->job && atomic_load(&worker->is_done))
            join_worker(workers, worker);
    int count = workers->waiting ? worker_count() : 0;
    for (struct worker *worker = workers->at; worker < workers->at + count; worker++)
        while (!worker->job && workers->waiting)
            start_next(workers, worker);
}

static void cancel_if_of(struct job *job, const struct request *request)
{
    if (job && (!request || job->request == request))
        job->request = NULL;
}

void atlasd_workers_cancel(struct workers *workers, const struct request *request)
{
    for (struct job *job = workers->waiting; job; job = job->next)
        cancel_if_of(job, request);
    for (int i = 0; i < MAX_WORKERS; i++)
        cancel_if_of(workers->at[i].job, request);
}

void atlasd_workers_stop(struct workers *workers)
{
    atlasd_workers_cancel(workers, NULL);
    for (struct worker *worker = workers->at; worker < workers->at + MAX_WORKERS; worker++)
        if (worker->job)
            join_worker(workers, worker);
    atlasd_workers_tend(workers);
}
