#include "export/folder_state.h"

#include <stdlib.h>

#include "base/log.h"

bool folder_stamp_at(const struct folder *folder, const char *path, struct stamp *stamp)
{
    char *full = path_join(folder->path, path);
    struct fs_info info;
    bool exists = fs_info_at(FS_CWD, full, FS_READ, &info);
    if (exists)
        *stamp = info.stamp;
    free(full);
    return exists;
}

struct shown_path folder_shown(const struct folder *folder, const char *path)
{
    char *full = path_join(folder->path, path);
    struct shown_path shown = path_shown(full);
    free(full);
    return shown;
}

bool folder_is_as_left(const struct folder *folder, const char *path, struct digest id)
{
    const struct output_row *row = map_get(folder->stamps, path);
    struct stamp stamp;
    return row && digest_equal(row->id, id) && folder_stamp_at(folder, path, &stamp) &&
           stamp_equal(stamp, row->stamp);
}

void folder_report_difference(struct folder *folder, const char *path, const char *how)
{
    log_info("%s: %s", folder_shown(folder, path).text, how);
    folder->changes++;
}

void folder_report_failure(struct folder *folder, const char *path, const struct error *err)
{
    log_error("%s: %s", folder_shown(folder, path).text, err->message);
    folder->has_failed = true;
}
