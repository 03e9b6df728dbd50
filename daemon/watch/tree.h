/* What a watch has reported, as a tree for each root. Private to this folder.
 *
 * An event or a poll only puts nodes in a queue. What is reported comes from comparing the disk
 * with the node afterwards, so events may be repeated, merged or out of date. */
#ifndef WATCH_TREE_H
#define WATCH_TREE_H
#include "watch/node.h"

struct node *node_new_root(const struct watch *watch, int root); /* The caller releases it. */
struct node *node_child(struct watch *watch, struct node *folder, const char *name); /* Adds it. */
int64_t node_arrival(const struct node *node); /* When the way to it last changed, as a ctime. */
bool node_is_folder(const struct node *node, const struct fs_info *info); /* And that very one. */
void node_stamp_folder(const struct watch *watch, struct node *node, const struct fs_info *info);

/* Each records what a node now is, and reports the difference. node_set_file says if it did. */
bool node_set_file(struct watch *watch, struct node *node, struct stamp stamp);
void node_set_folder(struct watch *watch, struct node *node);
void node_set_problem(struct watch *watch, struct node *node, const char *problem);
void node_set_ignored(struct watch *watch, struct node *node);
void node_set_nothing(struct watch *watch, struct node *node);

/* A problem for what is not there. A save may be replacing it, so at first it is only gone. */
void node_set_missing(struct watch *watch, struct node *node, const char *problem);

void node_remove(struct watch *watch, struct node *node); /* Not for a root. */
void node_forget_symlink(struct watch *watch, struct node *node);

void node_enqueue(struct watch *watch, struct node *node);
void node_dequeue(struct watch *watch, struct node *node);
void node_wait(struct watch *watch, struct node *node);
/* Where no close is heard of: a short wait, so as not to get in the way of a save in steps. */
void node_settle(struct watch *watch, struct node *node);
/* Queues the symlinks that lead to or through this node. */
void node_wake_symlinks(struct watch *watch, const struct node *node);

#endif
