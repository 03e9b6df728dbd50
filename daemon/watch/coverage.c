#include "watch/coverage.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/path.h"
#include "os/notifier.h"

struct subject {
    char text[12];
};

static struct subject subject_of(int descriptor)
{
    struct subject subject;
    snprintf(subject.text, sizeof subject.text, "%d", descriptor);
    return subject;
}

struct map *coverage_find(const struct map *index, int descriptor)
{
    return index ? node_index_find(index, subject_of(descriptor).text) : NULL;
}

/* Symlinks and nested roots show one folder in several places, which then share its descriptor. */
static void drop_if_unused(struct watch *watch, int descriptor)
{
    char *prefix = xformat("%d/", descriptor);
    if (!map_next(watch->by_descriptor, prefix, NULL) &&
        !map_next(watch->by_outer_descriptor, prefix, NULL))
        notifier_remove(watch->fd, descriptor);
    free(prefix);
}

static void set_descriptor(struct watch *watch, struct map **index, struct node *node, int *field,
                           int descriptor)
{
    int old = *field;
    if (old == descriptor)
        return;
    *field = descriptor;
    if (descriptor >= 0)
        node_index_add(index, subject_of(descriptor).text, node);
    if (old >= 0) {
        node_index_remove(index, subject_of(old).text, node);
        drop_if_unused(watch, old);
    }
}

/* Gives the reason to poll, if there is one. */
static const char *start_notifier(struct watch *watch, struct node *folder, int fd, uint64_t device)
{
    if (watch->options.mode == WATCH_POLL)
        return "--poll was given";
    if (watch->fd < 0)
        return watch->no_notifier_because;

    const struct node *parent = folder->parent;
    folder->device = device;
    folder->remote_type =
        parent && parent->device == device ? parent->remote_type : notifier_blind_spot(fd);

    /* On a remote file system too: saves made on this machine then need not wait for a poll. */
    const char *refusal;
    enum notifier_scope scope = watch->options.only ? NOTIFY_FOLDER : NOTIFY_TREE;
    int descriptor = notifier_add(watch->fd, node_contents(folder), scope, &refusal);
    set_descriptor(watch, &watch->by_descriptor, folder, &folder->descriptor, descriptor);
    return descriptor >= 0 || folder->remote_type ? folder->remote_type : refusal;
}

void coverage_begin(struct watch *watch, struct node *folder, int fd, uint64_t device)
{
    if (watch->options.mode == WATCH_ONCE)
        return;
    const char *reason = start_notifier(watch, folder, fd, device);
    if (reason)
        coverage_poll(watch, folder, reason);
}

void coverage_end(struct watch *watch, struct node *folder)
{
    set_descriptor(watch, &watch->by_descriptor, folder, &folder->descriptor, -1);
    map_remove(&watch->polled, folder->key);
}

void coverage_surround(struct watch *watch, struct node *root)
{
    if (watch->fd < 0 || watch->options.skips_outer)
        return;
    char *outer = path_folder(root->location);
    set_descriptor(watch, &watch->by_outer_descriptor, root, &root->outer_descriptor,
                   notifier_add(watch->fd, outer, NOTIFY_NAMES, &(const char *){ NULL }));
    free(outer);
}

void coverage_poll(struct watch *watch, struct node *node, const char *reason)
{
    if (watch->options.mode == WATCH_ONCE)
        return;
    node->polled_because = reason;
    map_set(&watch->polled, node->key, node);
}
