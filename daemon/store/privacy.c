#include "store/privacy.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>

#include "store/store.h"

static void close_to_others(int folder, const char *name)
{
    struct stat status;
    if (fstatat(folder, name, &status, 0) == 0 && (status.st_mode & (S_IRWXG | S_IRWXO)))
        fchmodat(folder, name, status.st_mode & S_IRWXU, 0);
}

static bool is_stores_own(const char *name)
{
    return strncmp(name, STORE_INDEX, strlen(STORE_INDEX)) == 0 ||
           strcmp(name, STORE_OBJECTS) == 0 || strcmp(name, "lock") == 0;
}

/* What the commands keep beside it. */
static bool is_daemons_own(const char *name)
{
    static const char *const patterns[] = { "atlasd.log*", "atlasd.pid", "folders", ".atlasd-*" };
    for (size_t i = 0; i < ARRAY_LEN(patterns); i++)
        if (fnmatch(patterns[i], name, 0) == 0)
            return true;
    return false;
}

bool privacy_ensure(const char *folder, struct error *err)
{
    if (mkdir(folder, S_IRWXU) < 0 && !folder_create(folder, err))
        return false;
    DIR *entries = opendir(folder);
    if (!entries)
        return error_set(err, errno, "cannot use the store %s", folder);

    /* A folder that holds other things, such as /tmp, is not ours to close. */
    bool is_shared = false;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        const char *name = entry->d_name;
        if (is_stores_own(name))
            close_to_others(dirfd(entries), name);
        else if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && !is_daemons_own(name))
            is_shared = true;
    }
    if (!is_shared)
        close_to_others(dirfd(entries), ".");
    closedir(entries);
    return true;
}
