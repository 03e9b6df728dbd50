/* What a watch is asked to follow, and what it reports. */
#ifndef WATCH_SIGHTING_H
#define WATCH_SIGHTING_H
#include "watch/writer.h"

enum watch_mode {
    WATCH_AUTO, /* The notifier, and polling where that is silent or refused. */
    WATCH_POLL,
    WATCH_ONCE, /* Only the first scan, for a one-off build. */
};

enum sighting_kind {
    SIGHTING_FILE,    /* A regular file that is new or may have changed. */
    SIGHTING_GONE,    /* What was reported at this path, file or problem, is there no more. */
    SIGHTING_PROBLEM, /* Something that cannot be followed: an unreadable folder, a symlink out. */
    SIGHTING_IGNORED, /* A folder or symlink whose name is left out. */
};

/* Each replaces the last one for its root and path. The text is borrowed for the call. */
struct sighting {
    enum sighting_kind kind;
    int root;
    const char *path;         /* Below the root, with `/`; "" is the root itself. */
    const char *location;     /* FILE: absolute, free of symlinks, and inside one of the roots. */
    struct write_clues clues; /* FILE */
    int64_t changed_at;  /* FILE: when it changed or came to this path, by the disk's stamps. */
    const char *problem; /* PROBLEM: the cause. */
};

/* What the pointers lead to must outlive the watch. */
struct watch_options {
    enum watch_mode mode;
    const char *const *roots; /* Absolute and free of symlinks. */
    size_t root_count;
    const char *const *excluded; /* Paths to leave out, spelled likewise; they may not exist. */
    size_t excluded_count;
    /* Names to leave out, wherever they are, also as a step on the way to a symlink's target. */
    bool (*ignores)(const char *name, bool is_folder);
    /* Optional: names that may be gone in a moment, which are reported only if they stay. With
     * it, what `ignores` leaves out is reported too, though no such folder or symlink is followed.
     */
    bool (*is_fleeting)(const char *name);
    const char *marker; /* Optional: a folder below a root that holds this name is left out. */
    const char *only;   /* Optional: the one name to follow. */
    const char *also;   /* Optional: a second. */
    bool skips_outer;   /* Not to wake for the folder round a root, nor see a root replaced. */
    bool rescans;       /* To look, slowly, for what the notifier misses. */
    void (*report)(void *context, const struct sighting *sighting);
    void *context;
};

#endif
