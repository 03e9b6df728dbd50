#ifndef ENGINE_OPTIONS_H
#define ENGINE_OPTIONS_H
#include "engine/target.h"

enum engine_mode {
    ENGINE_BUILD, /* Scans once, packs densely, and keeps no pixels that it is not working on. */
    ENGINE_WATCH, /* Follows the art, and packs densely. */
    ENGINE_SERVE, /* Follows the art, and keeps frames where clients have them. */
};

/* What the pointers lead to must outlive the engine. Paths are absolute and free of symlinks. */
struct engine_options {
    const char *const *roots;
    size_t root_count;
    const char *store;
    const char *out;              /* Or NULL. Neither it nor the store is taken for art. */
    const char *const *own_files; /* Nor are these: the log, for one. */
    size_t own_file_count;
    const char *config_path; /* It is followed whether or not it is there yet. */
    struct config *config;   /* As it is at the start. */
    /* The config is that of the first of these folders to have one, whenever that changes. */
    struct texts config_folders;
    enum engine_mode mode;
    bool polls; /* Also where the system would tell of changes. */
    int jobs;   /* How many work at once, or 0 for one a CPU. */
    struct early_delivery early;
};

#endif
