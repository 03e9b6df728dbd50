#include "render/make.h"

#include <stdlib.h>
#include <string.h>

#include "render/maps.h"

struct reading {
    struct source_input *inputs;
    struct buffer **contents; /* Which the inputs borrow. */
    size_t count;
};

/* After a failure, too, the caller ends the reading. */
static bool read_inputs(const struct recipe *recipe, struct reading *reading, struct error *err)
{
    const struct linked *linked = recipe->linked;
    size_t count = linked ? linked->count : 1;
    *reading = (struct reading){ .inputs = xcalloc(count, sizeof *reading->inputs) };
    int64_t size = 0;
    for (size_t i = 0; linked && i < count; i++)
        size += ((const struct art_file *)linked->versions[i]->file)->row.stamp.size;
    if (size > (int64_t)SOURCE_MAX_MEBIBYTES << 20)
        return error_set(err, 0,
                         "is, with the files that it names, larger than the limit of %d MiB",
                         SOURCE_MAX_MEBIBYTES);
    for (size_t i = 0; i < count; i++) {
        struct art_file *file =
            linked ? (struct art_file *)linked->versions[i]->file : recipe->file;
        struct buffer *bytes = art_file_read(file, err);
        if (!bytes)
            return i > 0 && error_set(err, 0, "%s %s", file->path, err->message);
        ARRAY_PUSH(reading->contents, reading->count, bytes);
        reading->inputs[i] =
            linked ? linked->inputs[i]
                   : (struct source_input){ .name = file->path, .facts = &file->row.facts };
        reading->inputs[i].bytes = buffer_bytes(bytes);
        reading->inputs[i].keeps_colours = recipe->order.keeps_colours;
    }
    return true;
}

static void end_reading(struct reading *reading)
{
    for (size_t i = 0; i < reading->count; i++)
        release(reading->contents[i]);
    free(reading->contents);
    free(reading->inputs);
}

static bool render_source(const struct recipe *recipe, const struct order *orders, size_t count,
                          struct product *products, struct error *err)
{
    struct reading reading;
    bool ok = read_inputs(recipe, &reading, err) &&
              recipe->file->row.facts.kind->render(reading.inputs, orders, count, products, err);
    end_reading(&reading);
    return ok;
}

/* One more order gives the sprite's coverage before it is scaled, from the same decoding. */
static bool render_with_maps(const struct recipe *recipe, const struct order *orders, size_t count,
                             struct product *products, struct error *err)
{
    struct order *all = memcpy(xcalloc(count + 1, sizeof *all), orders, count * sizeof *all);
    struct product *made = xcalloc(count + 1, sizeof *made);
    all[count] = recipe_plain_order(recipe);
    bool ok = render_source(recipe, all, count + 1, made, err);
    for (int index = 0; ok && index < recipe->maps->count; index++) {
        struct recipe source = maps_recipe(recipe, index);
        struct product map = { 0 };
        ok = render_source(&source, &source.order, 1, &map, err);
        for (size_t i = 0; ok && i < count; i++)
            ok = maps_add(recipe, index, &made[count], &map, &orders[i], &made[i], err);
        if (!ok)
            error_set(err, 0, "its map %s: %s", source.file->path, err->message);
        product_free(&map);
    }
    memcpy(products, made, count * sizeof *made);
    product_free(&made[count]);
    free(made);
    free(all);
    return ok;
}

bool recipe_make(const struct recipe *recipe, const struct order *orders, size_t count,
                 struct product *products, struct error *err)
{
    return (recipe->maps ? render_with_maps : render_source)(recipe, orders, count, products, err);
}

static int64_t bytes_to_decode(const struct art_file *file)
{
    return file->row.stamp.size + 4 * size_area(file->row.facts.size);
}

int64_t recipe_source_bytes(const struct recipe *recipe)
{
    const struct linked *linked = recipe->linked;
    int64_t bytes = bytes_to_decode(recipe->file);
    for (size_t i = 1; linked && i < linked->count; i++)
        bytes += bytes_to_decode((const struct art_file *)linked->versions[i]->file);
    return recipe->maps ? 3 * bytes : bytes;
}

/* A sprite is scaled into one picture, and trimmed into another. */
int64_t recipe_order_bytes(const struct recipe *recipe)
{
    double factor = recipe->order.factor[0] * recipe->order.factor[1];
    int pictures = 1 + (factor != 1) + (recipe->maps ? recipe->maps->count : 0);
    double pixels = (double)size_area(recipe->file->row.facts.size) * factor;
    return INT64_C(4) * pictures * (int64_t)MIN(pixels, IMAGE_MAX_PIXELS);
}
