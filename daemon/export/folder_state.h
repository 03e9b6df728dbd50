/* The inside of a folder, which folder.c shares with output.c and stale.c. */
#ifndef EXPORT_FOLDER_STATE_H
#define EXPORT_FOLDER_STATE_H
#include "base/path.h"
#include "engine/engine.h"
#include "export/fence.h"
#include "export/folder_options.h"
#include "export/listing.h"
#include "export/spellings.h"
#include "os/lock.h"

struct folder {
    const struct fence *fence;
    const char *path;
    struct engine *engine;
    struct workers *workers;
    struct index *index;
    struct folder_options options;
    struct map *listing;
    struct map *stamps;          /* Of output_row: how this machine's last build left each file. */
    struct line_ends *line_ends; /* Only if it checks. */
    struct map *listed_paths;    /* By id, one of those in the listing. */

    struct lock lock;
    struct condition is_quiet;
    struct map *outputs; /* By path. */
    struct map *by_id;
    struct spellings spellings;
    size_t running;
    atomic_size_t changes;
    atomic_bool has_failed;
};

/* Any thread. Paths are below the folder. */
bool folder_stamp_at(const struct folder *folder, const char *path, struct stamp *stamp);
struct shown_path folder_shown(const struct folder *folder, const char *path);
/* Whether this machine's last build wrote it under that id, and it has not been touched since. */
bool folder_is_as_left(const struct folder *folder, const char *path, struct digest id);
void folder_report_difference(struct folder *folder, const char *path, const char *how);
void folder_report_failure(struct folder *folder, const char *path, const struct error *err);

#endif
