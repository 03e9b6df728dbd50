#include "watch/writer.h"

#include <stdlib.h>

#include "base/clock.h"

#define LONGEST_STALL (30 * SECOND)
#define LIKELY_STALL (500 * MILLISECOND)
#define BETWEEN_PIECES (100 * MILLISECOND) /* For a program that closes the file after each. */

bool writer_is_at_work(const char *location, struct write_clues clues, bool can_prove_whole)
{
    if (!clues.heard_at)
        return false;
    if (clues.writing == WRITING_PAUSED && !can_prove_whole &&
        clock_steady() - clues.heard_at < BETWEEN_PIECES)
        return true;
    struct stamp now;
    return fs_glance(location, &now) && now.ctime != clues.stamp.ctime &&
           llabs(clock_wall() - now.ctime) < BETWEEN_PIECES;
}

enum writer writer_of(int fd, struct stamp stamp, struct write_clues clues)
{
    /* A copy may bear its source's times, even that of the last change. */
    int64_t age = llabs(clock_wall() - stamp.ctime);
    bool is_paused = clues.writing == WRITING_PAUSED;
    if (is_paused && clock_steady() - clues.heard_at < age)
        age = clock_steady() - clues.heard_at;
    bool is_as_closed =
        clues.writing == WRITING_ENDED && stamp.size > 0 && stamp_equal(stamp, clues.stamp);
    if (is_as_closed || age > LONGEST_STALL)
        return WRITER_NONE;

    enum fs_writers writers = fs_writers(fd, clues.is_remote);
    if (writers == FS_WRITERS_NONE)
        return is_paused && age < BETWEEN_PIECES ? WRITER_LIKELY : WRITER_NONE;
    if (writers == FS_WRITERS_SOME || clues.writing == WRITING_BEGUN)
        return WRITER_SURE;
    return age < LIKELY_STALL && clues.writing != WRITING_ENDED ? WRITER_LIKELY : WRITER_NONE;
}
