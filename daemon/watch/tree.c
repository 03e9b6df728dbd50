#include "watch/tree.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/path.h"
#include "watch/coverage.h"

/* How long a save may stall before its file is taken as it is. */
#define QUIET_TIME (500 * MILLISECOND)

#define LEAST_SETTLING (4 * MILLISECOND)
#define MOST_SETTLING (50 * MILLISECOND)
#define LONGEST_GAP_IN_RUN (10 * MILLISECOND)
/* The clock that stamps files may stand still for this long. */
#define LONGEST_TICK (16 * MILLISECOND)

static char *joined(const char *first, const char *separator, const char *second)
{
    char *text = xcalloc(strlen(first) + strlen(separator) + strlen(second) + 1, 1);
    stpcpy(stpcpy(stpcpy(text, first), separator), second);
    return text;
}

static void node_clear(void *block)
{
    struct node *node = block;
    release(node->children);
    release(node->steps);
    free(node->key);
    free(node->location);
    free(node->problem);
    free(node->target);
}

static struct node *node_new(int root, char *key, char *location)
{
    struct node *node = shared_new(sizeof *node, node_clear);
    node->root = root;
    node->key = key;
    node->location = location;
    node->name = strrchr(location, '/') + 1;
    node->descriptor = node->outer_descriptor = -1;
    return node;
}

struct node *node_new_root(const struct watch *watch, int root)
{
    return node_new(root, xformat("%d", root), xstrdup(watch->options.roots[root]));
}

struct node *node_child(struct watch *watch, struct node *folder, const char *name)
{
    struct node *node = map_get(folder->children, name);
    if (node)
        return node;
    const char *contents = node_contents(folder);
    node = node_new(folder->root, joined(folder->key, "/", name), path_join(contents, name));
    node->parent = folder;
    node->depth = folder->depth + 1;
    node->listing = watch->listings;
    node->behind_symlink = folder->behind_symlink || folder->is_symlink;
    watch->nodes_behind_symlinks += node->behind_symlink;
    map_give(&folder->children, name, node);
    return node;
}

int64_t node_arrival(const struct node *node)
{
    return MAX(node->parent ? node->parent->arrived_at : 0,
               node->is_symlink ? node->symlink_stamp.ctime : 0);
}

bool node_is_folder(const struct node *node, const struct fs_info *info)
{
    return node->kind == NODE_FOLDER && node->stamp.inode == info->stamp.inode &&
           node->device == info->device;
}

void node_stamp_folder(const struct watch *watch, struct node *node, const struct fs_info *info)
{
    node->stamp = info->stamp;
    node->device = info->device;
    node->settled = llabs(watch->now - info->stamp.ctime) > LONGEST_TICK;
}

static void report(struct watch *watch, const struct node *node, enum sighting_kind kind)
{
    struct sighting sighting = {
        .kind = kind,
        .root = node->root,
        .path = node->parent ? strchr(node->key, '/') + 1 : "",
        .location = node_contents(node),
        .clues = { node->stamp, node->writing, node->parent && node->parent->remote_type,
                   node->heard_at },
        .changed_at = MAX(node->stamp.ctime, node_arrival(node)),
        .problem = node->problem,
    };
    watch->changes += kind != SIGHTING_FILE;
    watch->options.report(watch->options.context, &sighting);
}

static void become(struct watch *watch, struct node *node, enum node_kind kind)
{
    enum node_kind old = node->kind;
    if (old == kind)
        return;
    node->kind = kind;
    free(node->problem);
    node->problem = NULL;
    if (old == NODE_FOLDER) {
        while (node->children)
            node_remove(watch, node->children->value);
        coverage_end(watch, node);
        map_remove(&watch->folders, node->key);
    } else if (old != NODE_NOTHING && (kind == NODE_NOTHING || kind == NODE_FOLDER)) {
        report(watch, node, SIGHTING_GONE);
    }
    if (!node->is_symlink)
        node_wake_symlinks(watch, node);
}

bool node_set_file(struct watch *watch, struct node *node, struct stamp stamp)
{
    if (node->kind == NODE_FILE && !node->changed && node->settled &&
        stamp_equal(node->stamp, stamp))
        return false;
    watch->changes += !stamp_equal(node->stamp, stamp);
    become(watch, node, NODE_FILE);
    node->stamp = stamp;
    node->settled = stamp_is_settled(stamp, watch->now);
    report(watch, node, SIGHTING_FILE);
    if (node->writing == WRITING_ENDED)
        node->writing = WRITING_UNHEARD;
    return true;
}

void node_set_folder(struct watch *watch, struct node *node)
{
    become(watch, node, NODE_FOLDER);
    map_set(&watch->folders, node->key, node);
}

void node_set_problem(struct watch *watch, struct node *node, const char *problem)
{
    if (node->kind == NODE_PROBLEM && strcmp(node->problem, problem) == 0)
        return;
    become(watch, node, NODE_PROBLEM);
    free(node->problem);
    node->problem = xstrdup(problem);
    report(watch, node, SIGHTING_PROBLEM);
}

void node_set_ignored(struct watch *watch, struct node *node)
{
    if (node->kind == NODE_IGNORED)
        return;
    become(watch, node, NODE_IGNORED);
    report(watch, node, SIGHTING_IGNORED);
}

void node_set_nothing(struct watch *watch, struct node *node)
{
    become(watch, node, NODE_NOTHING);
}

void node_set_missing(struct watch *watch, struct node *node, const char *problem)
{
    if (node->kind == NODE_FILE || node->kind == NODE_FOLDER) {
        node_set_nothing(watch, node);
        node_wait(watch, node);
    } else if (!map_find(watch->waiting, node->key)) {
        node_set_problem(watch, node, problem);
    }
}

void node_forget_symlink(struct watch *watch, struct node *node)
{
    if (!node->is_symlink)
        return;
    node_set_nothing(watch, node);
    MAP_EACH (step, node->steps)
        node_index_remove(&watch->by_step, step->key, node);
    map_clear(&node->steps);
    map_remove(&watch->symlink_queue, node->key);
    free(node->target);
    node->target = NULL;
    node->is_symlink = false;
    node_wake_symlinks(watch, node);
}

void node_remove(struct watch *watch, struct node *node)
{
    retain(node);
    node_forget_symlink(watch, node);
    node_set_nothing(watch, node);
    node_dequeue(watch, node);
    map_remove(&watch->waiting, node->key);
    map_remove(&watch->polled, node->key);
    map_remove(&watch->hard_linked, node->key);
    watch->nodes_behind_symlinks -= node->behind_symlink;
    map_remove(&node->parent->children, node->name);
    release(node);
}

void node_enqueue(struct watch *watch, struct node *node)
{
    map_set(node->behind_symlink ? &watch->late_queue : &watch->queue, node->key, node);
}

void node_dequeue(struct watch *watch, struct node *node)
{
    map_remove(node->behind_symlink ? &watch->late_queue : &watch->queue, node->key);
}

void node_wait(struct watch *watch, struct node *node)
{
    node->is_settling = false;
    node->quiet_at = clock_steady() + QUIET_TIME;
    map_set(&watch->waiting, node->key, node);
}

/* The longer a program has been busy with a file, the longer it is left alone. */
void node_settle(struct watch *watch, struct node *node)
{
    int64_t now = clock_steady();
    if (now > MAX(node->is_settling ? node->quiet_at : 0, node->heard_at + LONGEST_GAP_IN_RUN))
        node->first_heard_at = now;
    node->heard_at = now;
    node->is_settling = true;
    node->quiet_at =
        now + MIN(MAX(2 * (now - node->first_heard_at), LEAST_SETTLING), MOST_SETTLING);
    map_set(&watch->waiting, node->key, node);
}

void node_wake_symlinks(struct watch *watch, const struct node *node)
{
    /* Whatever lies behind a symlink is also in the tree under its real name, which does this. */
    if (!watch->by_step || node->behind_symlink)
        return;
    struct map *symlinks = node_index_find(watch->by_step, node->location);
    MAP_EACH (entry, symlinks) {
        struct node *symlink = entry->value;
        symlink->changed = true;
        map_set(&watch->symlink_queue, symlink->key, symlink);
    }
    release(symlinks);
}
