#include "export/native.h"

#include <stdlib.h>

#include "publish/manifest.h"

static char *object_path(struct digest id, const char *extension)
{
    return xformat(BUILT_OBJECTS "%s%s", digest_hex(id).text, extension);
}

void native_put_page(struct folder *folder, struct page *page)
{
    for (int plane = 0; plane < WIRE_MAX_PLANES; plane++) {
        if (!page_has_plane(page, plane))
            continue;
        char *path = object_path(page->id, page_extension(page, plane, PAGE_FILE).text);
        folder_put_plane(folder, path, page, plane);
        free(path);
    }
}

static void put_files(struct folder *folder, const struct map *files)
{
    MAP_EACH (entry, files) {
        for (struct loose_file *file = entry->value; file; file = file->metrics) {
            char *path = object_path(file->id, file->extension);
            folder_put_file(folder, path, file);
            free(path);
        }
    }
}

void native_put_profile(struct folder *folder, const struct snapshot *snapshot)
{
    MAP_EACH (entry, snapshot->atlases) {
        const struct atlas *atlas = entry->value;
        for (size_t i = 0; i < atlas->page_count; i++)
            native_put_page(folder, atlas->pages[i]);
    }
    put_files(folder, snapshot->files);

    struct buffer *text = manifest_built(snapshot);
    char *path = xformat("%s" BUILT_MANIFEST, snapshot->profile.name);
    folder_put_text(folder, path, text, digest_of(text->data, text->size));
    free(path);
    release(text);
}

struct built_needs native_needs(const struct snapshot *snapshot)
{
    struct built_needs needs = { 0 };
    MAP_EACH (entry, snapshot->atlases) {
        const struct atlas *atlas = entry->value;
        for (size_t i = 0; i < atlas->page_count; i++) {
            const struct page *page = atlas->pages[i];
            atlasd_built_needs_add(&needs, page->area.width, page->area.height,
                                   page->style.texturing.texture);
            for (int plane = 0; plane < WIRE_MAX_PLANES; plane++)
                if (page_has_plane(page, plane))
                    atlasd_built_needs_add_file(&needs, page_file_extension(page, plane).text);
        }
    }
    return needs;
}
