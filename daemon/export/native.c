#include "export/native.h"

#include <stdlib.h>
#include <string.h>

#include "export/format.h"
#include "protocol/built.h"
#include "publish/manifest.h"

static char *object_path(struct digest id, const char *extension)
{
    return xformat(BUILT_OBJECTS "%s%s", digest_hex(id).text, extension);
}

/* Takes over the text. */
static void put_text(struct folder *folder, const char *path, char *text)
{
    struct buffer *shared =
        buffer_share(&(struct buffer){ (uint8_t *)text, strlen(text), strlen(text) });
    folder_put_text(folder, path, shared, digest_of(shared->data, shared->size));
    release(shared);
}

void native_put_pages(struct folder *folder, const struct atlas *atlas)
{
    for (size_t i = 0; i < atlas->page_count; i++) {
        struct page *page = atlas->pages[i];
        char *path = object_path(page->id, page_extension(page, PAGE_FILE));
        folder_put_page(folder, path, page);
        free(path);
    }
}

static void put_files(struct folder *folder, const struct map *files)
{
    MAP_EACH (entry, files) {
        struct loose_file *file = entry->value;
        char *path = object_path(file->id, file->extension);
        folder_put_file(folder, path, file);
        free(path);
    }
}

void native_put_profile(struct folder *folder, const struct snapshot *snapshot)
{
    MAP_EACH (entry, snapshot->atlases)
        native_put_pages(folder, entry->value);
    put_files(folder, snapshot->files);

    struct buffer *text =
        manifest_built(snapshot, (struct object_urls){ BUILT_TO_ROOT BUILT_OBJECTS, false });
    char *path = xformat("%s" BUILT_MANIFEST, snapshot->profile.name);
    folder_put_text(folder, path, text, digest_of(text->data, text->size));
    free(path);
    release(text);
}

/* What a device must be able to load. */
static json_t *describe_needs(const struct snapshot *snapshot)
{
    int side = 0;
    bool is_used[TEXTURE_COUNT] = { false };
    MAP_EACH (entry, snapshot->atlases) {
        const struct atlas *atlas = entry->value;
        for (size_t i = 0; i < atlas->page_count; i++) {
            side = MAX(side, MAX(atlas->pages[i]->area.width, atlas->pages[i]->area.height));
            is_used[atlas->pages[i]->style.texturing.texture] = true;
        }
    }
    json_t *textures = json_array();
    for (int i = 0; i < TEXTURE_COUNT; i++)
        if (is_used[i])
            json_array_append_new(textures, json_string(atlasd_texture_names[i]));
    return json_pack("{si so}", "largest_page", side, "textures", textures);
}

json_t *native_index_new(void)
{
    return json_pack("{si s[]}", "version", BUILT_VERSION, "profiles");
}

void native_index_add(json_t *index, const char *profile, const struct snapshot *snapshot,
                      const char *format, const char *folder, const char *suffix)
{
    json_t *profiles = json_object_get(index, "profiles");
    json_t *entry = json_array_get(profiles, json_array_size(profiles) - 1);
    if (!entry || strcmp(json_string_value(json_object_get(entry, "name")), profile) != 0) {
        entry = describe_profile(&snapshot->profile);
        json_object_update_new(entry, json_pack("{ss s{}}", "name", profile, "formats"));
        json_array_append_new(profiles, entry);
    }
    json_object_set_new(json_object_get(entry, "formats"), format, json_string(folder));
    if (*suffix)
        json_object_set_new(entry, "suffix", json_string(suffix));
    if (strcmp(format, NATIVE_FORMAT) == 0) {
        json_object_set_new(entry, "manifest", json_sprintf("%s/manifest.json", folder));
        json_object_update_new(entry, describe_needs(snapshot));
    }
}

void native_put_index(struct folder *folder, json_t *index)
{
    put_text(folder, BUILT_INDEX, json_text(index));
}
