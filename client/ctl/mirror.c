#include "client/ctl/mirror.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
#include <zlib.h>

#include "protocol/built.h"

#include "client/io/system.h"

static bool fail(const char *path, const char *why)
{
    struct atlasd_error error;
    atlasd_error_set(&error, "%s: %s", path, why);
    complain(error.message, NULL);
    return false;
}

/* Valid until the next call. */
static char *full_path(struct mirror *mirror, const char *path)
{
    atlasd_text_clear(&mirror->path);
    if (!atlasd_text_add(&mirror->path, mirror->folder) || !atlasd_text_add(&mirror->path, "/") ||
        !atlasd_text_add(&mirror->path, path))
        exit(complain(OUT_OF_MEMORY, NULL));
    return mirror->path.data;
}

/* What follows `folder` in the path: "" for itself, and NULL for a path outside it. */
static const char *below(const char *folder, const char *path)
{
    size_t length = strlen(folder);
    if (!length || strncmp(path, folder, length) != 0)
        return NULL;
    if (folder[length - 1] == '/' || !path[length])
        return path + length;
    return path[length] == '/' ? path + length + 1 : NULL;
}

static bool is_empty(const char *folder)
{
    DIR *entries = opendir(folder);
    bool is_empty = true;
    for (const struct dirent *entry; entries && is_empty && (entry = readdir(entries));)
        is_empty = entry->d_name[0] == '.';
    if (entries)
        closedir(entries);
    return is_empty;
}

/* The daemon leaves out a folder that has a list, with all that is in it. */
static bool check_hides_no_art(struct mirror *mirror)
{
    bool is_free = access(full_path(mirror, BUILT_LIST), F_OK) == 0 || is_empty(mirror->folder);
    for (size_t i = 0; i < json_array_size(mirror->guarded); i++) {
        const char *guarded = json_string_value(json_array_get(mirror->guarded, i));
        const char *rest = guarded ? below(guarded, mirror->location) : NULL;
        if (rest && (!*rest || !is_free))
            return fail(mirror->folder,
                        "holds the daemon's art or store; pull into another folder");
    }
    return true;
}

/* Why a path is not ours to write or remove, whatever the list says; or NULL. */
static const char *obstacle_to(struct mirror *mirror, const char *path)
{
    for (size_t i = 0; i < json_array_size(mirror->guarded); i++) {
        const char *guarded = json_string_value(json_array_get(mirror->guarded, i));
        const char *inner = guarded ? below(mirror->location, guarded) : NULL;
        if (inner && strncasecmp(path, inner, strlen(inner)) == 0 && path[strlen(inner)] == '/')
            return "would be written in the daemon's art or store; pull into another folder";
    }
    char *full = full_path(mirror, path);
    for (char *slash = full + strlen(mirror->folder) + 1; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        enum file_kind kind = file_kind(full);
        *slash = '/';
        if (kind != FILE_ABSENT && kind != FILE_FOLDER)
            return "would be written through a link or a file; remove that";
    }
    return NULL;
}

static bool check_way(struct mirror *mirror, const char *path)
{
    const char *obstacle = obstacle_to(mirror, path);
    return !obstacle || fail(full_path(mirror, path), obstacle);
}

bool mirror_open(struct mirror *mirror, const char *folder, const json_t *guarded)
{
    *mirror = (struct mirror){ .folder = folder, .guarded = guarded, .owned = json_object() };
    atlasd_make_folders_above(full_path(mirror, BUILT_LIST));
    if (access(folder, W_OK) < 0 || !(mirror->location = folder_location(folder)))
        return fail(folder, strerror(errno));
    mirror->lock = folder_lock(folder);
    if (!check_hides_no_art(mirror))
        return false;

    json_t *list = json_load_file(full_path(mirror, BUILT_LIST), 0, NULL);
    const char *path;
    json_t *value;
    json_object_foreach (list, path, value) {
        if (atlasd_built_path_is_inside(path) && strcmp(path, BUILT_LIST) != 0)
            json_object_set(mirror->owned, path, json_is_integer(value) ? value : json_true());
    }
    json_decref(list);
    char name[48];
    snprintf(name, sizeof name, ".atlasd-%ld.part", (long)getpid());
    if (!mirror->owned || !atlasd_text_add(&mirror->part, full_path(mirror, name)))
        return fail(folder, OUT_OF_MEMORY);
    return true;
}

void mirror_close(struct mirror *mirror)
{
    if (mirror->output)
        fclose(mirror->output);
    if (mirror->part.data)
        unlink(mirror->part.data);
    if (mirror->location)
        folder_unlock(mirror->lock);
    free(mirror->location);
    json_decref(mirror->owned);
    atlasd_text_free(&mirror->part);
    atlasd_text_free(&mirror->path);
}

bool mirror_has_intact(struct mirror *mirror, const char *path)
{
    const json_t *listed = json_object_get(mirror->owned, path);
    const char *full = full_path(mirror, path);
    bool is_file = json_is_integer(listed) && file_kind(full) == FILE_REGULAR;
    FILE *file = is_file ? fopen(full, "rb") : NULL;
    if (!file)
        return false;
    unsigned long checksum = 0;
    Bytef piece[64 << 10];
    for (size_t size; (size = fread(piece, 1, sizeof piece, file)) > 0;)
        checksum = crc32_z(checksum, piece, size);
    fclose(file);
    return (json_int_t)checksum == json_integer_value(listed);
}

bool mirror_write(struct mirror *mirror, const void *data, size_t size)
{
    if (!mirror->output) {
        mirror->output = file_create_new(mirror->part.data);
        mirror->checksum = 0;
    }
    mirror->checksum = crc32_z(mirror->checksum, data, size);
    return (mirror->output && fwrite(data, 1, size, mirror->output) == size) ||
           fail(mirror->folder, strerror(errno));
}

static bool put_in_place(struct mirror *mirror, const char *path)
{
    if (!mirror_write(mirror, "", 0) || !check_way(mirror, path))
        return false;
    char *full = full_path(mirror, path);
    atlasd_make_folders_above(full);
    bool ok = fclose(mirror->output) == 0 && file_replace(mirror->part.data, full);
    mirror->output = NULL;
    return ok || fail(full, strerror(errno));
}

bool mirror_finish(struct mirror *mirror, const char *path)
{
    return put_in_place(mirror, path) &&
           (json_object_set_new(mirror->owned, path, json_integer((json_int_t)mirror->checksum)) ==
                0 ||
            fail(path, OUT_OF_MEMORY));
}

bool mirror_put_text(struct mirror *mirror, const char *path, const char *text)
{
    size_t size;
    char *old = atlasd_read_whole(full_path(mirror, path), strlen(text), &size);
    bool same = old && size == strlen(text) && memcmp(old, text, size) == 0;
    free(old);
    return same || (mirror_write(mirror, text, strlen(text)) && put_in_place(mirror, path));
}

bool mirror_write_list(struct mirror *mirror)
{
    char *text = json_dumps(mirror->owned, JSON_INDENT(1));
    bool ok = text ? mirror_put_text(mirror, BUILT_LIST, text) : fail(BUILT_LIST, OUT_OF_MEMORY);
    free(text);
    return ok;
}

bool mirror_claim(struct mirror *mirror, json_t *paths)
{
    const char *path;
    json_t *value;
    json_object_foreach (paths, path, value) {
        if (!check_way(mirror, path))
            return false;
        if (json_object_get(mirror->owned, path))
            continue;
        if (file_kind(full_path(mirror, path)) != FILE_ABSENT)
            return fail(mirror->path.data, "is in the way, and atlasd did not write it; move it, "
                                           "or pull into another folder");
        if (json_object_set_new(mirror->owned, path, json_true()) < 0)
            return fail(BUILT_LIST, OUT_OF_MEMORY);
    }
    return mirror_write_list(mirror);
}

/* A file that someone has changed, or that lies behind a link or in the art, is theirs. */
static bool remove_with_empty_parents(struct mirror *mirror, const char *path)
{
    if (obstacle_to(mirror, path) ||
        (json_is_integer(json_object_get(mirror->owned, path)) && !mirror_has_intact(mirror, path)))
        return true;
    char *full = full_path(mirror, path);
    char *inside = full + strlen(mirror->folder) + 1;
    if (unlink(full) < 0 && errno != ENOENT)
        return fail(full, strerror(errno));
    for (char *slash; (slash = strrchr(inside, '/'));) {
        *slash = '\0';
        if (rmdir(full) < 0)
            break;
    }
    return true;
}

bool mirror_keep_only(struct mirror *mirror, json_t *paths)
{
    const char *path;
    json_t *value;
    void *next;
    json_object_foreach_safe(mirror->owned, next, path, value)
    {
        if (json_object_get(paths, path))
            continue;
        if (!remove_with_empty_parents(mirror, path))
            return false;
        json_object_del(mirror->owned, path);
    }
    return mirror_write_list(mirror);
}
