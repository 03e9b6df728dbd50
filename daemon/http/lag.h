/* How far a client is behind: the changes that it was sent, and has not reported as applied. */
#ifndef HTTP_LAG_H
#define HTTP_LAG_H
#include <stddef.h>
#include <stdint.h>

enum { LAG_LIMIT = 100 };

struct lag {
    struct sent_change {
        uint64_t revision;
        int64_t at;    /* clock_steady */
    } sent[LAG_LIMIT]; /* The oldest first. Past the limit, the last stands for all that follow. */
    size_t count;
    uint64_t latest; /* The last revision that the client was told of. */
};

void lag_note_sent(struct lag *lag, uint64_t revision);
void lag_note_applied(struct lag *lag, uint64_t revision);

#endif
