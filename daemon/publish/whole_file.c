#include "publish/whole_file.h"

#include <stdio.h>
#include <string.h>

static struct whole_file name_of(struct digest id, const char *extension)
{
    struct whole_file file = { .id = id };
    snprintf(file.extension, sizeof file.extension, "%s", extension);
    return file;
}

static struct whole_file offer_as_page(struct objects *objects, struct asset *asset)
{
    const struct part *part = asset->rendition->product.parts;
    struct frame *frame = frame_new(asset, part);
    struct page *page = page_new(part->trimmed, 0, 1, frame->style);
    page_add(page, frame);
    page_seal(page);
    objects_add_page(objects, page);
    struct whole_file file = name_of(page->id, page_extension(page, PAGE_FILE));
    release(page);
    release(frame);
    return file;
}

static struct whole_file offer_as_it_is(struct objects *objects, struct asset *asset)
{
    struct loose_file *loose =
        loose_file_new(asset->version->name, asset, asset->rendition->product.parts);
    objects_add_file(objects, loose);
    struct whole_file file = name_of(loose->id, loose->extension);
    release(loose);
    return file;
}

bool whole_file_offer(struct objects *objects, const struct snapshot *snapshot, const char *name,
                      struct whole_file *file)
{
    const struct loose_file *loose = map_get(snapshot->files, name);
    if (loose) {
        *file = name_of(loose->id, loose->extension);
        return true;
    }
    const struct asset *packed = snapshot_find_asset(snapshot, name);
    if (!packed || !*packed->atlas)
        return false;
    /* A frame of a sheet was never a file. */
    if (packed->recipe.file->row.facts.kind->is_sheet && strcmp(name, packed->version->name) != 0)
        return false;
    struct asset *asset = plan_whole_file(packed);
    asset->rendition = rendition_new(packed->rendition->renderer, &asset->recipe, NULL);
    *file = (asset->recipe.making == MAKE_NOTHING ? offer_as_it_is : offer_as_page)(objects, asset);
    objects_remove(objects, file->id);
    release(asset);
    return true;
}
