/* What the groups of benchmark rows share. docs/maintainers/benchmark.md gives the method.
 * A benchmark has no use for half a result, so any failure ends the process, with a message. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H
#include "base/buffer.h"
#include "base/geometry.h"

enum { MOST_RUNS = 99, MOST_SAVES = 1000, MOST_TREE_IMAGES = 10000, MOST_SAMPLE_STEP = 1000 };

enum tool { ATLASD, ASSETPACK, FREE_TEX_PACKER, TOOL_COUNT };
extern const char *const tool_names[TOOL_COUNT];

struct art_file {
    char *path; /* ART/atlas/... */
    struct size size;
};

/* The working directory is a scratch folder, and the copy of the art is this folder in it. */
#define ART "art"

struct bench {
    const char *build_dir;
    const char *exe; /* If set, this atlasd.exe is run under Wine in place of atlasd. */
    bool polls;      /* `serve` gets --poll. */
    char *corpus;    /* Or NULL. */
    int tool_count;  /* 1 leaves the peers out. */
    int runs, saves, tree_images;
    int sample_step; /* Only every so many of the PNGs are taken. */
    char **rows;     /* Those asked for, ended by NULL. None means all. */

    bool is_bench_set; /* Most targets hold for this art alone. */
    struct art_file *files;
    size_t file_count;
    double yardstick; /* Y, in seconds. */
};

/* Rows that are measured together. To add some, write a group and list it in main.c. */
struct group {
    const char *const *rows; /* Their names, ended by NULL. */
    void (*run)(const struct bench *bench);
};

extern const struct group budget_group;
extern const struct group cold_group, unchanged_group, optimize_group, formats_group, tree_group,
    profiles_group, library_group, textures_group, repaint_group, company_group, corner_group,
    psd_group, scale_group, wear_group, http_group, wide_group, interfaces_group, polling_group,
    wine_group, downloads_group, containers_group, meshes_group, lossy_repaint_group, web_group,
    first_group, texts_group;

bool row_is_wanted(const struct bench *bench, const char *name);

#endif
