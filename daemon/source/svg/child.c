#include "source/svg/child.h"

#include <stdlib.h>
#include <string.h>

#ifdef HAVE_RSVG
#include "os/child.h"
#include "os/fs.h"
#include "os/thread.h"
#include "os/waker.h"
#include "source/svg/rsvg.h"

enum { NICENESS = 5 };

static struct parent parent;

struct guard {
    struct thread thread;
    struct waker done;
    int64_t time_limit;
};

/* Ends the process if the parent goes or the time is up. Both the clock and the CPU time must be
 * past the limit, so that neither a busy machine nor librsvg's own threads shorten it. */
static void watch(void *context)
{
    const struct guard *guard = context;
    const int fds[] = { guard->done.fd, parent.gone_fd };
    int64_t start = system_steady_time(), cpu_start = process_cpu_time();
    for (int64_t spent = 0; spent < guard->time_limit;
         spent = MIN(system_steady_time() - start, process_cpu_time() - cpu_start)) {
        unsigned ready = wait_readable(fds, 2, MAX(guard->time_limit - spent, 10 * MILLISECOND));
        if (ready & 1)
            return;
        if (ready) /* The parent sends nothing while it waits. */
            _Exit(EXIT_SUCCESS);
    }
    _Exit(SVG_CHILD_TOO_SLOW);
}

static void receive(void *data, size_t size)
{
    for (uint8_t *at = data; size;) {
        int64_t got = fs_read(parent.fd, at, size);
        if (got <= 0)
            _Exit(EXIT_SUCCESS);
        at += got;
        size -= got;
    }
}

static void answer(const struct svg_request *request, struct guard *guard, struct rsvg **svg)
{
    struct svg_reply reply = { 0 };
    struct buffer text = { 0 };
    if (!buffer_reserve(&text, request->text_size, &reply.err))
        _Exit(EXIT_FAILURE);
    receive(text.data, text.size = request->text_size);

    guard->time_limit = request->time_limit;
    if (!thread_start(&guard->thread, watch, guard))
        _Exit(EXIT_FAILURE);
    struct image picture = { 0 };
    if (request->action == SVG_OPEN)
        reply.ok = (*svg = rsvg_open(buffer_bytes(&text), &reply.size, &reply.err)) != NULL;
    else
        reply.ok = rsvg_paint(*svg, request->size, request->scale, &picture, &reply.err);
    waker_wake(&guard->done);
    thread_join(&guard->thread);
    waker_reset(&guard->done);

    if (!fs_write(parent.fd, &reply, sizeof reply) ||
        !fs_write(parent.fd, picture.pixels, picture.stride * picture.height))
        _Exit(EXIT_SUCCESS);
    image_free(&picture);
    buffer_free(&text);
}

static _Noreturn void run(void)
{
    parent = child_meet_parent();
    thread_give_way(NICENESS);
    struct guard guard;
    if (!waker_open(&guard.done))
        _Exit(EXIT_FAILURE);
    for (struct rsvg *svg = NULL;;) {
        struct svg_request request;
        receive(&request, sizeof request);
        if (request.action != SVG_PAINT) {
            rsvg_close(svg);
            svg = NULL;
        }
        if (request.action != SVG_CLOSE)
            answer(&request, &guard, &svg);
    }
}
#else
static _Noreturn void run(void)
{
    _Exit(EXIT_FAILURE);
}
#endif

void svg_child_run_if_asked(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], SVG_CHILD_ARGUMENT) == 0)
        run();
}
