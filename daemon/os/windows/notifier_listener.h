/* One open folder on which ReadDirectoryChangesW is always pending. */
#ifndef OS_WINDOWS_NOTIFIER_LISTENER_H
#define OS_WINDOWS_NOTIFIER_LISTENER_H
#include "os/notifier.h"
#include "os/windows/windows.h"

enum { NEWS_SIZE = 64 << 10 }; /* A network drive refuses more. */

struct listener {
    char *location;
    char *witness; /* Under Wine: a name in it, which shows that it is not empty. */
    int64_t id;
    enum notifier_scope scope;
    HANDLE folder;
    OVERLAPPED request;
    bool is_pending;
    DWORD news[NEWS_SIZE / sizeof(DWORD)];
    struct listener *next;
};

/* News sets the event, and asking for more may reset it. NULL on failure. */
struct listener *listener_open(const char *location, enum notifier_scope scope, HANDLE event);
void listener_close(struct listener *listener);
bool listener_has_news(const struct listener *listener);

enum hearing { HEARD_ALL, HEARD_SOME, HEARD_LAST }; /* LAST: close it. */

/* Once it has news. A path starts in the folder, and `take` may write to it. */
enum hearing listener_read(struct listener *listener,
                           void (*take)(void *context, DWORD action, char *path), void *context);

#endif
