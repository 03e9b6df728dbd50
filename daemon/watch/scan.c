#include "watch/scan.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "watch/coverage.h"
#include "watch/symlink.h"

enum {
    MAX_DEPTH = 64,
    MAX_IN_WORK = 64,
    /* A few folders that link to each other are enough to spell billions of paths. */
    MAX_NODES_BEHIND_LINKS = 100000,
};

static void look(struct watch *watch, struct node *node, int folder_fd);

bool scan_skips(const struct watch *watch, const char *name)
{
    if (watch->options.only)
        return strcmp(name, watch->options.only) != 0;
    return !watch->options.is_fleeting && watch->options.ignores(name, false) &&
           watch->options.ignores(name, true);
}

static bool means_absent(int code)
{
    return code == ENOENT || code == ENOTDIR;
}

static void set_unreadable(struct watch *watch, struct node *node, int code)
{
    struct error err;
    error_fill(&err, code, 0, "cannot be read");
    if (means_absent(code))
        node_set_missing(watch, node, err.message);
    else
        node_set_problem(watch, node, err.message);
    /* A change of permissions comes as an event, but the end of other faults does not. */
    if (!node->parent || (code != EACCES && code != ENAMETOOLONG))
        coverage_poll(watch, node, "it cannot be read at present");
}

static int list(struct watch *watch, struct node *folder, DIR *entries)
{
    uint64_t listing = ++watch->listings;
    const struct dirent *entry;
    while (errno = 0, (entry = readdir(entries))) {
        const char *name = entry->d_name;
        if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || scan_skips(watch, name))
            continue;
        struct node *child = node_child(watch, folder, name);
        child->listing = listing;
        look(watch, child, dirfd(entries));
    }
    if (errno)
        return errno;

    /* A listing can miss a name that is being replaced, so absence from it proves nothing. */
    struct map *children = retain(folder->children);
    MAP_EACH (known, children) {
        struct node *child = known->value;
        if (child->listing != listing)
            look(watch, child, dirfd(entries));
    }
    release(children);
    return 0;
}

static void look_at_folder(struct watch *watch, struct node *node, const struct stat *status)
{
    if (node->depth > MAX_DEPTH) {
        char *problem = xformat("is more than %d folders deep", MAX_DEPTH);
        node_set_problem(watch, node, problem);
        free(problem);
        return;
    }
    int fd = location_open(node_contents(node), O_RDONLY | O_DIRECTORY);
    DIR *entries = fd < 0 ? NULL : fdopendir(fd);
    if (!entries) {
        set_unreadable(watch, node, errno);
        if (fd >= 0)
            close(fd);
        return;
    }
    if (node->kind != NODE_FOLDER || node->stamp.inode != (int64_t)status->st_ino)
        node->arrived_at = stamp_of(status).ctime;
    node->arrived_at = MAX(node->arrived_at, node_arrival(node));
    node_set_folder(watch, node);
    map_remove(&watch->waiting, node->key);
    if (!node->is_link && (node->changed || node->stamp.inode != (int64_t)status->st_ino))
        node_wake_links(watch, node);
    node->stamp = stamp_of(status);
    coverage_begin(watch, node, fd, status->st_dev);
    const char *marker = node->parent ? watch->options.marker : NULL;
    node->is_marked = marker && faccessat(fd, marker, F_OK, 0) == 0;
    int code = list(watch, node, entries);
    closedir(entries);
    if (code)
        set_unreadable(watch, node, code);
}

/* A file that link() put here is whole, and no close will follow. If it has no other name left,
 * it differs from one that open() made in having contents that no event has told of. */
static bool was_linked_in(const struct watch *watch, const struct stat *status)
{
    int unread = 0;
    return status->st_nlink > 1 ||
           (status->st_size > 0 && ioctl(watch->fd, FIONREAD, &unread) == 0 && unread == 0);
}

static char *inode_key(int64_t inode)
{
    return xformat("%" PRId64, inode);
}

static void note_hard_link(struct watch *watch, struct node *node, const struct stat *status)
{
    map_set(&watch->hard_linked, node->key, node);
    if (node->changed) {
        char *key = inode_key(stamp_of(status).inode);
        map_set(&watch->shared_inodes, key, NULL);
        free(key);
    }
}

/* A write gives an event only for the name that the writer used. That is too rare to be worth an
 * index of all files by inode. */
static void enqueue_other_names(struct watch *watch, const struct node *folder)
{
    MAP_EACH (entry, folder->children) {
        struct node *node = entry->value;
        if (node->kind == NODE_FOLDER) {
            enqueue_other_names(watch, node);
        } else if (node->kind == NODE_FILE) {
            char *key = inode_key(node->stamp.inode);
            if (map_find(watch->shared_inodes, key))
                node_enqueue(watch, node);
            free(key);
        }
    }
}

/* A file that was saved once is likely to be saved again. */
static void note_work(struct watch *watch, struct node *node)
{
    if (!watch->next_poll || !map_find(watch->polled, node->parent->key))
        return;
    if (map_count(watch->in_work) == MAX_IN_WORK)
        map_clear(&watch->in_work);
    map_set(&watch->in_work, node->key, node);
}

static void look_at_file(struct watch *watch, struct node *node, const struct stat *status)
{
    if (node->created && !was_linked_in(watch, status))
        node_wait(watch, node);
    if (map_find(watch->waiting, node->key)) {
        if (node->kind != NODE_FILE)
            node_set_nothing(watch, node);
        return;
    }
    if (status->st_nlink > 1)
        note_hard_link(watch, node, status);
    else
        map_remove(&watch->hard_linked, node->key);
    if (!stamp_equal(node->stamp, stamp_of(status)))
        note_work(watch, node);
    if (node_set_file(watch, node, stamp_of(status)))
        node_wake_links(watch, node);
}

static void look_at_link(struct watch *watch, struct node *node, const struct stat *status)
{
    if (!node->is_link)
        node_set_nothing(watch, node);
    if (!node->is_link || node->changed || !stamp_equal(node->link_stamp, stamp_of(status)))
        node_wake_links(watch, node);
    node->is_link = true;
    node->link_stamp = stamp_of(status);
    map_set(&watch->link_queue, node->key, node);
}

static void look_at_root(struct watch *watch, struct node *root)
{
    coverage_surround(watch, root);
    struct stat status;
    if (lstat(root->location, &status) < 0)
        set_unreadable(watch, root, errno);
    else
        look_at_folder(watch, root, &status);
    root->changed = false;
}

static bool is_wanted(const struct watch *watch, const struct node *node, mode_t mode)
{
    /* The marker itself is reported, so that the folder is not left out unseen. */
    if ((node->parent->is_marked && strcmp(node->name, watch->options.marker) != 0) ||
        location_is_excluded(&watch->options, node->location))
        return false;
    if (!S_ISDIR(mode) && !S_ISREG(mode))
        return S_ISLNK(mode);
    return watch->options.is_fleeting || !watch->options.ignores(node->name, S_ISDIR(mode));
}

/* Whether it is new, and has to outlast a wait before it counts. */
static bool is_on_probation(struct watch *watch, struct node *node, mode_t mode)
{
    bool has_stayed = node->has_stayed;
    node->has_stayed = false;
    const struct watch_options *options = &watch->options;
    if (has_stayed || node->kind != NODE_NOTHING || !watch->next_poll || !options->is_fleeting ||
        !(S_ISDIR(mode) ? options->ignores(node->name, true) : options->is_fleeting(node->name)))
        return false;
    if (!map_find(watch->waiting, node->key))
        node_wait(watch, node);
    return true;
}

/* May remove the node. `folder_fd` is its folder, or AT_FDCWD if that is not open. */
static void look(struct watch *watch, struct node *node, int folder_fd)
{
    node_dequeue(watch, node);
    map_remove(&watch->polled, node->key);
    if (!node->parent) {
        look_at_root(watch, node);
        return;
    }

    struct stat status;
    const char *path = folder_fd == AT_FDCWD ? node->location : node->name;
    int code = fstatat(folder_fd, path, &status, AT_SYMLINK_NOFOLLOW) < 0 ? errno : 0;
    if (code ? means_absent(code) : !is_wanted(watch, node, status.st_mode)) {
        node_remove(watch, node);
        return;
    }
    if (!code && is_on_probation(watch, node, status.st_mode))
        return;
    if (!code && S_ISLNK(status.st_mode)) {
        look_at_link(watch, node, &status);
        return;
    }
    node_forget_link(watch, node);
    if (code)
        set_unreadable(watch, node, code);
    else if (S_ISDIR(status.st_mode) && watch->options.ignores(node->name, true))
        node_set_ignored(watch, node);
    else if (S_ISDIR(status.st_mode))
        look_at_folder(watch, node, &status);
    else
        look_at_file(watch, node, &status);
    node->changed = node->created = false;
}

static void follow_to_folder(struct watch *watch, struct node *link, const struct stat *status)
{
    for (const struct node *above = link->parent; above; above = above->parent) {
        if (location_is_within(node_contents(above), link->target)) {
            node_set_problem(watch, link, "is a link to a folder that holds it, which is a loop");
            return;
        }
    }
    if (link->kind == NODE_FOLDER || watch->nodes_behind_links < MAX_NODES_BEHIND_LINKS) {
        look_at_folder(watch, link, status);
        return;
    }
    char *problem = xformat("is not followed: links to folders already lead to %d names",
                            MAX_NODES_BEHIND_LINKS);
    node_set_problem(watch, link, problem);
    free(problem);
}

static void follow_to_nowhere(struct watch *watch, struct node *link, int code)
{
    char *problem =
        xformat("is a link to %s, which cannot be read: %s", link->target, strerror(code));
    if (means_absent(code))
        node_set_missing(watch, link, problem);
    else
        node_set_problem(watch, link, problem);
    free(problem);
}

/* Takes over the destination's location and steps. */
static void retarget(struct watch *watch, struct node *link, const struct destination *to)
{
    MAP_EACH (step, link->steps)
        node_index_remove(&watch->by_step, step->key, link);
    release(link->steps);
    link->steps = to->steps;
    MAP_EACH (step, link->steps)
        node_index_add(&watch->by_step, step->key, link);

    if (link->target && strcmp(link->target, to->location) != 0) {
        link->changed = true;
        while (link->children)
            node_remove(watch, link->children->value);
    }
    free(link->target);
    link->target = to->location;
}

static void follow(struct watch *watch, struct node *link)
{
    map_remove(&watch->link_queue, link->key);
    struct destination to = link_resolve(&watch->options, link->location);
    retarget(watch, link, &to);

    bool is_folder = !to.code && S_ISDIR(to.status.st_mode);
    bool is_file = !to.code && S_ISREG(to.status.st_mode);
    bool ignored = (!is_file && watch->options.ignores(link->name, true)) ||
                   (!is_folder && watch->options.ignores(link->name, false));
    if (ignored && watch->options.is_fleeting) {
        node_set_ignored(watch, link);
    } else if (ignored || (!to.code && !is_folder && !is_file)) {
        node_set_nothing(watch, link);
    } else if (to.refusal) {
        node_set_problem(watch, link, to.refusal);
    } else if (to.code) {
        follow_to_nowhere(watch, link, to.code);
    } else if (is_folder) {
        follow_to_folder(watch, link, &to.status);
    } else {
        map_remove(&watch->waiting, link->key);
        node_set_file(watch, link, stamp_of(&to.status));
    }
    link->changed = link->created = false;
    free(to.refusal);
}

static void empty_queues(struct watch *watch)
{
    /* In the order of their keys, so that nothing is looked up through a folder that has gone. */
    while (watch->queue)
        look(watch, first_node(watch->queue), AT_FDCWD);
    while (watch->link_queue || watch->late_queue) {
        struct node *link = first_node(watch->link_queue);
        struct node *late = first_node(watch->late_queue);
        if (link && (!late || strcmp(link->key, late->key) < 0))
            follow(watch, link);
        else if (late)
            look(watch, late, AT_FDCWD);
    }
}

void scan_queued(struct watch *watch)
{
    watch->now = clock_wall();
    empty_queues(watch);
    if (!watch->shared_inodes)
        return;
    for (size_t i = 0; i < watch->options.root_count; i++)
        enqueue_other_names(watch, watch->roots[i]);
    empty_queues(watch);
    map_clear(&watch->shared_inodes);
}
