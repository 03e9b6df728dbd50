#include "watch/watch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "os/notifier.h"
#include "watch/coverage.h"
#include "watch/hot.h"
#include "watch/poller.h"
#include "watch/scan.h"
#include "watch/scope.h"

static void enqueue_all(struct watch *watch, const struct map *nodes)
{
    MAP_EACH (entry, nodes)
        node_enqueue(watch, entry->value);
}

static void enqueue_roots(struct watch *watch)
{
    for (size_t i = 0; i < watch->options.root_count; i++)
        node_enqueue(watch, watch->roots[i]);
}

static void enqueue_changed(struct watch *watch, struct node *node)
{
    node->changed = true;
    node_enqueue(watch, node);
}

static void note_name(struct watch *watch, struct node *node, enum notice_kind kind)
{
    if (kind == NOTICE_ATTRIBUTES) {
        node_enqueue(watch, node);
    } else if (kind == NOTICE_TOUCHED || kind == NOTICE_MOVED_IN) {
        node->writing = kind == NOTICE_MOVED_IN ? WRITING_ENDED : WRITING_PAUSED;
        node_settle(watch, node);
    } else if (kind == NOTICE_WRITTEN) {
        node->created = false;
        node->writing = WRITING_BEGUN;
        node_wait(watch, node);
    } else {
        node->created = kind == NOTICE_CREATED;
        node->writing = node->created ? WRITING_UNHEARD : WRITING_ENDED;
        map_remove(&watch->waiting, node->key);
        enqueue_changed(watch, node);
    }
}

static void take_notice(void *context, const struct notice *notice)
{
    struct watch *watch = context;
    if (notice->kind == NOTICE_OVERFLOW) {
        log_info("the notifier's queue overflowed, so every folder is scanned again");
        enqueue_roots(watch);
        return;
    }
    struct map *roots = coverage_find(watch->by_outer_descriptor, notice->folder);
    MAP_EACH (entry, roots) {
        struct node *root = entry->value;
        if (notice->name && strcmp(notice->name, root->name) == 0)
            enqueue_changed(watch, root);
    }
    release(roots);

    const char *marker = watch->options.marker;
    bool concerns_folder = !notice->name || (marker && strcmp(notice->name, marker) == 0);
    if (!concerns_folder && scope_skips(watch, notice->name))
        return;
    struct map *folders = coverage_find(watch->by_descriptor, notice->folder);
    MAP_EACH (entry, folders) {
        if (notice->kind == NOTICE_UNWATCHED)
            node_wait(watch, entry->value);
        else if (!concerns_folder)
            note_name(watch, node_child(watch, entry->value, notice->name), notice->kind);
        else
            enqueue_changed(watch, entry->value);
    }
    release(folders);
}

static void read_events(struct watch *watch)
{
    if (watch->fd >= 0)
        notifier_read(watch->fd, take_notice, watch);
}

static void end_waits(struct watch *watch, int64_t until)
{
    struct map *waiting = retain(watch->waiting);
    MAP_EACH (entry, waiting) {
        struct node *node = entry->value;
        if (node->quiet_at <= until) {
            map_remove(&watch->waiting, node->key);
            node->created = false;
            node->has_stayed = !node->is_settling;
            enqueue_changed(watch, node);
        }
    }
    release(waiting);
}

static void describe_polling(struct watch *watch)
{
    free(watch->polling_reason);
    watch->polling_reason = NULL;
    if (!watch->polled)
        return;
    const struct node *first = first_node(watch->polled);
    size_t count = map_count(watch->polled);
    watch->polling_reason =
        count == 1 ? xformat("%s is polled, because %s", first->location, first->polled_because)
                   : xformat("%zu folders are polled, first %s, because %s", count, first->location,
                             first->polled_because);
}

struct watch *watch_open(const struct watch_options *options)
{
    struct watch *watch = xcalloc(1, sizeof *watch);
    watch->options = *options;
    watch->hot = hot_new();
    watch->fd = options->mode == WATCH_AUTO ? notifier_open(&watch->no_notifier_because) : -1;
    watch->roots = xcalloc(options->root_count, sizeof(struct node *));
    for (size_t i = 0; i < options->root_count; i++)
        watch->roots[i] = node_new_root(watch, (int)i);
    enqueue_roots(watch);
    scan_queued(watch);
    watch->poller = poller_new();
    describe_polling(watch);
    return watch;
}

void watch_close(struct watch *watch)
{
    if (!watch)
        return;
    if (watch->fd >= 0)
        notifier_close(watch->fd);
    poller_free(watch->poller);
    hot_free(watch->hot);
    release(watch->waiting);
    release(watch->polled);
    release(watch->folders);
    release(watch->stale);
    release(watch->hard_linked);
    release(watch->by_descriptor);
    release(watch->by_outer_descriptor);
    release(watch->by_step);
    for (size_t i = 0; i < watch->options.root_count; i++)
        release(watch->roots[i]);
    free(watch->roots);
    free(watch->polling_reason);
    free(watch);
}

int watch_fd(const struct watch *watch)
{
    return watch->fd;
}

void watch_set_unattended(struct watch *watch, bool is_unattended)
{
    watch->is_unattended = is_unattended;
}

int64_t watch_deadline(const struct watch *watch)
{
    int64_t deadline = poller_deadline(watch);
    MAP_EACH (entry, watch->waiting) {
        const struct node *node = entry->value;
        deadline = MIN(deadline, node->quiet_at);
    }
    return deadline;
}

void watch_read(struct watch *watch)
{
    read_events(watch);
    end_waits(watch, clock_steady());
    scan_queued(watch);
    poller_run(watch);
    describe_polling(watch);
}

/* Moving a folder above a root, or mounting over it, gives no event. */
static void enqueue_replaced_roots(struct watch *watch)
{
    for (size_t i = 0; i < watch->options.root_count; i++) {
        struct node *root = watch->roots[i];
        struct fs_info info;
        if (!fs_info_at(FS_CWD, root->location, 0, &info) || info.device != root->device ||
            info.stamp.inode != root->stamp.inode)
            node_enqueue(watch, root);
    }
}

void watch_catch_up(struct watch *watch)
{
    if (watch->options.mode == WATCH_ONCE)
        return;
    read_events(watch);
    end_waits(watch, NEVER);
    enqueue_replaced_roots(watch);
    enqueue_all(watch, watch->hard_linked);
    enqueue_all(watch, watch->polled);
    scan_queued(watch);
    /* That scan may itself have found saves in progress. */
    end_waits(watch, NEVER);
    scan_queued(watch);
    describe_polling(watch);
}

const char *watch_polling_reason(const struct watch *watch)
{
    return watch->polling_reason;
}
