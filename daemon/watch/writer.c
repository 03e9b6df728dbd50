#include "watch/writer.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>

#include "base/clock.h"

#define LONGEST_STALL (30 * SECOND)
#define LIKELY_STALL (500 * MILLISECOND)

/* A read lease is refused, with EAGAIN, while any process has the file open for writing. Gives an
 * errno value, or 0. */
static int try_lease(int fd)
{
    /* A writer that comes in between would end us with SIGIO. This one is ignored by default. */
    if (fcntl(fd, F_SETSIG, SIGURG) < 0 || fcntl(fd, F_SETLEASE, F_RDLCK) < 0)
        return errno;
    fcntl(fd, F_SETLEASE, F_UNLCK);
    return 0;
}

enum writer writer_of(int fd, struct stamp stamp, struct write_clues clues)
{
    int64_t age = llabs(clock_wall() - stamp.ctime);
    bool is_as_closed =
        clues.writing == WRITING_ENDED && stamp.size > 0 && stamp_equal(stamp, clues.stamp);
    if (is_as_closed || age > LONGEST_STALL)
        return WRITER_NONE;

    /* Only a file's owner gets a lease, and NFS and SMB refuse one for reasons of their own. */
    int code = clues.is_remote ? ENOTSUP : try_lease(fd);
    if (!code)
        return WRITER_NONE;
    if (code == EAGAIN || clues.writing == WRITING_BEGUN)
        return WRITER_SURE;
    return age < LIKELY_STALL && clues.writing != WRITING_ENDED ? WRITER_LIKELY : WRITER_NONE;
}
