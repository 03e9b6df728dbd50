/* The inside of a watch: its nodes, and the sets and indexes of them. Private to this folder. */
#ifndef WATCH_NODE_H
#define WATCH_NODE_H
#include "base/map.h"
#include "watch/sighting.h"

enum node_kind { NODE_NOTHING, NODE_FILE, NODE_FOLDER, NODE_PROBLEM, NODE_IGNORED };

/* A name in a folder, or a root. A shared block, which its parent's `children` keeps alive. */
struct node {
    struct node *parent;
    char *key;        /* The root's number, then `/` and the path. Sorts after its parent's. */
    const char *name; /* The end of `location`. */
    char *location;   /* Of the name itself, even if that is a symlink. */
    int root, depth;
    bool behind_symlink; /* One of the folders above it is a symlink. */
    bool changed;        /* An event said so, whatever the stamp may say. */
    bool created;        /* The last event was its creation, so a writer may have it open. */
    bool has_stayed;     /* Its wait has just ended. */
    bool is_settling;    /* Its wait is the short one of node_settle. */
    bool is_marked;      /* A folder that holds the marker. */
    enum writing writing;
    int64_t first_heard_at, heard_at; /* Of a run of notices with no word of a close. */
    int64_t quiet_at;                 /* While in `waiting`. */
    uint64_t listing; /* The last listing that held it, or that began before it was added. */

    enum node_kind kind;
    bool settled; /* No later change can leave it with this stamp. */
    struct stamp stamp;
    char *problem;

    struct map *children;
    int64_t arrived_at; /* The ctime of a folder, or of one above it, when that took its place. */
    int descriptor, outer_descriptor; /* The notifier's, for it and the folder round a root. */
    uint64_t device;
    const char *remote_type; /* Why the notifier misses changes on its file system. */
    const char *polled_because;

    bool is_symlink;
    struct stamp symlink_stamp;
    char *target;
    struct map *steps; /* The locations that decide where the symlink leads. */
};

struct watch {
    struct watch_options options;
    struct node **roots;
    int fd; /* The notifier, or -1. */
    const char *no_notifier_because;
    int64_t now;           /* clock_wall, from before anything in this round was looked at. */
    struct poller *poller; /* NULL during the first scan. */
    struct hot_files *hot;
    bool is_unattended; /* Nobody waits for saves. */
    uint64_t listings;
    uint64_t changes; /* Counts the reports, but for those that repeat a stamp. */
    size_t nodes_behind_symlinks;
    char *polling_reason;

    /* Sets of nodes, by key. */
    struct map *queue;         /* To look at in this round. */
    struct map *symlink_queue; /* To follow, once all that they could lead to is watched. */
    struct map *late_queue;    /* To look at once the symlinks above them have been followed. */
    struct map *waiting;       /* In the middle of a save: to look at when that ends or stalls. */
    struct map *polled;        /* Folders whose changes the notifier does not tell. */
    struct map *folders;       /* All of them. */
    struct map *hard_linked;   /* Files that can be written under another name, with no event. */

    struct map *stale;         /* The keys of folders that have changed since they were listed. */
    struct map *shared_inodes; /* Of the hard-linked files that events named in this round. */

    /* Indexes, in which many nodes may share a subject. */
    struct map *by_descriptor, *by_outer_descriptor, *by_step;
};

struct node *first_node(const struct map *set); /* NULL if it is empty. */

/* The nodes that an index holds under a subject, as a map that the caller releases. */
struct map *node_index_find(const struct map *index, const char *subject);
void node_index_add(struct map **index, const char *subject, struct node *node);
void node_index_remove(struct map **index, const char *subject, const struct node *node);

const char *node_contents(const struct node *node); /* Its location, after any symlink. */

#endif
