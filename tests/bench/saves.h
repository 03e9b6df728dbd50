/* Saving sprites as an artist does, for the rows about edits. */
#ifndef BENCH_SAVES_H
#define BENCH_SAVES_H
#include "tests/bench/documents.h"

#define SMALL_SPRITE "coinBronze.png"

enum {
    START_UP_SECONDS = 3, /* For the daemon to store what its first build made. */
    /* Each save should find the machine idle, as an artist's does. */
    PAUSE_MICROSECONDS = 25 * 1000,
};

/* In other art than the bench set, the sprite nearest in size stands in. */
const struct art_file *find_sprite(const struct bench *bench, const char *file_name,
                                   struct size size);
const struct art_file *find_small_sprite(const struct bench *bench);
char *atlas_of(const char *name); /* For the caller to free. */

/* Each has a new colour in every visible pixel. */
struct version *versions_of_png(const char *path, int count);
void versions_free(struct version *versions, int count);

/* In place; `save` pauses first. They give the time just before close(), which tells a watcher. */
int64_t save(const char *path, const struct buffer *content);
int64_t save_at_once(const char *path, const struct buffer *content);

/* Under another name, and then by a rename. It gives the time just before that. */
int64_t save_by_rename(const char *path, const struct buffer *content);

/* Saves bench->saves versions of a PNG, at uneven times, with a new client connected, and
 * then the original. It gives the seconds that each took to reach the client's texture. */
void time_repaints(const struct bench *bench, const char *url, const char *profile,
                   const char *path,
                   int64_t (*saver)(const char *path, const struct buffer *content),
                   double *seconds);

/* The kernel's count for all our connections, so events and HTTP headers are in it. */
double bytes_received(void);

#endif
