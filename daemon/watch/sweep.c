#include "watch/sweep.h"

#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "watch/coverage.h"
#include "watch/hot.h"
#include "watch/probe.h"
#include "watch/scan.h"
#include "watch/scope.h"

#define SLICE_TIME MILLISECOND

static void close_folder(struct sweep *sweep)
{
    fs_entries_close(sweep->entries);
    release(sweep->folder);
    *sweep = (struct sweep){ .last_key = sweep->last_key };
}

void sweep_clear(struct sweep *sweep)
{
    close_folder(sweep);
    free(sweep->last_key);
    sweep->last_key = NULL;
}

/* A file is read once more when its stamp can no longer hide a write. Where stamps are whole
 * seconds, a second save may well hide meanwhile. */
static bool is_worth_repeating(const struct watch *watch, struct stamp stamp)
{
    return stamp_is_settled(stamp, watch->now) || stamp.ctime % SECOND == 0;
}

static void check_name(struct watch *watch, const struct sweep *sweep, const char *name)
{
    struct node *folder = sweep->folder;
    struct stamp stamp;
    switch (probe_name(watch, folder, fs_entries_folder(sweep->entries), name, &stamp)) {
    case FOUND_SAME:
        return;
    case FOUND_SAVED:
        hot_suspect(watch, folder, name, stamp);
        return;
    case FOUND_UNSETTLED:
        if (!map_find(watch->polled, folder->key) || !is_worth_repeating(watch, stamp))
            return;
        break;
    case FOUND_OTHER:
        break;
    }
    probe_enqueue(watch, node_child(watch, folder, name));
}

static void begin_folder(struct watch *watch, struct sweep *sweep, struct node *folder)
{
    sweep->folder = retain(folder);
    sweep->entries = fs_entries_open(node_contents(folder), FS_NO_SYMLINKS | FS_YIELDS);
    int fd = sweep->entries ? fs_entries_folder(sweep->entries) : -1;
    if (fd < 0 || !fs_info(fd, &sweep->info) || !node_is_folder(folder, &sweep->info) ||
        scan_finds_marker(watch, folder, fd) != folder->is_marked) {
        probe_enqueue(watch, folder);
        close_folder(sweep);
        return;
    }
    if (map_find(watch->polled, folder->key)) { /* The notifier may have room for it by now. */
        map_remove(&watch->polled, folder->key);
        coverage_begin(watch, folder, fd, sweep->info.device);
    }
    node_stamp_folder(watch, folder, &sweep->info);
    sweep->listing = ++watch->listings;
    sweep->unlisted = map_count(folder->children);

    const char *only = folder->is_marked ? watch->options.marker : watch->options.only;
    if (only) {
        check_name(watch, sweep, only);
        if (watch->options.also)
            check_name(watch, sweep, watch->options.also);
        close_folder(sweep);
    }
}

static void list_next(struct watch *watch, struct sweep *sweep)
{
    const char *name = fs_entries_next(sweep->entries);
    if (!name) {
        if (errno || (sweep->unlisted && !probe_is_in_place(sweep->folder)))
            probe_enqueue(watch, sweep->folder);
        else if (sweep->unlisted)
            scan_unlisted(watch, sweep->folder, fs_entries_folder(sweep->entries), sweep->listing);
        close_folder(sweep);
    } else if (!scope_skips(watch, name)) {
        struct node *child = map_get(sweep->folder->children, name);
        if (child && child->listing < sweep->listing) {
            child->listing = sweep->listing;
            sweep->unlisted--;
        }
        check_name(watch, sweep, name);
    }
}

static void visit(struct watch *watch, struct sweep *sweep, enum sweep_kind kind)
{
    const char *key = sweep->last_key;
    struct node *polled = map_get(watch->polled, key);
    struct node *folder = map_get(watch->folders, key);
    if (kind == SWEEP_STAMPS) {
        if (folder)
            probe_folder(watch, folder);
    } else if (kind == SWEEP_NAMES || !polled) {
        map_remove(&watch->stale, key);
        if (folder)
            begin_folder(watch, sweep, folder);
        else if (polled) /* It could not be read. */
            probe_enqueue(watch, polled);
    }
}

static bool step(struct watch *watch, struct sweep *sweep, enum sweep_kind kind,
                 const struct map *folders)
{
    if (sweep->entries) {
        list_next(watch, sweep);
        return true;
    }
    const struct map *next = map_next(folders, "", sweep->last_key);
    free(sweep->last_key);
    sweep->last_key = next ? xstrdup(next->key) : NULL;
    if (next)
        visit(watch, sweep, kind);
    return next;
}

bool sweep_slice(struct watch *watch, struct sweep *sweep, enum sweep_kind kind,
                 const struct map *folders)
{
    if (sweep->entries && !node_is_folder(sweep->folder, &sweep->info))
        close_folder(sweep);
    int64_t end = clock_steady() + SLICE_TIME;
    retain(folders);
    /* Between folders is the best place to stop, so the last one gets a little longer. */
    while (step(watch, sweep, kind, folders) &&
           clock_steady() < end + (sweep->entries ? SLICE_TIME / 2 : 0))
        continue;
    release(folders);
    if (sweep->entries)
        fs_let_go(fs_entries_folder(sweep->entries));
    scan_queued(watch);
    return !sweep->last_key;
}
