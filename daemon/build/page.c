#include "build/page.h"

#include <stdio.h>
#include <stdlib.h>

#include "atlas/compose.h"
#include "image/decode.h"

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

struct page *page_new(struct rect area, int padding, struct page_style style)
{
    struct page *page = shared_new(sizeof *page, page_clear);
    *page = (struct page){ .area = area, .padding = padding, .style = style };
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
}

void page_remove(struct page *page, struct place place)
{
    struct slot_key key = slot_key(place);
    digest_subtract(&page->slot_sum, slot_digest(map_get(page->slots, key.text)));
    map_remove(&page->slots, key.text);
}

void page_seal(struct page *page)
{
    const double settings[] = { PIPELINE_VERSION,  page->area.x,  page->area.y,    page->area.width,
                                page->area.height, page->padding, page->style.jpeg };
    struct digest id = digest_of(settings, sizeof settings);
    digest_mix(&id, page->slot_sum);
    page->id = object_id(id);
}

struct size page_size(const struct page *page)
{
    return (struct size){ page->area.width, page->area.height };
}

const char *page_extension(const struct page *page, enum page_encoding encoding)
{
    return encoding == PAGE_RAW ? ".raw" : page->style.jpeg ? ".jpg" : ".png";
}

struct art_file *page_original(const struct page *page)
{
    if (!page->style.jpeg)
        return NULL;
    const struct frame *frame = page->slots->value;
    bool is_untouched = size_equal(frame->part->size, frame->part->source_size) &&
                        size_equal(frame->part->size, page_size(page));
    return is_untouched ? frame->asset->rendition->recipe.file : NULL;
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

typedef bool encoder(struct rows rows, struct buffer *out, struct error *err);

static bool draw(const struct page *page, encoder *encode, struct buffer *out, struct error *err)
{
    struct drawing *drawings = xcalloc(map_count(page->slots), sizeof *drawings);
    struct composition composition = { page->area, page->padding, drawings, 0 };
    bool ok = true;
    page_hold(page);
    MAP_EACH (slot, page->slots) {
        const struct frame *frame = slot->value;
        ok = ok && rendition_load(rendition_in(slot), err);
        drawings[composition.count++] =
            (struct drawing){ &frame->part->image, frame_row_of(frame).place };
    }
    ok = ok && encode(compose(&composition), out, err);
    page_drop(page);
    free(drawings);
    return ok;
}

static bool encode_jpeg_file(const struct page *page, struct buffer *out, struct error *err)
{
    struct art_file *original = page_original(page);
    if (!original)
        return draw(page, encode_jpeg, out, err);
    struct buffer *bytes = art_file_read(original, err);
    bool ok = bytes && buffer_append(out, bytes->data, bytes->size, err);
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
static bool encode_jpeg_raw(const struct page *page, struct buffer *out, struct error *err)
{
    struct buffer file = { 0 };
    bool ok = encode_jpeg_file(page, &file, err) && page_file_to_raw(buffer_bytes(&file), out, err);
    buffer_free(&file);
    return ok;
}

bool page_encode(struct workshop *shop, const struct page *page, enum page_encoding encoding,
                 struct buffer *out, struct error *err)
{
    shop->counts.encoded++;
    if (page->style.jpeg)
        return (encoding == PAGE_RAW ? encode_jpeg_raw : encode_jpeg_file)(page, out, err);
    return draw(page, encoding == PAGE_RAW ? encode_raw : encode_png, out, err);
}
