#include "watch/scan.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/path.h"
#include "os/notifier.h"
#include "os/path.h"
#include "project/portability.h"
#include "watch/coverage.h"
#include "watch/hot.h"
#include "watch/scope.h"
#include "watch/symlink.h"

enum {
    MAX_DEPTH = 64,
    /* A few folders with symlinks to each other are enough to spell billions of paths. */
    MAX_NODES_BEHIND_SYMLINKS = 100000,
};

static void look(struct watch *watch, struct node *node, int folder_fd);
static void take_in(struct watch *watch, struct node *node, int code, const struct fs_info *info);

static bool means_absent(int code)
{
    return code == ENOENT || code == ENOTDIR;
}

/* Another system may have put it on a disk that Windows reads. */
static bool is_barred_name(const char *name, struct error *err)
{
    if (PATH_STYLE_HERE != PATH_STYLE_WINDOWS || portability_check_name(name, err))
        return false;
    error_fill(err, 0, 0, "cannot be read, since %s; rename it", err->message);
    return true;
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

/* Marks the children that the folder now lists. False if it cannot be listed. */
static bool list_again(struct watch *watch, const struct node *folder)
{
    uint64_t listing = ++watch->listings;
    struct fs_entries *entries = fs_entries_open(node_contents(folder), FS_NO_SYMLINKS);
    for (const char *name; entries && (name = fs_entries_next(entries));) {
        struct node *child = map_get(folder->children, name);
        if (child)
            child->listing = listing;
    }
    bool is_whole = entries && !errno;
    fs_entries_close(entries);
    return is_whole;
}

/* A listing can miss a name that is being replaced, so absence from one proves nothing. Nor does
 * finding the name: a disk that ignores case still answers to `a` once that has become `A`. */
void scan_unlisted(struct watch *watch, struct node *folder, int fd, uint64_t listing)
{
    bool is_listed_twice = false;
    struct map *children = retain(folder->children);
    MAP_EACH (known, children) {
        struct node *child = known->value;
        if (child->listing >= listing)
            continue;
        if (!is_listed_twice && fs_info_at(fd, child->name, 0, &(struct fs_info){ 0 }))
            is_listed_twice = list_again(watch, folder);
        if ((is_listed_twice && child->listing < listing) ||
            is_barred_name(child->name, &(struct error){ 0 })) {
            hot_note_unlisted(watch, child);
            node_remove(watch, child);
        } else {
            look(watch, child, fd);
        }
    }
    release(children);
}

static int list(struct watch *watch, struct node *folder, struct fs_entries *entries)
{
    int fd = fs_entries_folder(entries);
    if (watch->options.only) {
        look(watch, node_child(watch, folder, watch->options.only), fd);
        if (watch->options.also)
            look(watch, node_child(watch, folder, watch->options.also), fd);
        return 0;
    }
    uint64_t listing = ++watch->listings;
    for (const char *name; (name = fs_entries_next(entries));) {
        if (scope_skips(watch, name))
            continue;
        struct node *child = node_child(watch, folder, name);
        child->listing = listing;
        struct fs_info info;
        if (watch->options.mode == WATCH_ONCE) /* Hard links matter only to later changes. */
            take_in(watch, child, fs_entries_info(entries, name, &info) ? 0 : errno, &info);
        else
            look(watch, child, fd);
    }
    if (errno)
        return errno;
    scan_unlisted(watch, folder, fd, listing);
    return 0;
}

bool scan_finds_marker(const struct watch *watch, const struct node *folder, int fd)
{
    return folder->parent && watch->options.marker && fs_exists(fd, watch->options.marker);
}

static void look_at_folder(struct watch *watch, struct node *node, const struct fs_info *info)
{
    if (node->depth > MAX_DEPTH) {
        char *problem = xformat("is more than %d folders deep", MAX_DEPTH);
        node_set_problem(watch, node, problem);
        free(problem);
        return;
    }
    struct fs_entries *entries = fs_entries_open(node_contents(node), FS_NO_SYMLINKS);
    if (!entries) {
        set_unreadable(watch, node, errno);
        return;
    }
    int fd = fs_entries_folder(entries);
    if (node->kind != NODE_FOLDER || node->stamp.inode != info->stamp.inode)
        node->arrived_at = info->stamp.ctime;
    node->arrived_at = MAX(node->arrived_at, node_arrival(node));
    node_set_folder(watch, node);
    map_remove(&watch->waiting, node->key);
    if (!node->is_symlink && (node->changed || node->stamp.inode != info->stamp.inode))
        node_wake_symlinks(watch, node);
    node_stamp_folder(watch, node, info);
    coverage_begin(watch, node, fd, info->device);
    node->is_marked = scan_finds_marker(watch, node, fd);
    int code = list(watch, node, entries);
    fs_entries_close(entries);
    if (code)
        set_unreadable(watch, node, code);
}

/* A file that link() put here is whole, and no close will follow. If it has no other name left,
 * it differs from one that open() made in having contents that no event has told of. */
static bool was_linked_in(const struct watch *watch, const struct fs_info *info)
{
    return info->names > 1 || (info->stamp.size > 0 && notifier_is_drained(watch->fd));
}

static char *inode_key(int64_t inode)
{
    return xformat("%" PRId64, inode);
}

static void note_hard_link(struct watch *watch, struct node *node, const struct fs_info *info)
{
    map_set(&watch->hard_linked, node->key, node);
    if (node->changed) {
        char *key = inode_key(info->stamp.inode);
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

static void look_at_file(struct watch *watch, struct node *node, const struct fs_info *info)
{
    if (node->created && !was_linked_in(watch, info))
        node_wait(watch, node);
    if (map_find(watch->waiting, node->key)) {
        if (node->kind != NODE_FILE)
            node_set_nothing(watch, node);
        return;
    }
    if (info->names > 1)
        note_hard_link(watch, node, info);
    else
        map_remove(&watch->hard_linked, node->key);
    if (!stamp_equal(node->stamp, info->stamp) && map_find(watch->polled, node->parent->key)) {
        if (watch->poller)
            hot_note_save(watch, node);
        else
            hot_seed(watch, node, info->stamp);
    }
    if (node_set_file(watch, node, info->stamp))
        node_wake_symlinks(watch, node);
}

static void look_at_symlink(struct watch *watch, struct node *node, const struct fs_info *info)
{
    if (!node->is_symlink)
        node_set_nothing(watch, node);
    if (!node->is_symlink || node->changed || !stamp_equal(node->symlink_stamp, info->stamp))
        node_wake_symlinks(watch, node);
    node->is_symlink = true;
    node->symlink_stamp = info->stamp;
    map_set(&watch->symlink_queue, node->key, node);
}

static void look_at_root(struct watch *watch, struct node *root)
{
    coverage_surround(watch, root);
    struct fs_info info;
    if (!fs_info_at(FS_CWD, root->location, 0, &info))
        set_unreadable(watch, root, errno);
    else
        look_at_folder(watch, root, &info);
    root->changed = false;
}

/* Whether it is new, and has to outlast a wait before it counts. */
static bool is_on_probation(struct watch *watch, struct node *node, enum fs_type type)
{
    bool has_stayed = node->has_stayed;
    node->has_stayed = false;
    const struct watch_options *options = &watch->options;
    if (has_stayed || node->kind != NODE_NOTHING || !watch->poller || !options->is_fleeting ||
        !(type == FS_TYPE_FOLDER ? options->ignores(node->name, true)
                                 : options->is_fleeting(node->name)))
        return false;
    if (!map_find(watch->waiting, node->key))
        node_wait(watch, node);
    return true;
}

/* What was found under its name, or an errno value. May remove the node. */
static void take_in(struct watch *watch, struct node *node, int code, const struct fs_info *info)
{
    struct error err;
    bool is_barred = code && is_barred_name(node->name, &err);
    if (code ? means_absent(code) || (is_barred && watch->options.ignores(node->name, false))
             : !scope_wants(watch, node, info->type)) {
        node_remove(watch, node);
        return;
    }
    if (!code && is_on_probation(watch, node, info->type))
        return;
    if (!code && info->type == FS_TYPE_SYMLINK) {
        look_at_symlink(watch, node, info);
        return;
    }
    node_forget_symlink(watch, node);
    if (is_barred)
        node_set_problem(watch, node, err.message);
    else if (code)
        set_unreadable(watch, node, code);
    else if (info->type == FS_TYPE_FOLDER && watch->options.ignores(node->name, true))
        node_set_ignored(watch, node);
    else if (info->type == FS_TYPE_FOLDER)
        look_at_folder(watch, node, info);
    else
        look_at_file(watch, node, info);
    node->changed = node->created = false;
}

/* May remove the node. `folder_fd` is its folder, or FS_CWD if that is not open. */
static void look(struct watch *watch, struct node *node, int folder_fd)
{
    node_dequeue(watch, node);
    map_remove(&watch->polled, node->key);
    if (!node->parent) {
        look_at_root(watch, node);
        return;
    }

    struct fs_info info;
    const char *path = folder_fd == FS_CWD ? node->location : node->name;
    take_in(watch, node, fs_info_at(folder_fd, path, 0, &info) ? 0 : errno, &info);
}

static void follow_to_folder(struct watch *watch, struct node *symlink, const struct fs_info *info)
{
    for (const struct node *above = symlink->parent; above; above = above->parent) {
        if (location_is_within(node_contents(above), symlink->target)) {
            node_set_problem(watch, symlink,
                             "is a link to a folder that holds it, which is a loop");
            return;
        }
    }
    if (symlink->kind == NODE_FOLDER || watch->nodes_behind_symlinks < MAX_NODES_BEHIND_SYMLINKS) {
        look_at_folder(watch, symlink, info);
        return;
    }
    char *problem = xformat("is not followed: links to folders already lead to %d names",
                            MAX_NODES_BEHIND_SYMLINKS);
    node_set_problem(watch, symlink, problem);
    free(problem);
}

static void follow_to_nowhere(struct watch *watch, struct node *symlink, int code)
{
    char *problem = xformat("is a link to %s, which cannot be read: %s",
                            path_shown(symlink->target).text, strerror(code));
    if (means_absent(code))
        node_set_missing(watch, symlink, problem);
    else
        node_set_problem(watch, symlink, problem);
    free(problem);
}

/* Takes over the destination's location and steps. */
static void retarget(struct watch *watch, struct node *symlink, const struct destination *to)
{
    MAP_EACH (step, symlink->steps)
        node_index_remove(&watch->by_step, step->key, symlink);
    release(symlink->steps);
    symlink->steps = to->steps;
    MAP_EACH (step, symlink->steps)
        node_index_add(&watch->by_step, step->key, symlink);

    if (symlink->target && strcmp(symlink->target, to->location) != 0) {
        symlink->changed = true;
        while (symlink->children)
            node_remove(watch, symlink->children->value);
    }
    free(symlink->target);
    symlink->target = to->location;
}

static void follow(struct watch *watch, struct node *symlink)
{
    map_remove(&watch->symlink_queue, symlink->key);
    struct destination to = symlink_resolve(&watch->options, symlink->location);
    retarget(watch, symlink, &to);

    bool is_folder = !to.code && to.info.type == FS_TYPE_FOLDER;
    bool is_file = !to.code && to.info.type == FS_TYPE_FILE;
    bool ignored = (!is_file && watch->options.ignores(symlink->name, true)) ||
                   (!is_folder && watch->options.ignores(symlink->name, false));
    if (ignored && watch->options.is_fleeting) {
        node_set_ignored(watch, symlink);
    } else if (ignored || (!to.code && !is_folder && !is_file)) {
        node_set_nothing(watch, symlink);
    } else if (to.refusal) {
        node_set_problem(watch, symlink, to.refusal);
    } else if (to.code) {
        follow_to_nowhere(watch, symlink, to.code);
    } else if (is_folder) {
        follow_to_folder(watch, symlink, &to.info);
    } else {
        map_remove(&watch->waiting, symlink->key);
        node_set_file(watch, symlink, to.info.stamp);
    }
    symlink->changed = symlink->created = false;
    free(to.refusal);
}

static void empty_queues(struct watch *watch)
{
    /* In the order of their keys, so that nothing is looked up through a folder that has gone. */
    while (watch->queue || watch->symlink_queue || watch->late_queue) {
        struct node *symlink = first_node(watch->symlink_queue);
        struct node *late = first_node(watch->late_queue);
        if (watch->queue)
            look(watch, first_node(watch->queue), FS_CWD);
        else if (symlink && (!late || strcmp(symlink->key, late->key) < 0))
            follow(watch, symlink);
        else if (late)
            look(watch, late, FS_CWD);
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
