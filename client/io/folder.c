#include "client/io/folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "client/io/system.h"
#include "client/io/text.h"
#include "client/io/thread.h"

struct folder {
    struct transport transport;
    struct text path; /* The folder's, and then that of the file being read. */
    size_t root_length;
    void *(*read_file)(void *user, const char *path, size_t *size);
    void (*free_file)(void *user, void *bytes);
    void *user;
    struct backlog waiting;
    struct wakeup woken;
};

static void answer_from_file(struct folder *folder, struct request *request)
{
    folder->path.size = folder->root_length;
    if (!atlasd_text_add(&folder->path, request->path)) {
        atlasd_request_fail(request, OUT_OF_MEMORY);
        return;
    }
    const char *path = folder->path.data;
    size_t size = 0;
    char *bytes = folder->read_file ? folder->read_file(folder->user, path, &size)
                                    : atlasd_read_whole(path, request->limit, &size);
    if (bytes && size <= request->limit) {
        request->finished(request->context, &(struct reply){ .body = bytes, .size = size });
    } else {
        const char *why = folder->read_file ? "read_file gave nothing" : strerror(errno);
        struct atlasd_error error;
        atlasd_error_set(&error, "cannot read %s: %s", path, bytes ? strerror(EFBIG) : why);
        atlasd_request_fail(request, error.message);
    }
    if (!folder->read_file)
        free(bytes);
    else if (bytes && folder->free_file)
        folder->free_file(folder->user, bytes);
}

static void folder_run(struct transport *transport, int timeout_ms)
{
    struct folder *folder = (struct folder *)transport;
    struct request *request = atlasd_backlog_take(&folder->waiting);
    if (request)
        answer_from_file(folder, request);
    else
        atlasd_wakeup_wait(&folder->woken, timeout_ms);
}

static void folder_wake(struct transport *transport)
{
    atlasd_wakeup_set(&((struct folder *)transport)->woken);
}

static void folder_start(struct transport *transport, struct request *request)
{
    atlasd_backlog_add(&((struct folder *)transport)->waiting, request);
}

static void folder_cancel(struct transport *transport, struct request *request)
{
    atlasd_backlog_remove(&((struct folder *)transport)->waiting, request);
}

static void folder_cancel_all(struct transport *transport)
{
    ((struct folder *)transport)->waiting = (struct backlog){ 0 };
}

static void folder_close(struct transport *transport)
{
    struct folder *folder = (struct folder *)transport;
    atlasd_wakeup_free(&folder->woken);
    atlasd_text_free(&folder->path);
    free(folder);
}

struct transport *atlasd_folder_open(const char *path, const struct atlasd_options *options)
{
    struct folder *folder = malloc(sizeof *folder);
    if (!folder)
        return NULL;
    *folder = (struct folder){ .transport = { folder_start, folder_cancel, folder_cancel_all,
                                              folder_run, folder_wake, folder_close },
                               .root_length = strlen(path),
                               .read_file = options->read_file,
                               .free_file = options->free_file,
                               .user = options->user };
    atlasd_wakeup_init(&folder->woken);
    if (atlasd_text_add(&folder->path, path))
        return &folder->transport;
    folder_close(&folder->transport);
    return NULL;
}
