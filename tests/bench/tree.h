/* A made-up game's art, laid out for the resize_assets.sh scripts. */
#ifndef BENCH_TREE_H
#define BENCH_TREE_H
#include "tests/bench/bench.h"

#define TREE "tree"

struct tree_image {
    char path[48];
    struct size size;
    char geometry[16]; /* What its rule comes to on the `android` screen, in ImageMagick's words. */
};

/* Draws the images, the same each time, and writes their rules. The caller frees the result. */
struct tree_image *tree_write(int count);

#endif
