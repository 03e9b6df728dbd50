#include "model/page.h"

#include <stdio.h>
#include <stdlib.h>

#include "atlas/compose.h"
#include "codec/decode.h"
#include "codec/jpeg_segments.h"
#include "source/bitmap.h"
#include "texture/texture.h"

struct slot_key slot_key(struct place place)
{
    struct slot_key key;
    snprintf(key.text, sizeof key.text, "%04x%04x%x", place.y, place.x, place.page);
    return key;
}

static void page_clear(void *block)
{
    release(((struct page *)block)->slots);
}

struct page *page_new(struct rect area, int padding, int align, struct page_style style)
{
    struct page *page = shared_new(sizeof *page, page_clear);
    *page = (struct page){ .area = area, .padding = padding, .align = align, .style = style };
    return page;
}

struct page *page_edit(struct page **page)
{
    if (!shared_is_unique(*page)) {
        struct page *copy = shared_new(sizeof *copy, page_clear);
        *copy = **page;
        retain(copy->slots);
        release(*page);
        *page = copy;
    }
    return *page;
}

static struct digest slot_digest(const struct frame *frame)
{
    const struct wire_frame *wire = &frame->wire;
    struct digest digest = frame->part->digest;
    digest_mix(&digest, (struct digest){ (uint64_t)wire->rect.x << 32 | (uint64_t)wire->rect.y,
                                         wire->rotated });
    return digest;
}

void page_add(struct page *page, const struct frame *frame)
{
    map_set(&page->slots, slot_key(frame_row_of(frame).place).text, frame);
    digest_add(&page->slot_sum, slot_digest(frame));
    page->filled_area += (int64_t)frame->wire.rect.width * frame->wire.rect.height;
    page->translucent_count += !frame->part->is_opaque;
}

void page_remove(struct page *page, struct place place)
{
    struct slot_key key = slot_key(place);
    const struct frame *frame = map_get(page->slots, key.text);
    digest_subtract(&page->slot_sum, slot_digest(frame));
    page->filled_area -= (int64_t)frame->wire.rect.width * frame->wire.rect.height;
    page->translucent_count -= !frame->part->is_opaque;
    map_remove(&page->slots, key.text);
}

void page_seal(struct page *page)
{
    struct texturing texturing = page->style.texturing;
    if (!page->is_patch)
        page->has_alpha_page = texturing.texture == TEXTURE_ETC1 && page->translucent_count;
    bool is_plain = texturing_is_plain(texturing);
    const double settings[] = { PIPELINE_VERSION,
                                page->area.x,
                                page->area.y,
                                page->area.width,
                                page->area.height,
                                page->padding,
                                page->align,
                                page->is_patch,
                                page->has_alpha_page,
                                page->style.jpeg,
                                texturing.texture,
                                texturing.container,
                                texturing.mip_levels,
                                page->style.premultiplied,
                                !is_plain && page->style.data,
                                page_bleeds_levels(page) && page->style.repeat };
    struct digest id = digest_of(settings, sizeof settings);
    if (page->is_patch)
        digest_mix(&id, digest_of(&page->drawn, sizeof page->drawn));
    digest_mix(&id, page->slot_sum);
    page->id = object_id(id);
}

struct size page_size(const struct page *page)
{
    return (struct size){ page->area.width, page->area.height };
}

const char *page_extension(const struct page *page, enum page_encoding encoding)
{
    static const char *const alpha_extensions[CONTAINER_COUNT] = {
        [CONTAINER_PKM] = ".pkm" ALPHA_SUFFIX,
        [CONTAINER_PVR] = ".pvr" ALPHA_SUFFIX,
        [CONTAINER_PVR_CCZ] = ".pvr.ccz" ALPHA_SUFFIX,
        [CONTAINER_KTX] = ".ktx" ALPHA_SUFFIX,
    };
    enum container container = page->style.texturing.container;
    if (encoding == PAGE_FILE)
        return page->style.jpeg ? ".jpg" : atlasd_container_extensions[container];
    if (encoding == PAGE_RAW)
        return ".raw";
    if (encoding == PAGE_PREVIEW) {
        bool is_viewable = page->style.jpeg || (texturing_is_plain(page->style.texturing) &&
                                                !page->style.premultiplied);
        return is_viewable || page->is_patch ? NULL : ".preview.png";
    }
    if (!page->has_alpha_page)
        return NULL;
    return encoding == PAGE_ALPHA_RAW ? ".raw" ALPHA_SUFFIX : alpha_extensions[container];
}

/* The JPEG whose coded pixels are this page's, or NULL. */
static struct art_file *jpeg_source_of(const struct page *page)
{
    if (!page->style.jpeg)
        return NULL;
    const struct frame *frame = page->slots->value;
    bool is_untouched = frame_is_as_stored(frame) && size_equal(frame->part->size, page_size(page));
    return is_untouched ? frame->asset->rendition->recipe.file : NULL;
}

struct art_file *page_original(const struct page *page)
{
    struct art_file *source = jpeg_source_of(page);
    return source && bitmap_is_bare(&source->row.facts) ? source : NULL;
}

bool page_is_new_jpeg(const struct page *page)
{
    return page->style.jpeg && !jpeg_source_of(page);
}

bool page_bleeds_levels(const struct page *page)
{
    return page->style.texturing.mip_levels && !page->style.premultiplied && !page->style.data;
}

static struct rendition *rendition_in(const struct map *slot)
{
    return ((const struct frame *)slot->value)->asset->rendition;
}

void page_hold(const struct page *page)
{
    MAP_EACH (slot, page->slots)
        rendition_hold(rendition_in(slot));
}

void page_drop(const struct page *page)
{
    MAP_EACH (slot, page->slots)
        rendition_drop(rendition_in(slot));
}

bool page_is_loaded(const struct page *page)
{
    MAP_EACH (slot, page->slots)
        if (!rendition_is_loaded(rendition_in(slot)))
            return false;
    return true;
}

static bool encode(struct workers *workers, const struct page *page, enum page_encoding encoding,
                   struct rows rows, const struct mip_bleeding *bleeding, struct buffer *out,
                   struct error *err)
{
    struct texturing texturing = page->style.texturing;
    bool is_raw = encoding == PAGE_RAW || encoding == PAGE_ALPHA_RAW;
    if (page->style.jpeg)
        return encode_jpeg(rows, out, err);
    if (is_raw && texturing.texture == TEXTURE_RGBA8 && !texturing.mip_levels)
        return encode_raw(rows, out, err);
    if (texturing_is_plain(texturing) && encoding != PAGE_PREVIEW)
        return encode_png(rows, out, err);

    struct texture_job job = { .rows = rows,
                               .texture = texturing.texture,
                               .mip_levels = texturing.mip_levels,
                               .premultiplied = page->style.premultiplied,
                               .is_data = page->style.data,
                               .alpha_plane =
                                   encoding == PAGE_ALPHA_FILE || encoding == PAGE_ALPHA_RAW,
                               .is_patch = page->is_patch,
                               .bleeding = bleeding,
                               .pool = page->is_patch ? workers->urgent : workers->bulk };
    if (encoding == PAGE_PREVIEW)
        return encode_texture_preview(&job, page->has_alpha_page, out, err);
    return is_raw ? encode_texture_raw(&job, out, err)
                  : encode_texture_file(&job, texturing.container, out, err);
}

static struct rect drawn_area(const struct page *page)
{
    return page->is_patch ? page->drawn : page->area;
}

static struct rect within(struct rect area, struct rect rect)
{
    rect = rect_intersect(rect, area);
    return (struct rect){ rect.x - area.x, rect.y - area.y, rect.width, rect.height };
}

static struct rect cell_of(const struct page *page, struct frame_row row)
{
    struct rect area = drawn_area(page);
    struct size reach = { area.x + area.width, area.y + area.height };
    struct rect sprite = { 0, 0, row.size.width, row.size.height };
    return within(
        area, compose_footprint(reach, page->padding, page->align, row.place, row.size, sprite));
}

static bool draw(struct workers *workers, const struct page *page, enum page_encoding encoding,
                 struct buffer *out, struct error *err)
{
    struct drawing *drawings = xcalloc(map_count(page->slots), sizeof *drawings);
    struct composition composition = { drawn_area(page), page->padding, drawings, 0, page->align };
    struct rect *cells = xcalloc(map_count(page->slots), sizeof *cells);
    struct mip_bleeding bleeding = { .cells = cells,
                                     .wraps = page->style.repeat,
                                     .wanted = within(drawn_area(page), page->area) };
    bool bleeds = page_bleeds_levels(page);
    bool ok = true;
    page_hold(page);
    MAP_EACH (slot, page->slots) {
        const struct frame *frame = slot->value;
        ok = ok && rendition_load(rendition_in(slot), err);
        drawings[composition.count++] =
            (struct drawing){ &frame->part->image, frame_row_of(frame).place };
        if (bleeds)
            cells[bleeding.count++] = cell_of(page, frame_row_of(frame));
    }
    ok = ok && encode(workers, page, encoding, compose(&composition), bleeds ? &bleeding : NULL,
                      out, err);
    page_drop(page);
    free(cells);
    free(drawings);
    return ok;
}

static bool encode_jpeg_file(struct workers *workers, const struct page *page, struct buffer *out,
                             struct error *err)
{
    struct art_file *source = jpeg_source_of(page);
    if (!source)
        return draw(workers, page, PAGE_FILE, out, err);
    struct buffer *bytes = art_file_read(source, err);
    bool ok = bytes && jpeg_strip(buffer_bytes(bytes), out, err);
    release(bytes);
    return ok;
}

bool page_file_to_raw(struct bytes file, struct buffer *out, struct error *err)
{
    struct image image;
    if (!image_decode(file, &image, err))
        return false;
    bool ok = encode_raw(rows_of_image(&image), out, err);
    image_free(&image);
    return ok;
}

/* By way of the file, so that a dev build shows the very texels that will ship. */
static bool encode_jpeg_raw(struct workers *workers, const struct page *page, struct buffer *out,
                            struct error *err)
{
    struct buffer file = { 0 };
    bool ok = encode_jpeg_file(workers, page, &file, err) &&
              page_file_to_raw(buffer_bytes(&file), out, err);
    buffer_free(&file);
    return ok;
}

bool page_encode(struct workers *workers, const struct page *page, enum page_encoding encoding,
                 struct buffer *out, struct error *err)
{
    workers->counts.encoded++;
    if (page->style.jpeg)
        return (encoding == PAGE_RAW ? encode_jpeg_raw : encode_jpeg_file)(workers, page, out, err);
    return draw(workers, page, encoding, out, err);
}
