/* Tells whether a file is still being written. Any thread. */
#ifndef WATCH_WRITER_H
#define WATCH_WRITER_H
#include "base/file.h"

/* What the watch has heard of the last write. */
enum writing {
    WRITING_UNHEARD,
    WRITING_BEGUN,
    WRITING_PAUSED, /* Or ended, on a system that does not say which. */
    WRITING_ENDED,
};

struct write_clues {
    struct stamp stamp; /* When it was sighted. */
    enum writing writing;
    bool is_remote;
    int64_t heard_at; /* The last notice (clock_steady), where none tells of a close. Else 0. */
};

enum writer {
    WRITER_NONE,
    WRITER_LIKELY, /* The system will not say, and the file changed only a moment ago. */
    WRITER_SURE,
};

/* Without opening the file, which could make the save fail: whether it is known to be too soon.
 * One that `can_prove_whole` need not be left for a writer to come back to. */
bool writer_is_at_work(const char *location, struct write_clues clues, bool can_prove_whole);

/* `fd` is open for reading only, and `stamp` is its own. A program that has not written to the
 * file for half a minute is taken to have finished, as a database has. */
enum writer writer_of(int fd, struct stamp stamp, struct write_clues clues);

#endif
