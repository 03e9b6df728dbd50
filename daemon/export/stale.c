#include "export/stale.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"

/* One that was claimed, or pulled, has no checksum to tell by. */
static bool is_as_written(const struct folder *folder, const char *path,
                          const struct listed *listed)
{
    char *full = path_join(folder->path, path);
    bool is_as_written = digest_equal(listed->checksum, (struct digest){ 0 }) ||
                         folder_is_as_left(folder, path, listed->id) ||
                         file_has_digest(full, listed->checksum);
    free(full);
    return is_as_written;
}

static void remove_empty_parents(const struct folder *folder, const char *path)
{
    char *way = xstrdup(path);
    bool is_removed = true;
    for (char *slash; is_removed && (slash = strrchr(way, '/'));) {
        struct error err;
        *slash = 0;
        int parent = fence_enter(folder->fence, way, false, &err);
        is_removed = parent >= 0 && fs_remove_folder(parent, path_name(way));
        fs_close(parent);
    }
    free(way);
}

/* What the fence keeps it from is someone else's, and only leaves the list. */
void stale_remove(struct folder *folder, const char *path, const struct listed *listed)
{
    struct error err;
    int parent = fence_enter(folder->fence, path, false, &err);
    if (parent < 0) {
        if (err.code && err.code != ENOENT && err.code != ENOTDIR)
            folder_report_failure(folder, path, &err);
        return;
    }
    if (folder_has(folder->path, path) && !is_as_written(folder, path, listed)) {
        log_warning("%s: is no longer built, but stays, since it is not as atlasd wrote it",
                    folder_shown(folder, path).text);
    } else if (fs_remove(parent, path_name(path))) {
        folder->changes++;
    } else if (errno != ENOENT) {
        error_set(&err, errno, "cannot be removed");
        folder_report_failure(folder, path, &err);
    }
    fs_close(parent);
    remove_empty_parents(folder, path);
}
