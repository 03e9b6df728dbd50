#include "watch/writer.h"

#include <stdlib.h>

#include "base/clock.h"

#define LONGEST_STALL (30 * SECOND)
#define LIKELY_STALL (500 * MILLISECOND)

enum writer writer_of(int fd, struct stamp stamp, struct write_clues clues)
{
    int64_t age = llabs(clock_wall() - stamp.ctime);
    bool is_as_closed =
        clues.writing == WRITING_ENDED && stamp.size > 0 && stamp_equal(stamp, clues.stamp);
    if (is_as_closed || age > LONGEST_STALL)
        return WRITER_NONE;

    /* NFS and SMB answer for reasons of their own. */
    enum fs_writers writers = clues.is_remote ? FS_WRITERS_UNKNOWN : fs_writers(fd);
    if (writers == FS_WRITERS_NONE)
        return WRITER_NONE;
    if (writers == FS_WRITERS_SOME || clues.writing == WRITING_BEGUN)
        return WRITER_SURE;
    return age < LIKELY_STALL && clues.writing != WRITING_ENDED ? WRITER_LIKELY : WRITER_NONE;
}
