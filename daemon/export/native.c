#include "export/native.h"

#include <stdlib.h>
#include <string.h>

#include "build/describe.h"
#include "protocol/built.h"

static char *object_path(struct digest id, const char *extension)
{
    return xformat(BUILT_OBJECTS "%s%s", digest_hex(id).text, extension);
}

static char *manifest_path(const struct snapshot *snapshot)
{
    return xformat("%s" BUILT_MANIFEST, snapshot->profile.name);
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

void native_put_files(struct folder *folder, const struct map *files)
{
    MAP_EACH (entry, files) {
        struct loose_file *file = entry->value;
        char *path = object_path(file->id, file->extension);
        folder_put_file(folder, path, file);
        free(path);
    }
}

void native_put_manifest(struct folder *folder, const struct snapshot *snapshot)
{
    /* Its revision is the hash of all the rest. */
    json_t *manifest =
        describe_manifest(snapshot, NULL, (struct links){ BUILT_TO_ROOT BUILT_OBJECTS, false });
    json_object_del(manifest, "revision");
    char *rest = json_text(manifest);
    char *text = xformat("{\"revision\":\"%s\",%s\n",
                         digest_hex(digest_of(rest, strlen(rest))).text, rest + 1);
    char *path = manifest_path(snapshot);
    folder_put_text(folder, path, text);
    free(path);
    free(text);
    free(rest);
}

static int largest_page_side(const struct snapshot *snapshot)
{
    int side = 0;
    MAP_EACH (entry, snapshot->atlases) {
        const struct atlas *atlas = entry->value;
        for (size_t i = 0; i < atlas->page_count; i++)
            side = MAX(side, MAX(atlas->pages[i]->area.width, atlas->pages[i]->area.height));
    }
    return side;
}

void native_put_index(struct folder *folder, const struct map *snapshots)
{
    json_t *profiles = json_array();
    MAP_EACH (entry, snapshots) {
        const struct snapshot *snapshot = entry->value;
        json_t *profile = describe_profile(&snapshot->profile);
        char *path = manifest_path(snapshot);
        json_object_update_new(profile,
                               json_pack("{ss si s[s]}", "manifest", path, "largest_page",
                                         largest_page_side(snapshot), "textures", "rgba8"));
        json_array_append_new(profiles, profile);
        free(path);
    }
    char *text = json_text(json_pack("{si so}", "version", BUILT_VERSION, "profiles", profiles));
    folder_put_text(folder, BUILT_INDEX, text);
    free(text);
}
