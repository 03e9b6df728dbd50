#include "store/privacy.h"

#include <string.h>

#include "base/file.h"
#include "base/glob.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "store/parts.h"

static bool is_stores_own(const char *name)
{
    return has_prefix(name, STORE_INDEX) || strcmp(name, STORE_OBJECTS) == 0 ||
           strcmp(name, STORE_LOCK) == 0;
}

/* What the commands keep beside it. */
static bool is_daemons_own(const char *name)
{
    static const char *const patterns[] = { "atlasd.log*", "atlasd.pid", "folders", ".atlasd-*" };
    for (size_t i = 0; i < ARRAY_LEN(patterns); i++)
        if (glob_matches(patterns[i], name))
            return true;
    return false;
}

bool privacy_ensure(const char *folder, struct error *err)
{
    if (!fs_make_folder(FS_CWD, folder, FS_PRIVATE_FOLDER) && !folder_create(folder, err))
        return false;
    struct fs_entries *entries = fs_entries_open(folder, FS_FOLLOW);
    if (!entries)
        return error_set(err, errno, "cannot use the store %s", path_shown(folder).text);

    /* A folder that holds other things, such as /tmp, is not ours to close. */
    bool is_shared = false;
    for (const char *name; (name = fs_entries_next(entries));) {
        if (is_stores_own(name))
            fs_make_private(fs_entries_folder(entries), name);
        else if (!is_daemons_own(name))
            is_shared = true;
    }
    if (!is_shared)
        fs_make_private(fs_entries_folder(entries), ".");
    fs_entries_close(entries);
    return true;
}
