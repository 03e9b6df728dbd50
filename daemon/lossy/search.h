/* The smallest picture file that stays close enough to a page. Pure; any thread. The bytes do not
 * depend on the pool. */
#ifndef LOSSY_SEARCH_H
#define LOSSY_SEARCH_H
#include "base/pool.h"
#include "lossy/fidelity.h"
#include "protocol/texture.h"

struct search {
    struct original original;
    /* Bit `1 << container` for each of PNG, PNG8, WEBP and AVIF that may be chosen. One that this
     * build lacks, or that cannot hold a page of this size, is an error only if no other is left.
     */
    unsigned containers;
    double fidelity;   /* Or FIDELITY_LOSSLESS, which keeps the colour under clear pixels too. */
    struct pool *pool; /* May be NULL. */
};

struct encoded {
    struct buffer file; /* The caller's to free. */
    /* One of those allowed, but that a page which no palette suits gets PNG for PNG8. */
    enum container container;
    double psnr, worst_sprite_psnr; /* INFINITY where nothing visible has changed. */
};

/* Where nothing lossy is close enough, the file is lossless. Gives up if the work is abandoned. */
bool search_smallest(const struct search *search, struct encoded *encoded, struct error *err);

#endif
