#include "cost/gpu.h"

#include "base/path.h"
#include "codec/decode.h"
#include "source/sheet/pvr.h"

#define PVR_EXTENSIONS ".pvr .ccz .gz"
/* They hold little but what is uploaded. */
#define TEXTURE_EXTENSIONS ".ktx .ktx2 .pkm .pkm" ALPHA_SUFFIX " .dds .astc"

int64_t page_gpu_bytes(const struct page *page)
{
    int64_t bytes = 0;
    for (int plane = 0; plane < WIRE_MAX_PLANES; plane++) {
        if (!page_has_plane(page, plane))
            continue;
        struct texturing texturing = page_texturing(page, plane);
        bytes += atlasd_texture_chain_size(texturing.texture, page->area.width, page->area.height,
                                           texturing.mip_levels);
    }
    return bytes;
}

static int64_t bitmap_bytes(struct size size)
{
    return 4 * (int64_t)size.width * size.height;
}

static int64_t measure(struct bytes file)
{
    struct image_info info;
    struct error err;
    return image_probe(file, &info, &err) ? bitmap_bytes(info.size) : pvr_texel_bytes(file);
}

static int64_t measure_original(struct art_file *original)
{
    const struct facts *facts = &original->row.facts;
    if (facts->kind->codec)
        return bitmap_bytes(facts->size);
    if (path_has_extension(original->path, TEXTURE_EXTENSIONS))
        return original->row.stamp.size;
    /* By its name, since one that is compressed for a GPU counts as a plain file. */
    const struct source_kind *named = source_kind_for(original->path);
    if (named != &source_pvr && !named->codec)
        return 0;
    struct buffer *bytes = art_file_read(original, &(struct error){ 0 });
    int64_t size = bytes ? measure(buffer_bytes(bytes)) : 0;
    release(bytes);
    return size;
}

int64_t loose_file_gpu_bytes(const struct loose_file *file)
{
    if (loose_file_original(file))
        return measure_original(loose_file_original(file));
    if (path_has_extension(file->extension, TEXTURE_EXTENSIONS))
        return file->byte_count;
    if (!source_kind_for(file->extension)->codec &&
        !path_has_extension(file->extension, PVR_EXTENSIONS))
        return 0;
    struct buffer bytes = { 0 };
    int64_t size =
        loose_file_read(file, &bytes, &(struct error){ 0 }) ? measure(buffer_bytes(&bytes)) : 0;
    buffer_free(&bytes);
    return size;
}
