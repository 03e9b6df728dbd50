#include "os/windows/notifier_listener.h"

#include <stdlib.h>
#include <string.h>

#include "os/windows/fs_native.h"

#define NAME_CHANGES (FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME)
#define ALL_CHANGES                                                                                \
    (NAME_CHANGES | FILE_NOTIFY_CHANGE_SIZE | FILE_NOTIFY_CHANGE_LAST_WRITE |                      \
     FILE_NOTIFY_CHANGE_ATTRIBUTES | FILE_NOTIFY_CHANGE_SECURITY)

/* Between two requests the system keeps the news. */
static bool ask(struct listener *listener)
{
    listener->is_pending = ReadDirectoryChangesW(
        listener->folder, listener->news, sizeof listener->news, listener->scope == NOTIFY_TREE,
        listener->scope == NOTIFY_NAMES ? NAME_CHANGES : ALL_CHANGES, NULL, &listener->request,
        NULL);
    return listener->is_pending;
}

struct listener *listener_open(const char *location, enum notifier_scope scope, HANDLE event)
{
    struct listener *listener = calloc(1, sizeof *listener);
    if (!listener)
        return NULL;
    struct opening opening = { .access = FILE_LIST_DIRECTORY,
                               .options = FILE_DIRECTORY_FILE,
                               .is_async = true,
                               .way = FS_NO_SYMLINKS | FS_AT_ONCE };
    struct fs_info info;
    listener->scope = scope;
    listener->request.hEvent = event;
    if ((listener->location = strdup(location)) &&
        (listener->folder = native_open(FS_CWD, location, &opening)) &&
        native_info(listener->folder, &info) && ask(listener)) {
        listener->id = info.stamp.inode;
        return listener;
    }
    listener_close(listener);
    return NULL;
}

bool listener_has_news(const struct listener *listener)
{
    return *(const volatile ULONG_PTR *)&listener->request.Internal != STATUS_PENDING;
}

void listener_close(struct listener *listener)
{
    if (listener->is_pending)
        CancelIoEx(listener->folder, &listener->request);
    /* The event is shared, so it cannot tell when the system has done with the buffer. */
    for (DWORD pause = 0; listener->is_pending && !listener_has_news(listener); pause = 1)
        WaitForSingleObject(GetCurrentProcess(), pause);
    native_close(listener->folder);
    free(listener->location);
    free(listener->witness);
    free(listener);
}

enum hearing listener_read(struct listener *listener,
                           void (*take)(void *context, DWORD action, char *path), void *context)
{
    DWORD size = 0;
    listener->is_pending = false;
    if (!GetOverlappedResult(listener->folder, &listener->request, &size, FALSE) &&
        GetLastError() != ERROR_NOTIFY_ENUM_DIR)
        return HEARD_LAST; /* The folder is being deleted, or its drive has gone. */

    bool is_whole = size > 0;
    for (DWORD at = 0; at < size;) {
        const FILE_NOTIFY_INFORMATION *change = (const void *)((const char *)listener->news + at);
        char *path = narrow_text(change->FileName, change->FileNameLength / sizeof(wchar_t));
        for (char *slash = path; slash && (slash = strchr(slash, '\\'));)
            *slash = '/';
        if (path)
            take(context, change->Action, path);
        else
            is_whole = false;
        free(path);
        at = change->NextEntryOffset ? at + change->NextEntryOffset : size;
    }
    return !ask(listener) ? HEARD_LAST : is_whole ? HEARD_ALL : HEARD_SOME;
}
