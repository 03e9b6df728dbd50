/* Orders, and the products that are made to them. */
#include <stdlib.h>

#include "base/memory.h"
#include "source/source.h"

struct digest order_digest(const struct order *order)
{
    const double settings[] = { PIPELINE_VERSION, order->factor[0], order->factor[1],
                                order->filter,    order->trim,      order->premultiply,
                                order->wrap,      order->data };
    return digest_of(settings, sizeof settings);
}

struct size order_size(const struct order *order, struct size source_size)
{
    return (struct size){ scaled_side(source_size.width, order->factor[0]),
                          scaled_side(source_size.height, order->factor[1]) };
}

bool products_add_frame(struct product *products, const struct order *orders, size_t count,
                        const struct image *picture, const char *name, struct error *err)
{
    struct size source_size = { picture->width, picture->height };
    struct sprite_spec *specs = xcalloc(count, sizeof *specs);
    struct sprite *sprites = xcalloc(count, sizeof *sprites);
    for (size_t i = 0; i < count; i++)
        specs[i] = (struct sprite_spec){ .size = order_size(&orders[i], source_size),
                                         .filter = orders[i].filter,
                                         .trim = orders[i].trim,
                                         .premultiply = orders[i].premultiply,
                                         .wrap = orders[i].wrap,
                                         .data = orders[i].data };

    bool ok = sprites_make(picture, specs, count, sprites, err);
    for (size_t i = 0; ok && i < count; i++) {
        const struct sprite *sprite = &sprites[i];
        struct part part = {
            .role = PART_FRAME,
            .name = name ? xstrdup(name) : NULL,
            .digest = sprite->digest,
            .source_size = source_size,
            .size = specs[i].size,
            .trimmed = { sprite->x, sprite->y, sprite->image.width, sprite->image.height },
            .image = sprite->image,
        };
        ARRAY_PUSH(products[i].parts, products[i].count, part);
    }
    free(sprites);
    free(specs);
    return ok;
}

size_t product_weight(const struct product *product)
{
    size_t weight = 0;
    for (size_t i = 0; i < product->count; i++)
        weight += product->parts[i].image.stride * product->parts[i].image.height;
    return weight;
}

void product_unload(struct product *product)
{
    for (size_t i = 0; i < product->count; i++)
        image_free(&product->parts[i].image);
}

void product_free(struct product *product)
{
    product_unload(product);
    for (size_t i = 0; i < product->count; i++)
        free(product->parts[i].name);
    free(product->parts);
    *product = (struct product){ 0 };
}
