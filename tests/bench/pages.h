/* The pages of a built folder, and how close other files are to them. */
#ifndef BENCH_PAGES_H
#define BENCH_PAGES_H
#include <jansson.h>

#include "tests/bench/art.h"
#include "tests/bench/measure.h"

/* A build of `root` into `out`, with the store PAGES_STORE. The profiles end with NULL, and each
 * gets the overrides, which are "" or start with a comma. `option` may be NULL. */
#define PAGES_STORE "pages-store"
struct pages_build {
    const char *root, *out;
    const char *const *profiles;
    const char *overrides, *option;
};
double pages_build(const struct bench *bench, struct pages_build build); /* Empties `out` first. */
double pages_build_cold(const struct bench *bench, struct pages_build build,
                        int runs); /* Median. */

struct pages {
    struct page_file {
        char *path, *atlas;
        int profile, number; /* Places in index.json and in the atlas. */
        json_t *frames;      /* All of the atlas's. */
    } * at;
    size_t count;
};

struct pages pages_list(const char *out);
void pages_free(struct pages pages);

struct tally {
    double bytes, squares, samples;
};

double file_bytes(const char *path);

/* Of a PNG, WebP or AVIF that stands for a PNG. Other people's decoders read it. */
struct tally tally_of(const char *original, const char *copy);
void tally_add(struct tally *sum, struct tally more);

/* Over premultiplied RGBA, wherever either side is visible. At most LOSSLESS_PSNR. */
enum { LOSSLESS_PSNR = 99 };
double tally_psnr(struct tally tally);

#endif
