#include "publish/whole_file.h"

#include <string.h>

static struct content content_of(struct asset *asset)
{
    const struct part *part = asset->rendition->product.parts;
    if (asset->recipe.making == MAKE_NOTHING)
        return (struct content){ .file = loose_file_new(asset->version->name, asset, part) };
    struct frame *frame = frame_new(asset, part);
    struct page *page = page_new(part->trimmed, 0, 1, frame->style);
    page_add(page, frame);
    page_seal(page);
    release(frame);
    return (struct content){ .page = page };
}

bool whole_file(const struct snapshot *snapshot, const char *name, struct content *content)
{
    *content = (struct content){ .file = retain(map_get(snapshot->files, name)) };
    if (content->file)
        return true;
    const struct asset *packed = snapshot_find_asset(snapshot, name);
    if (!packed || !*packed->atlas)
        return false;
    /* A frame of a sheet was never a file. */
    if (packed->recipe.file->row.facts.kind->is_sheet && strcmp(name, packed->version->name) != 0)
        return false;
    struct asset *asset = plan_whole_file(packed);
    asset->rendition = rendition_new(packed->rendition->renderer, &asset->recipe, NULL);
    *content = content_of(asset);
    release(asset);
    return true;
}
