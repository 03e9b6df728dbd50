#include "watch/probe.h"

#include <errno.h>

#include "base/clock.h"
#include "watch/scope.h"

static enum finding compare(const struct node *node, const struct fs_info *info)
{
    if (info->type == FS_TYPE_FOLDER)
        return node->kind == NODE_IGNORED || node_is_folder(node, info) ? FOUND_SAME : FOUND_OTHER;
    if (info->type != FS_TYPE_FILE)
        return FOUND_OTHER;
    if (node->kind == NODE_FILE && stamp_equal(node->stamp, info->stamp))
        return node->settled ? FOUND_SAME : FOUND_UNSETTLED;
    return node->is_symlink ? FOUND_OTHER : FOUND_SAVED;
}

static enum finding probe(const struct watch *watch, const struct node *node, int fd,
                          struct stamp *stamp)
{
    const char *path = fd == FS_CWD ? node->location : node->name;
    struct fs_info info;
    bool is_unknown = node->kind == NODE_NOTHING && !node->is_symlink;
    bool is_file = node->kind == NODE_FILE && !node->is_symlink;
    if (!fs_info_again(fd, node->location, is_file ? node->stamp : (struct stamp){ 0 }, &info))
        return is_unknown && errno == ENOENT ? FOUND_SAME : FOUND_OTHER;
    if (is_unknown && !scope_wants(watch, node, info.type))
        return FOUND_SAME;
    if (node->is_symlink != (info.type == FS_TYPE_SYMLINK))
        return FOUND_OTHER;
    if (node->is_symlink) {
        bool is_followed = node->kind == NODE_FILE || node->kind == NODE_FOLDER;
        if (!is_followed || !stamp_equal(node->symlink_stamp, info.stamp) ||
            !fs_info_at(fd, path, FS_FOLLOW, &info))
            return FOUND_OTHER;
    }
    *stamp = info.stamp;
    return compare(node, &info);
}

enum finding probe_name(struct watch *watch, struct node *folder, int fd, const char *name,
                        struct stamp *stamp)
{
    struct node *node = map_get(folder->children, name);
    if (node)
        return map_find(watch->waiting, node->key) ? FOUND_SAME : probe(watch, node, fd, stamp);
    node = node_child(watch, folder, name);
    enum finding finding = probe(watch, node, fd, stamp);
    node_remove(watch, node);
    return finding;
}

void probe_folder(struct watch *watch, const struct node *folder)
{
    struct fs_info info;
    if (!folder->settled || !fs_info_at(FS_CWD, node_contents(folder), 0, &info) ||
        !stamp_equal(folder->stamp, info.stamp))
        map_set(&watch->stale, folder->key, NULL);
}

static bool is_in_place(const struct node *folder, struct fs_info *info)
{
    int fd = fs_open(FS_CWD, node_contents(folder), FS_FOLDER | FS_SEARCH | FS_NO_SYMLINKS);
    bool is_there = fd >= 0 && fs_info(fd, info) && node_is_folder(folder, info);
    fs_close(fd);
    return is_there;
}

bool probe_is_in_place(const struct node *folder)
{
    return is_in_place(folder, &(struct fs_info){ 0 });
}

void probe_enqueue(struct watch *watch, struct node *node)
{
    if (node->parent && !probe_is_in_place(node->parent))
        probe_enqueue(watch, node->parent);
    node_enqueue(watch, node);
}

/* A rename stamps the file's inode and its folder, just after the last write. Some programs that
 * copy a file give it an old time long before they finish. */
static bool was_renamed_in(const struct node *node, struct stamp file, struct stamp folder)
{
    return (node->kind != NODE_FILE || node->stamp.inode != file.inode) &&
           file.ctime > file.mtime && file.ctime - SECOND < file.mtime && folder.mtime > file.mtime;
}

void probe_enqueue_saved(struct watch *watch, struct node *node, struct stamp stamp)
{
    struct fs_info folder;
    if (!is_in_place(node->parent, &folder))
        probe_enqueue(watch, node->parent);
    else if (was_renamed_in(node, stamp, folder.stamp))
        node->writing = WRITING_ENDED;
    node_enqueue(watch, node);
}
