#include "source/svg/drawing.h"

#include <assert.h>
#include <stdlib.h>

#include "base/abandon.h"
#include "base/memory.h"
#include "os/child.h"
#include "os/lock.h"
#include "os/waker.h"
#include "protocol/profile.h"
#include "source/svg/child.h"

enum {
    USUAL_SECONDS = 10,
    MOST_SECONDS = 86400,
    PIXELS_PER_EXTRA_LIMIT = 32 << 20,
    /* A child keeps to its own limit. After so many times that, it is stuck or starved. */
    PATIENCE = 10,
    MAX_IDLE = 8,
};
#define ABANDON_CHECK_INTERVAL (5 * MILLISECOND)

struct drawing {
    struct child child;
    bool is_alive;
    struct size size;
};

/* Starting a child and loading librsvg take several times as long as a usual drawing. Any number
 * may be at work, so that no drawing waits for another. */
static struct {
    struct lock lock;
    struct child children[MAX_IDLE];
    size_t count;
} idle = { .lock = LOCK_INITIALIZER(RANK_LEAF) };

static bool take_idle(struct child *child)
{
    lock_take(&idle.lock);
    bool has_one = idle.count > 0;
    if (has_one)
        *child = idle.children[--idle.count];
    lock_drop(&idle.lock);
    return has_one;
}

static bool put_idle(struct child child)
{
    lock_take(&idle.lock);
    bool has_room = idle.count < MAX_IDLE;
    if (has_room)
        idle.children[idle.count++] = child;
    lock_drop(&idle.lock);
    return has_room;
}

static bool find_child(struct child *child, struct error *err)
{
    while (take_idle(child)) {
        if (!wait_readable(&child->fd, 1, 0))
            return true;
        child_end(child, 0); /* It was killed meanwhile. */
    }
    return child_start(child, (const char *[]){ "atlasd", SVG_CHILD_ARGUMENT, NULL }) ||
           error_set(err, errno, "cannot start a process to draw it");
}

static int64_t time_limit_for(struct size size)
{
    const char *setting = getenv("ATLASD_SVG_SECONDS");
    double seconds = setting ? atlasd_parse_number(setting) : 0;
    seconds = seconds > 0 ? MIN(seconds, MOST_SECONDS) : USUAL_SECONDS;
    return (int64_t)(seconds * (1 + (double)size_area(size) / PIXELS_PER_EXTRA_LIMIT) * SECOND);
}

/* Sets errno. */
static bool await_reply(const struct child *child, int64_t timeout)
{
    int64_t start = system_steady_time();
    while (!wait_readable(&child->fd, 1, ABANDON_CHECK_INTERVAL)) {
        bool is_abandoned = work_is_abandoned();
        if (is_abandoned || system_steady_time() - start > timeout) {
            errno = is_abandoned ? ECANCELED : ETIMEDOUT;
            return false;
        }
    }
    return true;
}

/* `code` is why it did not answer. */
static bool give_up(struct drawing *drawing, int code, int64_t time_limit, struct error *err)
{
    int status = child_end(&drawing->child, code == EPIPE ? SECOND : 0);
    drawing->is_alive = false;
    if (code == ECANCELED)
        return error_set(err, code, "is no longer needed");
    if (code == ETIMEDOUT || status == SVG_CHILD_TOO_SLOW)
        return error_set(err, 0,
                         "takes longer to draw than the limit of %.1f seconds; simplify its "
                         "filters, or export it as a PNG",
                         (double)time_limit / SECOND);
    if (status < 0)
        return error_set(err, 0, "librsvg crashed or was killed while drawing it (signal %d)",
                         -status);
    return error_set(err, 0, "the process that draws it ended with status %d", status);
}

/* Fills `picture`, which has the request's size. */
static bool ask(struct drawing *drawing, struct svg_request request, struct bytes text,
                const struct image *picture, struct error *err)
{
    assert(drawing->is_alive);
    request.text_size = text.size;
    request.time_limit = time_limit_for(request.size);
    int64_t timeout = PATIENCE * MAX(request.time_limit, SECOND);
    struct child *child = &drawing->child;
    struct svg_reply reply;
    if (!child_write(child, &request, sizeof request, timeout) ||
        !child_write(child, text.data, text.size, timeout) || !await_reply(child, timeout) ||
        !child_read(child, &reply, sizeof reply, timeout) ||
        (reply.ok &&
         !child_read(child, picture->pixels, picture->stride * picture->height, timeout)))
        return give_up(drawing, errno, request.time_limit, err);
    if (!reply.ok)
        *err = reply.err;
    else if (request.action == SVG_OPEN)
        drawing->size = reply.size;
    return reply.ok;
}

struct drawing *drawing_open(struct bytes text, struct error *err)
{
    struct drawing *drawing = xcalloc(1, sizeof *drawing);
    drawing->is_alive = find_child(&drawing->child, err);
    if (drawing->is_alive &&
        ask(drawing, (struct svg_request){ .action = SVG_OPEN }, text, &(struct image){ 0 }, err))
        return drawing;
    drawing_close(drawing);
    return NULL;
}

void drawing_close(struct drawing *drawing)
{
    static const struct svg_request request = { .action = SVG_CLOSE };
    if (drawing && drawing->is_alive &&
        !(child_write(&drawing->child, &request, sizeof request, 0) && put_idle(drawing->child)))
        child_end(&drawing->child, 0);
    free(drawing);
}

struct size drawing_size(const struct drawing *drawing)
{
    return drawing->size;
}

bool drawing_paint(struct drawing *drawing, struct size size, const double scale[2],
                   struct image *picture, struct error *err)
{
    if (!image_create(picture, size, err))
        return false;
    const struct svg_request request = { SVG_PAINT, .size = size, .scale = { scale[0], scale[1] } };
    bool ok = ask(drawing, request, (struct bytes){ 0 }, picture, err);
    if (!ok)
        image_free(picture);
    return ok;
}
