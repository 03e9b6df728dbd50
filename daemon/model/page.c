#include "model/page.h"

#include <assert.h>
#include <stdio.h>

#include "project/maps.h"
#include "source/bitmap.h"

const char *page_map_suffix(const struct page *page, int plane)
{
    assert(plane >= 0 && plane < WIRE_MAX_PLANES);
    return plane < PLANE_FIRST_MAP ? "" : page->maps.at[plane - PLANE_FIRST_MAP];
}

const char *page_plane_name(const struct page *page, int plane)
{
    return plane == PLANE_ALPHA ? ALPHA_SUFFIX : page_map_suffix(page, plane);
}

bool page_has_plane(const struct page *page, int plane)
{
    return plane == PLANE_COLOUR ||
           (plane == PLANE_ALPHA ? page->has_alpha_plane : *page_map_suffix(page, plane) != '\0');
}

int page_normal_plane(const struct page *page)
{
    for (int plane = PLANE_FIRST_MAP; plane < WIRE_MAX_PLANES; plane++)
        if (maps_suffix_is_normal(page_map_suffix(page, plane)))
            return plane;
    return 0;
}

struct texturing page_texturing(const struct page *page, int plane)
{
    struct texturing texturing = page->style.texturing;
    if (plane < PLANE_FIRST_MAP)
        return texturing;
    texturing.texture = TEXTURE_RGBA8;
    texturing.search = (struct search_terms){ 0 };
    texturing.container = texturing.mip_levels
                              ? atlasd_texture_container(TEXTURE_RGBA8, texturing.container, true)
                              : CONTAINER_PNG;
    return texturing;
}

struct search_terms page_search_terms(const struct page *page)
{
    if (page->is_patch || page->style.jpeg)
        return (struct search_terms){ 0 };
    struct search_terms terms = page->style.texturing.search;
    return page->exact_count ? search_terms_exact(terms) : terms;
}

bool page_is_searched(const struct page *page)
{
    return page_search_terms(page).containers;
}

struct digest page_shipped_id(const struct page *page)
{
    struct digest id = page->id;
    digest_mix_text(&id, "shipped");
    return object_id(id);
}

struct page *page_as_shipped(struct page *page, enum container container)
{
    assert(page_is_searched(page) && atlasd_containers[container].extension);
    struct page *shipped = retain(page);
    page_edit(&shipped);
    shipped->id = page_shipped_id(page);
    shipped->style.texturing = (struct texturing){ TEXTURE_RGBA8, .container = container };
    shipped->live = retain(page);
    return shipped;
}

struct slot_key slot_key(struct place place)
{
    struct slot_key key;
    snprintf(key.text, sizeof key.text, "%04x%04x%x", place.y, place.x, place.page);
    return key;
}

static void page_clear(void *block)
{
    struct page *page = block;
    release(page->slots);
    release(page->live);
}

struct page *page_new(struct rect area, int padding, int align, struct page_style style)
{
    struct page *page = shared_new(sizeof *page, page_clear);
    *page = (struct page){ .area = area, .padding = padding, .align = align, .style = style };
    return page;
}

struct page *page_edit(struct page **page)
{
    assert(!(*page)->live);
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
    page->slot_count++;
    page->translucent_count += !frame->part->is_opaque;
    page->exact_count += frame->asset->is_exact;
}

void page_remove(struct page *page, struct place place)
{
    struct slot_key key = slot_key(place);
    const struct frame *frame = map_get(page->slots, key.text);
    digest_subtract(&page->slot_sum, slot_digest(frame));
    page->filled_area -= (int64_t)frame->wire.rect.width * frame->wire.rect.height;
    page->slot_count--;
    page->translucent_count -= !frame->part->is_opaque;
    page->exact_count -= frame->asset->is_exact;
    map_remove(&page->slots, key.text);
}

void page_seal(struct page *page)
{
    struct texturing texturing = page->style.texturing;
    if (!page->is_patch)
        page->has_alpha_plane =
            page->translucent_count && atlasd_textures[texturing.texture].planes > 1;
    bool is_plain = texturing_is_plain(texturing);
    const double settings[] = { PIPELINE_VERSION,
                                page->area.x,
                                page->area.y,
                                page->area.width,
                                page->area.height,
                                page->padding,
                                page->align,
                                page->is_patch,
                                page->has_alpha_plane,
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
    if (page_has_plane(page, PLANE_FIRST_MAP))
        digest_mix(&id, digest_of(&page->maps, sizeof page->maps));
    struct search_terms terms = page_search_terms(page);
    if (terms.containers)
        digest_mix(&id, digest_of(&terms, sizeof terms));
    digest_mix(&id, page->slot_sum);
    page->id = object_id(id);
}

struct size page_size(const struct page *page)
{
    return (struct size){ page->area.width, page->area.height };
}

struct art_file *page_jpeg_source(const struct page *page)
{
    if (!page->style.jpeg)
        return NULL;
    const struct frame *frame = page->slots->value;
    bool is_untouched = frame_is_as_stored(frame) && size_equal(frame->part->size, page_size(page));
    return is_untouched ? frame->asset->rendition->recipe.file : NULL;
}

struct art_file *page_original(const struct page *page)
{
    struct art_file *source = page_jpeg_source(page);
    return source && bitmap_is_bare(&source->row.facts) ? source : NULL;
}

bool page_is_new_jpeg(const struct page *page)
{
    return page->style.jpeg && !page_jpeg_source(page);
}

bool page_bleeds_levels(const struct page *page)
{
    return page->style.texturing.mip_levels && !page->style.premultiplied && !page->style.data;
}
