#include "source/bands.h"

#include <string.h>

#include "base/memory.h"

enum { BAND_HEIGHT = 32 };

struct bands {
    struct digest common;
    int count;
    size_t seam_size;
    struct digest digests[]; /* After them comes the seam above each band, and one more. */
};

static uint8_t *seam_above(const struct bands *bands, int index)
{
    return (uint8_t *)(bands->digests + bands->count) + bands->seam_size * index;
}

static struct strip band_at(struct size size, int index)
{
    int y = index * BAND_HEIGHT;
    return (struct strip){ y, MIN(BAND_HEIGHT, size.height - y) };
}

static size_t block_size(int count, size_t seam_size)
{
    return sizeof(struct bands) + count * sizeof(struct digest) + (count + 1) * seam_size;
}

struct bands *bands_of(const struct banded_picture *picture, const struct bands *earlier)
{
    struct size size = picture->size;
    int count = howmany(size.height, BAND_HEIGHT);
    struct bands *bands = shared_new(block_size(count, picture->seam_size), NULL);
    bands->common = picture->digest;
    digest_mix(&bands->common, (struct digest){ size.width, size.height });
    bands->count = count;
    bands->seam_size = picture->seam_size;
    bool is_alike = earlier && digest_equal(earlier->common, bands->common);
    for (int i = 0; i < count; i++) {
        bands->digests[i] = picture->digest_rows(picture->context, band_at(size, i));
        if (!bands->seam_size)
            continue;
        const uint8_t *above = seam_above(bands, i);
        digest_mix(&bands->digests[i], digest_of(above, bands->seam_size));
        const uint8_t *below =
            is_alike && digest_equal(earlier->digests[i], bands->digests[i])
                ? seam_above(earlier, i + 1)
                : picture->follow_seam(picture->context, band_at(size, i), above);
        memcpy(seam_above(bands, i + 1), below, bands->seam_size);
    }
    return bands;
}

/* The image's other rows are not set. The caller frees it, after a failure too. */
static bool draw(const struct banded_picture *picture, const struct bands *bands, struct strip rows,
                 struct image *image, struct error *err)
{
    struct size size = picture->size;
    if (picture->canvas) {
        *image = *picture->canvas;
        *picture->canvas = (struct image){ 0 };
    } else if (!image_create(image, size, err)) {
        return false;
    }
    int end = howmany(rows.y + rows.height, BAND_HEIGHT);
    for (int i = rows.y / BAND_HEIGHT; bands->seam_size && i < end; i++)
        picture->follow_seam(picture->context, band_at(size, i), seam_above(bands, i));
    struct image view = image_view(image, (struct rect){ 0, rows.y, size.width, rows.height });
    return picture->draw_rows(picture->context, rows.y, &view, err);
}

/* From the first band that differs to the last. Where none does, the last stands in. */
static struct strip changed_rows(const struct bands *old, const struct bands *new, int height)
{
    int first = 0, last = new->count - 1;
    while (first < last && digest_equal(old->digests[first], new->digests[first]))
        first++;
    while (last > first && digest_equal(old->digests[last], new->digests[last]))
        last--;
    int y = first * BAND_HEIGHT;
    return (struct strip){ y, MIN((last + 1) * BAND_HEIGHT, height) - y };
}

/* What the next frame can be redrawn from, or NULL. */
static const struct part *earlier_part(const struct product *product, const struct order *order,
                                       const struct bands *bands)
{
    if (!product->earlier || product->count >= product->earlier->count)
        return NULL;
    const struct part *part = &product->earlier->parts[product->count];
    return part->bands && digest_equal(part->bands->common, bands->common) &&
                   digest_equal(part->bands_order, order_digest(order))
               ? part
               : NULL;
}

/* The rows to draw for all the orders: every one, if a frame cannot be redrawn. */
static struct strip rows_needed(const struct product *products, const struct order *orders,
                                size_t count, struct size size, const struct bands *bands)
{
    int top = size.height, bottom = 0;
    for (size_t i = 0; i < count; i++) {
        const struct part *part = earlier_part(&products[i], &orders[i], bands);
        struct sprite_spec spec = order_spec(&orders[i], order_size(&orders[i], size));
        if (!part || !redraw_is_possible(&spec))
            return (struct strip){ 0, size.height };
        struct strip read =
            redraw_inputs(size, &spec, changed_rows(part->bands, bands, size.height));
        top = MIN(top, read.y);
        bottom = MAX(bottom, read.y + read.height);
    }
    return (struct strip){ top, bottom - top };
}

static bool redraw(struct product *product, const struct order *order, struct image *source,
                   bool may_take, const struct bands *bands, const char *name, struct error *err)
{
    const struct part *part = earlier_part(product, order, bands);
    struct sprite_spec spec = order_spec(order, part->size);
    spec.trim &= !order_slices(order, name, NULL);
    struct sprite earlier = { .image = part->image, .x = part->trimmed.x, .y = part->trimmed.y };
    struct sprite sprite;
    if (!sprite_redraw(source, may_take, &spec, changed_rows(part->bands, bands, source->height),
                       &earlier, &sprite, err))
        return false;
    product_add_sprite(product, &sprite, part->source_size, part->size, name, NULL);
    return true;
}

bool products_redraw_frame(struct product *products, const struct order *orders, size_t count,
                           const struct banded_picture *picture, const struct bands *bands,
                           const char *name, bool *is_added, struct error *err)
{
    struct size size = picture->size;
    struct strip rows = rows_needed(products, orders, count, size, bands);
    *is_added = rows.height < size.height;
    if (!*is_added)
        return true;
    struct image source;
    bool ok = draw(picture, bands, rows, &source, err);
    size_t last = 0; /* One that is not scaled can be made in the source's place. */
    while (last + 1 < count && !size_equal(order_size(&orders[last], size), size))
        last++;
    for (size_t i = 0; ok && i < count; i++)
        ok = i == last || redraw(&products[i], &orders[i], &source, false, bands, name, err);
    ok = ok && redraw(&products[last], &orders[last], &source, true, bands, name, err);
    image_free(&source);
    return ok;
}

void products_mark_bands(struct product *products, const struct order *orders, size_t count,
                         const struct bands *bands)
{
    for (size_t i = 0; i < count; i++) {
        if (orders[i].grid.cell.width)
            continue;
        struct part *part = &products[i].parts[products[i].count - 1];
        part->bands = retain(bands);
        part->bands_order = order_digest(&orders[i]);
        part->bands_weight = block_size(bands->count, bands->seam_size);
    }
}

static bool add_whole(struct product *products, const struct order *orders, size_t count,
                      const struct banded_picture *picture, const struct bands *bands,
                      struct error *err)
{
    struct image image;
    bool ok = draw(picture, bands, (struct strip){ 0, picture->size.height }, &image, err) &&
              products_take_picture(products, orders, count, &image, err);
    image_free(&image);
    return ok;
}

bool products_add_banded(struct product *products, const struct order *orders, size_t count,
                         const struct banded_picture *picture, struct error *err)
{
    const struct product *earlier = products->earlier;
    struct bands *bands =
        bands_of(picture, earlier && earlier->count ? earlier->parts->bands : NULL);
    bool is_added;
    bool ok =
        products_redraw_frame(products, orders, count, picture, bands, NULL, &is_added, err) &&
        (is_added || add_whole(products, orders, count, picture, bands, err));
    if (ok)
        products_mark_bands(products, orders, count, bands);
    release(bands);
    return ok;
}
