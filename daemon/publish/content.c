#include "publish/content.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "atlas/compose.h"
#include "base/abandon.h"
#include "codec/decode.h"
#include "codec/jpeg_segments.h"
#include "image/map.h"
#include "lossy/search.h"
#include "project/maps.h"
#include "texture/texture.h"

struct content content_retain(struct content content)
{
    retain(content.file);
    retain(content.page);
    return content;
}

void content_release(struct content content)
{
    release(content.file);
    release(content.page);
}

static bool needs_preview(const struct page *page)
{
    return !page->is_patch && !page->style.jpeg &&
           (!texturing_is_plain(page->style.texturing) || page->style.premultiplied);
}

static bool is_jpeg(const struct page *page, int plane)
{
    return page->style.jpeg && plane == PLANE_COLOUR;
}

struct extension page_file_extension(const struct page *page, int plane)
{
    struct extension extension;
    snprintf(extension.text, sizeof extension.text, "%s%s",
             is_jpeg(page, plane)
                 ? ".jpg"
                 : atlasd_containers[page_texturing(page, plane).container].extension,
             plane == PLANE_ALPHA ? ALPHA_SUFFIX : "");
    return extension;
}

struct extension page_extension(const struct page *page, int plane, enum page_form form)
{
    assert(page_has_plane(page, plane) && form < PAGE_FORMS);
    struct extension file = page_file_extension(page, plane);
    const char *const by_form[PAGE_FORMS] = {
        [PAGE_FILE] = file.text,
        [PAGE_RAW] = plane == PLANE_ALPHA ? ".raw" ALPHA_SUFFIX : ".raw",
        [PAGE_PREVIEW] = plane == PLANE_COLOUR && needs_preview(page) ? ".preview.png" : NULL,
        [PAGE_SHIPPED] = plane == PLANE_COLOUR && page_is_searched(page) ? SHIPPED_EXTENSION : NULL,
    };
    struct extension extension = { "" };
    if (by_form[form] && plane >= PLANE_FIRST_MAP)
        snprintf(extension.text, sizeof extension.text, ".map%c%.*s", '0' + plane - PLANE_FIRST_MAP,
                 EXTENSION_SIZE, by_form[form]);
    else if (by_form[form])
        snprintf(extension.text, sizeof extension.text, "%s", by_form[form]);
    return extension;
}

struct digest content_id(struct content content)
{
    return content.page ? content.page->id : content.file->id;
}

struct extension content_extension(struct content content)
{
    if (content.page)
        return page_extension(content.page, content.plane, content.form);
    struct extension extension = { "" };
    memcpy(extension.text, content.file->extension, sizeof content.file->extension);
    return extension;
}

bool content_select(struct content *content, const char *extension)
{
    if (!content->page)
        return strcmp(extension, content->file->extension) == 0;
    for (content->plane = 0; *extension && content->plane < WIRE_MAX_PLANES; content->plane++)
        for (content->form = PAGE_FILE; content->form < PAGE_FORMS; content->form++)
            if (page_has_plane(content->page, content->plane) &&
                strcmp(extension, content_extension(*content).text) == 0)
                return true;
    return false;
}

struct art_file *content_original(struct content content)
{
    if (content.page)
        return content.form == PAGE_FILE && content.plane == PLANE_COLOUR
                   ? page_original(content.page)
                   : NULL;
    return loose_file_original(content.file);
}

struct object_name content_stored_name(struct content content, struct extension *room)
{
    const struct art_file *original = content_original(content);
    if (original)
        return art_file_object(original);
    *room = content_extension(content);
    return (struct object_name){ content_id(content), room->text };
}

static struct rect *sprites_of(const struct page *page)
{
    struct rect *sprites = xcalloc(map_count(page->slots), sizeof *sprites), *next = sprites;
    MAP_EACH (slot, page->slots) {
        const struct wire_frame *wire = &((const struct frame *)slot->value)->wire;
        struct wire_rect rect = wire->rect;
        *next++ = wire->rotated ? (struct rect){ rect.x, rect.y, rect.height, rect.width }
                                : (struct rect){ rect.x, rect.y, rect.width, rect.height };
    }
    return sprites;
}

static bool are_stopping(const void *workers)
{
    return ((const struct workers *)workers)->are_stopping;
}

static bool encode_shipped(struct workers *workers, const struct page *page, struct rows rows,
                           struct buffer *out, struct error *err)
{
    struct image image;
    if (!image_of_rows(rows, &image, err))
        return false;
    struct rect *sprites = sprites_of(page);
    struct search_terms terms = page_search_terms(page);
    struct search search = {
        .original = { &image, sprites, map_count(page->slots), page->style.premultiplied },
        .containers = terms.containers,
        .fidelity =
            terms.fidelity == HUNDREDTHS_LOSSLESS ? FIDELITY_LOSSLESS : terms.fidelity / 100.0,
        .pool = workers->searches,
    };
    struct encoded found = { 0 };
    work_abandon_when(are_stopping, workers);
    bool ok = search_smallest(&search, &found, err);
    work_abandon_when(NULL, NULL);

    struct page_verdict verdict = { found.container, (int64_t)found.file.size, found.psnr,
                                    found.worst_sprite_psnr, page_shipped_id(page) };
    ok = ok && buffer_append(out, found.file.data, found.file.size, err) &&
         verdict_append(out, &verdict, err);
    buffer_free(&found.file);
    free(sprites);
    image_free(&image);
    return ok;
}

static bool encode(struct workers *workers, const struct page *page, int plane, enum page_form form,
                   struct rows rows, const struct mip_bleeding *bleeding, struct buffer *out,
                   struct error *err)
{
    struct texturing texturing = page_texturing(page, plane);
    bool is_raw = form == PAGE_RAW, is_map = plane >= PLANE_FIRST_MAP;
    if (form == PAGE_SHIPPED)
        return encode_shipped(workers, page, rows, out, err);
    if (is_jpeg(page, plane))
        return encode_jpeg(rows, out, err);
    if (is_raw && texturing.texture == TEXTURE_RGBA8 && !texturing.mip_levels)
        return encode_raw(rows, out, err);
    if (texturing_is_plain(texturing) && form != PAGE_PREVIEW)
        return encode_png(rows, out, err);

    struct texture_job job = { .rows = rows,
                               .texture = texturing.texture,
                               .mip_levels = texturing.mip_levels,
                               .premultiplied = page->style.premultiplied && !is_map,
                               .is_data = page->style.data || is_map,
                               .is_normal = maps_suffix_is_normal(page_map_suffix(page, plane)),
                               .plane = is_map ? PLANE_COLOUR : plane,
                               .is_patch = page->is_patch,
                               .bleeding = bleeding,
                               .pool = page->is_patch ? workers->urgent : workers->bulk };
    if (form == PAGE_PREVIEW)
        return encode_texture_preview(&job, 1 + page->has_alpha_plane, out, err);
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

static bool draw(struct workers *workers, const struct page *page, int plane, enum page_form form,
                 struct buffer *out, struct error *err)
{
    struct drawing *drawings = xcalloc(map_count(page->slots), sizeof *drawings);
    const char *map = page_map_suffix(page, plane);
    bool bleeds = !*map && page_bleeds_levels(page);
    struct composition composition = { .area = *map ? page->area : drawn_area(page),
                                       .padding = page->padding,
                                       .drawings = drawings,
                                       .align = page->align,
                                       .background =
                                           *map ? map_neutral(maps_suffix_is_normal(map)) : NULL };
    struct rect *cells = xcalloc(map_count(page->slots), sizeof *cells);
    struct mip_bleeding bleeding = { .cells = cells,
                                     .wraps = page->style.repeat,
                                     .wanted = within(drawn_area(page), page->area) };
    bool ok = page_pin(page, form == PAGE_SHIPPED, err);
    MAP_EACH (slot, ok ? page->slots : NULL) {
        const struct frame *frame = slot->value;
        const struct image *image = *map ? frame_map(frame, map) : &frame->part->image;
        if (image)
            drawings[composition.count++] = (struct drawing){ image, frame_row_of(frame).place };
        if (bleeds)
            cells[bleeding.count++] = cell_of(page, frame_row_of(frame));
    }
    ok = ok && encode(workers, page, plane, form, compose(&composition), bleeds ? &bleeding : NULL,
                      out, err);
    page_unpin(page);
    free(cells);
    free(drawings);
    return ok;
}

static bool encode_jpeg_file(struct workers *workers, const struct page *page, struct buffer *out,
                             struct error *err)
{
    struct art_file *source = page_jpeg_source(page);
    if (!source)
        return draw(workers, page, 0, PAGE_FILE, out, err);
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
    if (!ok) {
        /* The file may be its source as it came. Loading that gets the fault reported. */
        page_pin(page, false, err);
        page_unpin(page);
    }
    return ok;
}

bool content_make(struct workers *workers, struct content content, struct buffer *out,
                  struct error *err)
{
    const struct page *page = content.page;
    if (!page)
        return loose_file_read(content.file, out, err);
    assert(!page->live || content.plane != PLANE_COLOUR);
    if (content.form == PAGE_SHIPPED && workers->are_stopping)
        return error_set(err, 0, "atlasd is stopping");
    workers->counts.encoded++;
    if (is_jpeg(page, content.plane))
        return (content.form == PAGE_RAW ? encode_jpeg_raw : encode_jpeg_file)(workers, page, out,
                                                                               err);
    return draw(workers, page, content.plane, content.form, out, err);
}
