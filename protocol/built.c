#include "protocol/built.h"

#include <string.h>

void atlasd_built_set_revision(char *manifest, const char *revision)
{
    for (char *at = manifest + strlen(MANIFEST_START); *revision;)
        *at++ = *revision++;
}

void atlasd_built_needs_add(struct built_needs *needs, int width, int height, enum texture texture)
{
    int side = width > height ? width : height;
    if (side > needs->largest_page)
        needs->largest_page = side;
    needs->textures[texture] = true;
}

void atlasd_built_needs_add_file(struct built_needs *needs, const char *name)
{
    const char *extension = strrchr(name, '.');
    for (int i = 0; extension && i < CONTAINER_COUNT; i++) {
        const struct container_format *format = &atlasd_containers[i];
        if (format->is_picture && format->extension && strcmp(format->extension, extension) == 0) {
            needs->containers[i] = true;
            return;
        }
    }
}

json_t *atlasd_built_index_new(void)
{
    return json_pack("{si s[]}", "version", BUILT_VERSION, "profiles");
}

/* Takes over the value. */
static bool set(json_t *object, const char *key, json_t *value)
{
    return json_object_set_new(object, key, value) == 0;
}

static bool set_native(json_t *profile, const struct built_entry *entry)
{
    bool ok = set(profile, "manifest", json_sprintf("%s/manifest.json", entry->folder)) &&
              set(profile, "largest_page", json_integer(entry->needs.largest_page)) &&
              set(profile, "textures", json_array()) && set(profile, "containers", json_array());
    for (int i = 0; ok && i < TEXTURE_COUNT; i++)
        ok = !entry->needs.textures[i] ||
             json_array_append_new(json_object_get(profile, "textures"),
                                   json_string(atlasd_textures[i].name)) == 0;
    for (int i = 0; ok && i < CONTAINER_COUNT; i++)
        ok = !entry->needs.containers[i] ||
             json_array_append_new(json_object_get(profile, "containers"),
                                   json_string(atlasd_containers[i].name)) == 0;
    return ok;
}

static bool set_names(json_t *profile, const struct built_entry *entry)
{
    return (json_object_get(profile, "names") || set(profile, "names", json_object())) &&
           set(json_object_get(profile, "names"), entry->format,
               json_sprintf("%s/" BUILT_NAMES, entry->folder));
}

bool atlasd_built_index_add(json_t *index, const struct built_entry *entry)
{
    json_t *profiles = json_object_get(index, "profiles");
    json_t *profile = json_array_get(profiles, json_array_size(profiles) - 1);
    if (!profile || strcmp(json_string_value(json_object_get(profile, "name")), entry->name) != 0) {
        profile = json_copy(entry->profile);
        if (json_array_append_new(profiles, profile) != 0 ||
            !set(profile, "name", json_string(entry->name)) ||
            !set(profile, "formats", json_object()))
            return false;
    }
    return set(json_object_get(profile, "formats"), entry->format, json_string(entry->folder)) &&
           (!entry->suffix || !*entry->suffix ||
            set(profile, "suffix", json_string(entry->suffix))) &&
           (!entry->has_names || set_names(profile, entry)) &&
           (strcmp(entry->format, NATIVE_FORMAT) != 0 || set_native(profile, entry));
}

bool atlasd_built_path_is_inside(const char *path)
{
    if (strpbrk(path, "\\:"))
        return false;
    for (;; path++) {
        size_t length = strcspn(path, "/");
        if (strspn(path, ". ") == length)
            return false;
        path += length;
        if (!*path)
            return true;
    }
}
