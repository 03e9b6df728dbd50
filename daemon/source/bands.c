#include "source/bands.h"

#include "base/memory.h"

enum { BAND_HEIGHT = 32 };

struct bands {
    struct digest common;
    int count;
    struct digest digests[];
};

struct bands *bands_of(const struct banded_picture *picture)
{
    int height = picture->size.height, count = howmany(height, BAND_HEIGHT);
    struct bands *bands = shared_new(sizeof *bands + count * sizeof *bands->digests, NULL);
    bands->common = picture->digest;
    digest_mix(&bands->common, (struct digest){ picture->size.width, height });
    bands->count = count;
    for (int i = 0, y = 0; i < count; i++, y += BAND_HEIGHT)
        bands->digests[i] = picture->digest_rows(picture->context,
                                                 (struct strip){ y, MIN(BAND_HEIGHT, height - y) });
    return bands;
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

static bool redraw(struct product *product, const struct order *order, const struct image *source,
                   const struct bands *bands, const char *name, struct error *err)
{
    const struct part *part = earlier_part(product, order, bands);
    struct sprite_spec spec = order_spec(order, part->size);
    spec.trim &= !order_slices(order, name, NULL);
    struct sprite earlier = { .image = part->image, .x = part->trimmed.x, .y = part->trimmed.y };
    struct sprite sprite;
    if (!sprite_redraw(source, &spec, changed_rows(part->bands, bands, source->height), &earlier,
                       &sprite, err))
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
    struct image source; /* Its other rows are never touched, and so take no memory. */
    if (!image_create(&source, size, err))
        return false;
    struct image view = image_view(&source, (struct rect){ 0, rows.y, size.width, rows.height });
    bool ok = picture->draw_rows(picture->context, rows.y, &view, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = redraw(&products[i], &orders[i], &source, bands, name, err);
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
    }
}

static bool add_whole(struct product *products, const struct order *orders, size_t count,
                      const struct banded_picture *picture, struct error *err)
{
    struct image image;
    bool ok = image_create(&image, picture->size, err) &&
              picture->draw_rows(picture->context, 0, &image, err) &&
              products_take_picture(products, orders, count, &image, err);
    image_free(&image);
    return ok;
}

bool products_add_banded(struct product *products, const struct order *orders, size_t count,
                         const struct banded_picture *picture, struct error *err)
{
    struct bands *bands = bands_of(picture);
    bool is_added;
    bool ok =
        products_redraw_frame(products, orders, count, picture, bands, NULL, &is_added, err) &&
        (is_added || add_whole(products, orders, count, picture, err));
    if (ok)
        products_mark_bands(products, orders, count, bands);
    release(bands);
    return ok;
}
