/* Files and folders. A call that fails gives false, -1 or NULL, and sets errno. Each asserts that
 * the caller holds no lock that the HTTP thread takes.
 *
 * A `folder` is the open one in which a relative path starts, or FS_CWD.
 *
 * On Windows a junction or a mount point counts as a symlink. There a program that has a file open
 * can keep others from it: a call then waits up to two seconds, and fails with EBUSY. */
#ifndef OS_FS_H
#define OS_FS_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FS_CWD = -100 };

enum fs_flags {
    FS_READ = 0,
    FS_WRITE = 1 << 0, /* And read. */
    FS_APPEND = 1 << 1,
    FS_TRUNCATE = 1 << 2,
    FS_NEW = 1 << 3,         /* For fs_create: it must not be there yet. */
    FS_FOLDER = 1 << 4,      /* It must be one. */
    FS_SEARCH = 1 << 5,      /* A folder, only to start paths in, which need not be readable. */
    FS_FOLLOW = 1 << 6,      /* The last part of the path may be a symlink. */
    FS_NO_SYMLINKS = 1 << 7, /* No part of it may be. */
    FS_YIELDS = 1 << 8,      /* For reading art, so that no save fails. A read may, with EBUSY. */
    FS_AT_ONCE = 1 << 9,     /* It does not wait for a file that is busy. */
};

/* Modes, before the umask. */
enum { FS_SHARED = 0666, FS_PRIVATE = 0600, FS_SHARED_FOLDER = 0777, FS_PRIVATE_FOLDER = 0700 };

/* What tells one version of a file from another without reading it. */
struct stamp {
    int64_t size, inode, mtime, ctime;
};

enum fs_type { FS_TYPE_OTHER, FS_TYPE_FILE, FS_TYPE_FOLDER, FS_TYPE_SYMLINK };

struct fs_info {
    enum fs_type type;
    struct stamp stamp;
    uint64_t device; /* On Windows, where it costs a call, only a folder's. */
    uint64_t names;  /* Its hard links: 0 once it has been removed. */
};

/* Neither waits for a FIFO's other end, and no child process inherits the descriptor. */
int fs_open(int folder, const char *path, enum fs_flags flags);
int fs_create(int folder, const char *path, enum fs_flags flags, int mode); /* Implies FS_WRITE. */
bool fs_close(int fd); /* Accepts -1. Leaves errno alone unless it fails. Allowed under any lock. */

/* Until its next use, one that yields is in nobody's way. That use fails if the path has come to
 * lead elsewhere. Call it before any pause. */
void fs_let_go(int fd);

int64_t fs_read(int fd, void *data, size_t size);
int64_t fs_read_at(int fd, void *data, size_t size, int64_t offset);
bool fs_write(int fd, const void *data, size_t size); /* All of it. */
bool fs_copy(int fd, int source_fd);                  /* Writes all that the source holds. */
bool fs_rewind(int fd);
bool fs_empty(int fd);
bool fs_sync(int fd);

bool fs_info(int fd, struct fs_info *info);
bool fs_info_at(int folder, const char *path, enum fs_flags flags, struct fs_info *info);
/* As fs_info_at, for polling. On Windows even asking means opening, which can make a save fail, so
 * a file with the known size and times is taken for that one. `folder` holds it, or is FS_CWD. */
bool fs_info_again(int folder, const char *location, struct stamp known, struct fs_info *info);
bool fs_glance(const char *path, struct stamp *stamp); /* It never opens, and gives no inode. */
bool fs_exists(int folder, const char *path);          /* It follows symlinks. */

static inline bool fs_is_same(const struct fs_info *a, const struct fs_info *b)
{
    return a->device == b->device && a->stamp.inode == b->stamp.inode;
}

bool fs_rename(int folder, const char *from, const char *to); /* Replaces `to` at once. */
bool fs_hard_link(const char *existing, int folder, const char *path);
bool fs_remove(int folder, const char *path);
bool fs_make_folder(int folder, const char *path, int mode);
bool fs_remove_folder(int folder, const char *path);

void fs_make_private(int folder, const char *path);
bool fs_is_private(int fd);          /* No other user has access, but for administrators. */
bool fs_is_public(const char *path); /* A folder where all keep files of their own, as in /tmp. */

/* The caller frees these. */
char *fs_read_symlink(const char *path);
char *fs_resolve(const char *path);      /* Absolute and free of symlinks. It must exist. */
char *fs_library_path(const char *path); /* For a library that passes it straight to the system. */

struct fs_entries;
struct fs_entries *fs_entries_open(const char *path, enum fs_flags flags);
/* Never `.` or `..`. At the end it gives NULL, and errno is 0. */
const char *fs_entries_next(struct fs_entries *entries);
/* As fs_info_at, for the name just given. On Windows it spares opening a file, and so does not
 * count its names. */
bool fs_entries_info(struct fs_entries *entries, const char *name, struct fs_info *info);
int fs_entries_folder(struct fs_entries *entries);
void fs_entries_close(struct fs_entries *entries); /* Accepts NULL. */

/* Locks a file or folder against other processes until it is closed. EWOULDBLOCK: one has it. */
bool fs_lock(int fd, bool waits);

int64_t fs_free_bytes(int fd); /* On its disk. INT64_MAX if that has no size. */

/* Whether any process has the file open for writing. `fd` is open only for reading. */
enum fs_writers { FS_WRITERS_UNKNOWN, FS_WRITERS_NONE, FS_WRITERS_SOME };
enum fs_writers fs_writers(int fd, bool is_remote);

#endif
