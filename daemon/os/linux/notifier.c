#include "os/notifier.h"

#include <errno.h>
#include <linux/magic.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/vfs.h>
#include <unistd.h>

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

const char *notifier_blind_spot(int folder_fd)
{
    struct statfs status;
    if (fstatfs(folder_fd, &status) == 0)
        for (size_t i = 0; i < sizeof remote_types / sizeof *remote_types; i++)
            if (remote_types[i].type == (uint32_t)status.f_type)
                return remote_types[i].reason;
    return NULL;
}

const char notifier_name[] = "inotify";

int notifier_open(const char **reason)
{
    *reason = "inotify cannot be started (raise the sysctl fs.inotify.max_user_instances)";
    return inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
}

void notifier_close(int fd)
{
    close(fd);
}

int notifier_add(int fd, const char *location, enum notifier_scope scope, const char **reason)
{
    int folder = inotify_add_watch(fd, location,
                                   (scope == NOTIFY_NAMES ? NAME_EVENTS : FOLDER_EVENTS) |
                                       IN_MASK_ADD | IN_ONLYDIR | IN_DONT_FOLLOW | IN_EXCL_UNLINK);
    *reason = errno == ENOSPC
                  ? "inotify is out of watches (raise the sysctl fs.inotify.max_user_watches)"
                  : "inotify refuses to watch it";
    return folder;
}

void notifier_remove(int fd, int number)
{
    inotify_rm_watch(fd, number);
}

static enum notice_kind kind_of(uint32_t mask)
{
    return mask & IN_Q_OVERFLOW ? NOTICE_OVERFLOW
           : mask & IN_ATTRIB   ? NOTICE_ATTRIBUTES
           : mask & IN_MODIFY   ? NOTICE_WRITTEN
           : mask & IN_CREATE   ? NOTICE_CREATED
                                : NOTICE_FINISHED;
}

static int unread_bytes(int notifier)
{
    int unread;
    return ioctl(notifier, FIONREAD, &unread) == 0 ? unread : -1;
}

void notifier_read(int fd, void (*take)(void *context, const struct notice *notice), void *context)
{
    alignas(struct inotify_event) char buffer[16384];
    ssize_t size;
    for (ssize_t left = unread_bytes(fd); left > 0 && (size = read(fd, buffer, sizeof buffer)) > 0;
         left -= size) {
        for (ssize_t at = 0; at < size;) {
            const struct inotify_event *event = (const void *)(buffer + at);
            take(context, &(struct notice){ kind_of(event->mask), event->wd,
                                            event->len ? event->name : NULL });
            at += (ssize_t)(sizeof *event + event->len);
        }
    }
}

bool notifier_is_drained(int fd)
{
    return unread_bytes(fd) == 0;
}
