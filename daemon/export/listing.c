#include "export/listing.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "project/names.h"

/* Paths, each followed by a NUL. */
#define CLAIMS BUILT_LIST ".pending"

struct map *listing_read(const char *folder)
{
    char *path = xformat("%s/" BUILT_LIST, folder);
    struct buffer file = { 0 };
    struct error err;
    json_t *list = file_read(path, &file, &err)
                       ? json_loadb((const char *)file.data, file.size, 0, NULL)
                       : NULL;
    buffer_free(&file);
    struct map *files = NULL;
    const char *name;
    json_t *value;
    json_object_foreach (list, name, value) {
        struct listed listed = { { 0 }, { 0 } };
        const char *text = json_string_value(value);
        if (json_string_length(value) == 2 * DIGEST_HEX_LENGTH + 1 &&
            digest_parse(text, &listed.id))
            digest_parse(text + DIGEST_HEX_LENGTH + 1, &listed.checksum);
        if (path_descends(name))
            map_give(&files, name, shared_copy(&listed, sizeof listed));
    }
    json_decref(list);
    free(path);
    return files;
}

bool listing_write(const struct fence *fence, const struct map *files, struct error *err)
{
    json_t *list = json_object();
    MAP_EACH (entry, files) {
        const struct listed *listed = entry->value;
        json_object_set_new(
            list, entry->key,
            json_sprintf("%s %s", digest_hex(listed->id).text, digest_hex(listed->checksum).text));
    }
    char *text = json_dumps(list, JSON_INDENT(1));
    json_decref(list);
    if (!text)
        out_of_memory();
    char *path = xformat("%s/" BUILT_LIST, fence->path);
    struct bytes bytes = { (const uint8_t *)text, strlen(text) };
    bool ok =
        file_has_digest(path, digest_of(bytes.data, bytes.size)) ||
        (listing_claim(fence, BUILT_LIST, err) && file_write_at(fence->fd, BUILT_LIST, bytes, err));
    if (ok)
        fs_remove(fence->fd, CLAIMS);
    free(path);
    free(text);
    return ok;
}

bool listing_claim(const struct fence *fence, const char *path, struct error *err)
{
    int fd = fs_create(fence->fd, CLAIMS, FS_APPEND, FS_SHARED);
    bool ok = fd >= 0 && fs_write(fd, path, strlen(path) + 1);
    fs_close(fd);
    return ok || error_set(err, errno, "cannot be written");
}

/* As the keys of a map. */
static struct map *read_claims(const char *folder)
{
    char *location = xformat("%s/" CLAIMS, folder);
    struct buffer text = { 0 };
    struct error err;
    struct map *claims = NULL;
    bool has_claims = file_read(location, &text, &err);
    for (size_t at = 0; has_claims && at < text.size;) {
        const char *path = (const char *)text.data + at;
        at += strlen(path) + 1;
        if (at <= text.size && path_descends(path))
            map_set(&claims, path, NULL);
    }
    buffer_free(&text);
    free(location);
    return claims;
}

/* A claimed file that is listed too may be in either version, so its digests are dropped. */
struct map *listing_read_with_claims(const char *folder)
{
    struct map *files = listing_read(folder);
    struct map *claims = read_claims(folder);
    MAP_EACH (claim, claims)
        if (strcmp(claim->key, BUILT_LIST) != 0 && folder_has(folder, claim->key))
            map_give(&files, claim->key, shared_new(sizeof(struct listed), NULL));
    release(claims);
    return files;
}

bool listing_recover(const struct fence *fence, struct error *err)
{
    if (!folder_has(fence->path, CLAIMS))
        return true;
    struct map *claims = read_claims(fence->path);
    struct map *parents = NULL;
    MAP_EACH (claim, claims) {
        char *full = xformat("%s/%s", fence->path, claim->key);
        *strrchr(full, '/') = 0;
        map_set(&parents, full, NULL);
        free(full);
    }
    MAP_EACH (entry, parents)
        folder_remove_files(entry->key, file_is_temporary);
    struct map *files = listing_read_with_claims(fence->path);
    bool ok = listing_write(fence, files, err);
    release(files);
    release(parents);
    release(claims);
    return ok;
}
