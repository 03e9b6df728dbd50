/* An open folder keeps all those above it from being renamed. So only the top of a tree is open,
 * and the folders below it are merely numbered, by their locations. */
#include "os/notifier.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define uthash_fatal(message) abort()
#include <uthash.h>
#include <utlist.h>

#include "os/path.h"
#include "os/windows/fs_native.h"
#include "os/windows/notifier_listener.h"

enum { MAX_ROUNDS = 16 }; /* Of reading, in one call. */

struct folder {
    int number;
    int64_t id; /* Under Wine: which folder was last announced here. */
    UT_hash_handle by_location, by_number;
    char location[];
};

struct notifier {
    HANDLE event;
    struct listener *listeners;
    struct folder *by_location, *by_number;
    int last_number;
    struct notifier *next;
};

static struct notifier *notifiers;
static SRWLOCK notifiers_lock = SRWLOCK_INIT;

static struct notifier *notifier_of(int fd)
{
    struct notifier *notifier;
    AcquireSRWLockShared(&notifiers_lock);
    LL_SEARCH_SCALAR(notifiers, notifier, event, handle_of(fd));
    ReleaseSRWLockShared(&notifiers_lock);
    assert(notifier);
    return notifier;
}

const char *notifier_blind_spot(int folder_fd)
{
    char *location = native_location(native_handle(folder_fd));
    const char *reason = NULL;
    if (location && (_strnicmp(location, "//wsl$/", 7) == 0 ||
                     _strnicmp(location, "//wsl.localhost/", 16) == 0))
        reason = "Windows does not hear of changes in WSL's own files";
    else if (location && location[0] == '/')
        reason = "Windows can miss changes that others make on a network drive";
    free(location);
    return reason;
}

const char notifier_name[] = "ReadDirectoryChangesW";

int notifier_open(const char **reason)
{
    *reason = "Windows has run out of handles";
    struct notifier *notifier = calloc(1, sizeof *notifier);
    if (!notifier || !(notifier->event = CreateEventW(NULL, TRUE, FALSE, NULL))) {
        free(notifier);
        return -1;
    }
    AcquireSRWLockExclusive(&notifiers_lock);
    LL_PREPEND(notifiers, notifier);
    ReleaseSRWLockExclusive(&notifiers_lock);
    return fd_of(notifier->event);
}

static void stop_listening(struct notifier *notifier, struct listener *listener)
{
    LL_DELETE(notifier->listeners, listener);
    listener_close(listener);
}

static struct folder *folder_at(const struct notifier *notifier, const char *location)
{
    struct folder *folder;
    HASH_FIND(by_location, notifier->by_location, location, strlen(location), folder);
    return folder;
}

static struct listener *listener_at(const struct notifier *notifier, const char *location)
{
    struct listener *listener = notifier->listeners;
    while (listener && strcmp(listener->location, location) != 0)
        listener = listener->next;
    return listener;
}

void notifier_remove(int fd, int number)
{
    struct notifier *notifier = notifier_of(fd);
    struct folder *folder;
    HASH_FIND(by_number, notifier->by_number, &number, sizeof number, folder);
    if (!folder)
        abort();
    struct listener *listener = listener_at(notifier, folder->location);
    if (listener)
        stop_listening(notifier, listener);
    HASH_DELETE(by_location, notifier->by_location, folder);
    HASH_DELETE(by_number, notifier->by_number, folder);
    free(folder);
}

void notifier_close(int fd)
{
    struct notifier *notifier = notifier_of(fd);
    struct folder *folder, *next;
    HASH_ITER (by_number, notifier->by_number, folder, next)
        notifier_remove(fd, folder->number);
    AcquireSRWLockExclusive(&notifiers_lock);
    LL_DELETE(notifiers, notifier);
    ReleaseSRWLockExclusive(&notifiers_lock);
    CloseHandle(notifier->event);
    free(notifier);
}

static bool has_news(const struct notifier *notifier)
{
    for (const struct listener *listener = notifier->listeners; listener; listener = listener->next)
        if (listener_has_news(listener))
            return true;
    return false;
}

/* A request resets the event, though another listener may have set it. */
static void restore_event(const struct notifier *notifier)
{
    if (has_news(notifier))
        SetEvent(notifier->event);
}

static bool is_below(const char *location, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(location, folder, length) == 0 && location[length] &&
           (location[length] == '/' || folder[length - 1] == '/');
}

static int64_t id_at(const char *location)
{
    struct fs_info info;
    return fs_info_at(FS_CWD, location, FS_FOLLOW, &info) ? info.stamp.inode : 0;
}

/* Wine learns of a folder in a tree when that is opened, and goes on using the name that it had
 * then. It forgets one when a listener on it closes. */
static void announce_to_wine(const struct notifier *notifier, struct folder *folder)
{
    int64_t id = id_at(folder->location);
    if (id == folder->id)
        return;
    folder->id = id;
    struct listener *listener = listener_open(folder->location, NOTIFY_NAMES, notifier->event);
    if (listener)
        listener_close(listener);
    fs_close(fs_open(FS_CWD, folder->location, FS_SEARCH | FS_FOLLOW));
}

static void forget_announcements(const struct notifier *notifier, const char *top)
{
    for (struct folder *folder = notifier->by_number; folder; folder = folder->by_number.next)
        if (is_below(folder->location, top))
            folder->id = 0;
}

/* Whether news of it comes from a tree above it. The way down has to be numbered too. */
static bool is_in_tree(const struct notifier *notifier, const char *location)
{
    char *above = strdup(location);
    size_t top = path_top_length(PATH_STYLE_WINDOWS, location);
    bool is_in = false;
    while (!is_in && above && strlen(above) > top) {
        size_t length = strrchr(above, '/') - above;
        above[length > top ? length : top] = 0;
        if (!folder_at(notifier, above))
            break;
        const struct listener *listener = listener_at(notifier, above);
        is_in = listener && listener->scope == NOTIFY_TREE;
    }
    free(above);
    return is_in;
}

/* False if the folder is empty. */
static bool find_witness(struct listener *listener)
{
    struct fs_entries *entries = fs_entries_open(listener->location, FS_FOLLOW);
    const char *last = NULL;
    for (const char *name; entries && (name = fs_entries_next(entries));)
        last = name;
    free(listener->witness);
    listener->witness = last ? strdup(last) : NULL;
    fs_entries_close(entries);
    return last;
}

/* A folder that is deleted stays until it is closed. Wine does not say when that is wanted, so an
 * empty one is not kept open there. */
static bool must_let_go(struct listener *listener)
{
    return listener->scope != NOTIFY_NAMES && is_under_wine() && !find_witness(listener);
}

static bool cover(struct notifier *notifier, struct folder *folder, enum notifier_scope scope,
                  const char **reason)
{
    const char *location = folder->location;
    struct listener *listener = listener_at(notifier, location);
    bool is_covered = is_in_tree(notifier, location);
    if (listener && !is_covered && listener->scope >= scope && listener->id == id_at(location))
        return true;
    if (listener) {
        scope = scope > listener->scope ? scope : listener->scope;
        stop_listening(notifier, listener);
    }
    if (is_covered && is_under_wine())
        announce_to_wine(notifier, folder);
    if (is_covered)
        return true;
    forget_announcements(notifier, location);
    if (!(listener = listener_open(location, scope, notifier->event)))
        return false;
    if (must_let_go(listener)) {
        *reason = "under Wine an empty folder that is watched cannot be deleted";
        listener_close(listener);
        return false;
    }
    LL_APPEND(notifier->listeners, listener);
    return true;
}

int notifier_add(int fd, const char *location, enum notifier_scope scope, const char **reason)
{
    struct notifier *notifier = notifier_of(fd);
    *reason = "Windows refuses to watch it";
    struct folder *folder = folder_at(notifier, location);
    bool is_new = !folder;
    if (is_new) {
        size_t length = strlen(location);
        if (!(folder = calloc(1, sizeof *folder + length + 1)))
            return -1;
        folder->number = ++notifier->last_number;
        memcpy(folder->location, location, length + 1);
        HASH_ADD(by_location, notifier->by_location, location, length, folder);
        HASH_ADD(by_number, notifier->by_number, number, sizeof folder->number, folder);
    }
    int number = cover(notifier, folder, scope, reason) ? folder->number : -1;
    if (number < 0 && is_new)
        notifier_remove(fd, folder->number);
    restore_event(notifier);
    return number;
}

struct reading {
    struct notifier *notifier;
    const struct listener *listener;
    void (*take)(void *context, const struct notice *notice);
    void *context;
    char *last_written; /* To pass over repeats. */
    bool may_be_empty;  /* The listener's folder. */
};

static struct folder *folder_in(const struct reading *reading, const struct folder *parent,
                                const char *name)
{
    char *location = native_join(parent->location, name);
    struct folder *folder = folder_at(reading->notifier, location);
    free(location);
    return folder;
}

/* News may spell a name as the program did that used it: in another case, or as HEROID~1.PNG.
 * Gives the name that a listing has, for the caller to free, or NULL if there is no such file. */
static char *listed_name(const struct folder *folder, const char *name)
{
    char *location = native_join(folder->location, name);
    /* The search opens the folder, which would hinder a program that is deleting it. */
    wchar_t *wide = native_glance(location, 0, &(struct fs_info){ 0 }) ? wide_path(location) : NULL;
    WIN32_FIND_DATAW found;
    HANDLE search =
        wide ? FindFirstFileExW(wide, FindExInfoBasic, &found, FindExSearchNameMatch, NULL, 0)
             : INVALID_HANDLE_VALUE;
    free(wide);
    free(location);
    if (search == INVALID_HANDLE_VALUE)
        return NULL;
    FindClose(search);
    return narrow_text(found.cFileName, wcslen(found.cFileName));
}

static bool may_be_short(const char *name)
{
    const char *tilde = strchr(name, '~');
    return tilde && tilde > name && tilde[1] >= '1' && tilde[1] <= '9' && strcspn(name, ".") <= 8;
}

static void tell(const struct reading *reading, enum notice_kind kind, const struct folder *folder,
                 const char *name)
{
    reading->take(reading->context, &(struct notice){ kind, folder->number, name });
}

static void take_name(const struct reading *reading, const struct folder *folder, DWORD action,
                      const char *name)
{
    bool is_gone = action == FILE_ACTION_REMOVED || action == FILE_ACTION_RENAMED_OLD_NAME;
    /* Other folders may be as busy as the user's home. Wine spells a name that is there rightly. */
    bool is_art = reading->listener->scope == NOTIFY_TREE;
    char *listed = may_be_short(name) || (is_art && (is_gone || !is_under_wine()))
                       ? listed_name(folder, name)
                       : NULL;
    /* Only a listing tells what a short name stood for, or which spelling has gone. */
    if (listed ? is_gone && strcmp(listed, name) != 0 : may_be_short(name))
        tell(reading, NOTICE_FINISHED, folder, NULL);
    name = listed ? listed : name;

    struct folder *known = folder_in(reading, folder, name);
    if (known && action != FILE_ACTION_MODIFIED && is_under_wine()) {
        known->id = 0;
        forget_announcements(reading->notifier, known->location);
    }
    /* A folder is modified whenever a name in it is. */
    if (!known || action != FILE_ACTION_MODIFIED)
        tell(reading, action == FILE_ACTION_RENAMED_NEW_NAME ? NOTICE_MOVED_IN : NOTICE_TOUCHED,
             folder, name);
    free(listed);
}

static void take_change(void *context, DWORD action, char *path)
{
    struct reading *reading = context;
    bool is_write = action == FILE_ACTION_MODIFIED || action == FILE_ACTION_ADDED;
    if (is_write && reading->last_written && strcmp(reading->last_written, path) == 0)
        return;
    free(reading->last_written);
    reading->last_written = is_write ? strdup(path) : NULL;
    const char *witness = reading->listener->witness;
    reading->may_be_empty |= !is_write && witness && strcmp(path, witness) == 0;

    const struct folder *folder = folder_at(reading->notifier, reading->listener->location);
    for (char *slash; folder && (slash = strchr(path, '/')); path = slash + 1) {
        *slash = 0;
        const struct folder *below = folder_in(reading, folder, path);
        char *listed = below ? NULL : listed_name(folder, path);
        folder = listed ? folder_in(reading, folder, listed) : below;
        free(listed);
    }
    if (folder)
        take_name(reading, folder, action, path);
}

static void read_news(struct reading reading, struct listener *listener)
{
    reading.listener = listener;
    enum hearing hearing = listener_read(listener, take_change, &reading);
    free(reading.last_written);
    if (hearing == HEARD_SOME) {
        reading.may_be_empty = true;
        forget_announcements(reading.notifier, listener->location);
        reading.take(reading.context, &(struct notice){ .kind = NOTICE_OVERFLOW });
    }
    if (hearing == HEARD_LAST || (reading.may_be_empty && must_let_go(listener))) {
        const struct folder *folder = folder_at(reading.notifier, listener->location);
        stop_listening(reading.notifier, listener);
        tell(&reading, NOTICE_UNWATCHED, folder, NULL);
    }
}

void notifier_read(int fd, void (*take)(void *context, const struct notice *notice), void *context)
{
    struct notifier *notifier = notifier_of(fd);
    struct reading reading = { .notifier = notifier, .take = take, .context = context };
    for (int round = 0; round < MAX_ROUNDS && WaitForSingleObject(notifier->event, 0) == 0;
         round++) {
        ResetEvent(notifier->event);
        struct listener *listener, *next;
        LL_FOREACH_SAFE (notifier->listeners, listener, next)
            if (listener_has_news(listener))
                read_news(reading, listener);
        restore_event(notifier);
    }
}

bool notifier_is_drained(int fd)
{
    return !has_news(notifier_of(fd));
}
