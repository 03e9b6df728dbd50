#include "render/maps.h"

#include <string.h>

#include "base/abandon.h"
#include "image/map.h"
#include "plan/maps.h"
#include "project/maps.h"

struct recipe maps_recipe(const struct recipe *sprite, int index)
{
    struct recipe map = { .file = sprite->maps->files[index],
                          .linked = sprite->maps->linked[index],
                          .order = recipe_plain_order(sprite) };
    map.order.keeps_colours = true;
    struct grid *grid = &map.order.grid;
    if (grid->cell.width) {
        struct size from = sprite->file->row.facts.size, to = map.file->row.facts.size;
        double across = (double)to.width / from.width, down = (double)to.height / from.height;
        *grid = (struct grid){ { scaled_side(grid->cell.width, across),
                                 scaled_side(grid->cell.height, down) },
                               (int)(grid->margin * across + 0.5),
                               (int)(grid->spacing * across + 0.5) };
    }
    return map;
}

static size_t frame_count(const struct product *product)
{
    size_t count = 0;
    while (count < product->count && product->parts[count].role == PART_FRAME)
        count++;
    return count;
}

static const char *name_of(const struct part *part)
{
    return part->name ? part->name : "";
}

static bool add_to_frame(struct part *part, int index, const char *suffix, const struct image *map,
                         const struct image *source, const struct order *order, struct error *err)
{
    if (work_is_abandoned())
        return error_set(err, ECANCELED, "is no longer needed");
    if (!part->maps)
        part->maps = xcalloc(WIRE_MAX_MAPS, sizeof *part->maps);
    struct map_spec spec = { .source = source,
                             .sprite = &part->image,
                             .made_as = order_spec(order, part->size),
                             .x = part->trimmed.x,
                             .y = part->trimmed.y,
                             .is_normal = maps_suffix_is_normal(suffix) };
    struct image *made = &part->maps[index];
    if (!map_make(map, &spec, made, err))
        return false;
    digest_mix_text(&part->digest, suffix);
    digest_mix(&part->digest, digest_of(made->pixels, made->stride * made->height));
    return true;
}

bool maps_add(const struct recipe *sprite, int index, const struct product *plain,
              const struct product *map, const struct order *order, struct product *product,
              struct error *err)
{
    size_t count = frame_count(product);
    if (frame_count(map) != count)
        return error_set(err, 0, "its frames number %zu, and the sprite's %zu; they must match",
                         frame_count(map), count);

    /* Layers pair by name, since two files may stack them differently. Other frames go in order. */
    struct map *positions = NULL;
    for (size_t i = 0; count > 1 && i < count; i++)
        map_give(&positions, name_of(&map->parts[i]), shared_copy(&i, sizeof i));
    bool goes_by_name = positions && map_count(positions) == count;
    for (size_t i = 0; goes_by_name && i < count; i++)
        goes_by_name = map_find(positions, name_of(&product->parts[i])) != NULL;

    bool has_border =
        map_has_border(&sprite->file->row.facts, sprite->maps->files[index]->row.facts.size) &&
        !order->grid.cell.width;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        struct part *part = &product->parts[i];
        size_t position = goes_by_name ? *(const size_t *)map_get(positions, name_of(part)) : i;
        struct image picture = map->parts[position].image;
        if (has_border)
            picture = image_view(
                &picture, rect_grow((struct rect){ 0, 0, picture.width, picture.height }, -1));
        ok = add_to_frame(part, index, sprite->maps->suffixes.at[index], &picture,
                          &plain->parts[i].image, order, err);
    }
    release(positions);
    return ok;
}
