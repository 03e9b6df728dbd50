#include "store/verify.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "store/parts.h"

int object_open(const char *objects_folder, const char *file_name, struct fs_info *info)
{
    char *path = xformat("%s/%s", objects_folder, file_name);
    int fd = fs_open(FS_CWD, path, FS_FOLLOW);
    free(path);
    if (fd < 0 || fs_info(fd, info))
        return fd;
    fs_close(fd);
    return -1;
}

bool object_matches(int fd, const struct fs_info *info, const struct object_row *row)
{
    return info->stamp.size == row->size && file_matches(fd, row->checksum);
}

/* NULL if there is none. */
static const char *fault_of(const char *objects_folder, const struct map *object)
{
    struct fs_info info;
    int fd = object_open(objects_folder, object->key, &info);
    if (fd < 0)
        return errno == ENOENT ? "it is missing" : strerror(errno);
    bool is_whole = object_matches(fd, &info, object->value);
    fs_close(fd);
    return is_whole ? NULL : "it does not match its checksum";
}

static void check_objects(const char *folder, const char *index_path, const struct map *objects,
                          struct verdict *verdict)
{
    char *objects_folder = xformat("%s/" STORE_OBJECTS, folder);
    struct map *suspects = NULL;
    MAP_EACH (entry, objects) {
        verdict->objects++;
        verdict->bytes += ((struct object_row *)entry->value)->size;
        if (fault_of(objects_folder, entry))
            map_set(&suspects, entry->key, NULL);
    }

    /* A daemon may have removed them since the index was read. */
    struct map *now = NULL;
    struct error err;
    if (suspects && index_verify(index_path, &now, &err) != INDEX_WHOLE)
        map_assign(&now, objects);
    MAP_EACH (suspect, suspects) {
        const struct map *entry = map_find(now, suspect->key);
        const char *fault = entry ? fault_of(objects_folder, entry) : NULL;
        char *path = xformat(STORE_OBJECTS "/%s", suspect->key);
        if (fault)
            map_give(&verdict->faults, path, shared_text(fault));
        free(path);
    }
    release(now);
    release(suspects);
    free(objects_folder);
}

bool store_verify(const char *folder, struct verdict *verdict, struct error *err)
{
    *verdict = (struct verdict){ 0 };
    char *index_path = xformat("%s/" STORE_INDEX, folder);
    struct map *objects = NULL;
    int fd = fs_open(FS_CWD, index_path, FS_FOLLOW);
    fs_close(fd);
    bool ok = fd >= 0 || error_set(err, errno, "%s is not a store: " STORE_INDEX, folder);
    enum index_state state = ok ? index_verify(index_path, &objects, err) : INDEX_WHOLE;
    if (state == INDEX_UNREADABLE)
        ok = error_set(err, 0, "cannot read %s: %s", path_shown(index_path).text, err->message);
    else if (state == INDEX_DAMAGED)
        map_give(&verdict->faults, STORE_INDEX, shared_text(err->message));
    check_objects(folder, index_path, objects, verdict);
    release(objects);
    free(index_path);
    return ok;
}
