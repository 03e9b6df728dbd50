/* The art that is measured. All PNG work here is libpng's, never the daemon's own. */
#ifndef BENCH_ART_H
#define BENCH_ART_H
#include "tests/bench/bench.h"

struct picture {
    struct size size;
    uint8_t *pixels; /* RGBA. The caller frees it. */
};

/* The PNGs below a folder, hidden ones aside, in order of path. */
struct art_file *pngs_list(const char *folder, size_t *count);
void pngs_free(struct art_file *files, size_t count);

/* Fills ART and bench->files with those PNGs of a folder that every tool can pack. */
void art_copy(struct bench *bench, const char *folder);

/* Waits until the art's stamps are old enough for atlasd to trust them. */
void art_settle(const struct bench *bench);

double art_yardstick(const struct bench *bench);

/* Weighs each colour by its alpha, as it is drawn. Alpha itself counts if there are 4 channels. */
double squared_error(const uint8_t *a, const uint8_t *b, int channels);

struct buffer read_whole(const char *path);
void write_whole(const char *path, struct bytes content); /* Makes its folders too. */
void write_text(const char *path, const char *text);
struct picture picture_read(const char *path);
struct buffer picture_encode(struct picture picture);
void picture_write(const char *path, struct picture picture);

#endif
