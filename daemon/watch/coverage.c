#include "watch/coverage.h"

#include <errno.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/vfs.h>

#define NAME_EVENTS (IN_CREATE | IN_DELETE | IN_MOVE)
#define FOLDER_EVENTS                                                                              \
    (NAME_EVENTS | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_DELETE_SELF | IN_MOVE_SELF)

#define SILENT(name) "inotify misses changes that others make on " name

/* The bare numbers are those that linux/magic.h lacks, or lacked until lately. */
static const struct {
    uint32_t type;
    const char *reason;
} remote_types[] = {
    { NFS_SUPER_MAGIC, SILENT("NFS") },
    { SMB_SUPER_MAGIC, SILENT("SMB") },
    { 0xFF534D42, SILENT("SMB") },
    { 0xFE534D42, SILENT("SMB") },
    { V9FS_MAGIC, SILENT("9p (Windows drives in WSL, folders shared with a virtual machine)") },
    { 0x65735546, SILENT("FUSE (Docker Desktop mounts, virtiofs, sshfs)") },
    { 0x786F4256, SILENT("VirtualBox shared folders") },
    { 0x00C36400, SILENT("Ceph") },
    { AFS_SUPER_MAGIC, SILENT("AFS") },
    { AFS_FS_MAGIC, SILENT("AFS") },
};

static const char *remote_type_of(int fd)
{
    struct statfs status;
    if (fstatfs(fd, &status) == 0)
        for (size_t i = 0; i < ARRAY_LEN(remote_types); i++)
            if (remote_types[i].type == (uint32_t)status.f_type)
                return remote_types[i].reason;
    return NULL;
}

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

/* Links and nested roots show one folder in several places, which then share its descriptor. */
static void drop_if_unused(struct watch *watch, int descriptor)
{
    char *prefix = xformat("%d/", descriptor);
    if (!map_next(watch->by_descriptor, prefix, NULL) &&
        !map_next(watch->by_outer_descriptor, prefix, NULL))
        inotify_rm_watch(watch->fd, descriptor);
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

static int add_watch(const struct watch *watch, const char *location, uint32_t events)
{
    return inotify_add_watch(watch->fd, location,
                             events | IN_MASK_ADD | IN_ONLYDIR | IN_DONT_FOLLOW | IN_EXCL_UNLINK);
}

/* Gives the reason to poll, if there is one. */
static const char *start_inotify(struct watch *watch, struct node *folder, int fd, dev_t device)
{
    if (watch->options.mode == WATCH_POLL)
        return "--poll was given";
    if (watch->fd < 0)
        return "inotify cannot be started (raise the sysctl fs.inotify.max_user_instances)";

    const struct node *parent = folder->parent;
    folder->device = device;
    folder->remote_type =
        parent && parent->device == device ? parent->remote_type : remote_type_of(fd);

    /* On a remote file system too: saves made on this machine then need not wait for a poll. */
    int descriptor = add_watch(watch, node_contents(folder), FOLDER_EVENTS);
    int code = errno;
    set_descriptor(watch, &watch->by_descriptor, folder, &folder->descriptor, descriptor);
    if (descriptor >= 0 || folder->remote_type)
        return folder->remote_type;
    return code == ENOSPC
               ? "inotify is out of watches (raise the sysctl fs.inotify.max_user_watches)"
               : "inotify refuses to watch it";
}

void coverage_begin(struct watch *watch, struct node *folder, int fd, dev_t device)
{
    if (watch->options.mode == WATCH_ONCE)
        return;
    const char *reason = start_inotify(watch, folder, fd, device);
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
    char *outer = xformat("%.*s", (int)(root->name - root->location), root->location);
    set_descriptor(watch, &watch->by_outer_descriptor, root, &root->outer_descriptor,
                   add_watch(watch, outer, NAME_EVENTS));
    free(outer);
}

void coverage_poll(struct watch *watch, struct node *node, const char *reason)
{
    if (watch->options.mode == WATCH_ONCE)
        return;
    node->polled_because = reason;
    map_set(&watch->polled, node->key, node);
}
