/* Photoshop's PSD and PSB: the flattened picture that the editor saved, or the layers. */
#include "source/bands.h"
#include "source/bitmap.h"
#include "source/psd/colours.h"
#include "source/psd/picture.h"
#include "source/psd/rasters.h"
#include "source/psd/tree.h"
#include "source/source.h"

static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    (void)path;
    struct psd file;
    if (!psd_read(bytes, &file, err) || !psd_check_flattened(&file, err))
        return false;
    facts->size = file.size;
    struct colour_space space = psd_colour_space(&file);
    if (file.mode == PSD_MULTICHANNEL && file.channel_count > 1)
        facts->details =
            json_pack("{ss}", "warning",
                      "its mode is Multichannel, and only its first channel is used, as grey");
    bitmap_note_colours(facts, colour_judge(&space));
    return true;
}

static struct digest digest_rows(void *picture, struct strip rows)
{
    return psd_picture_digest_rows(picture, rows.y, rows.height);
}

static bool draw_rows(void *picture, int y, const struct image *rows, struct error *err)
{
    return psd_picture_decode(picture, 0, y, rows, err);
}

static bool add_flattened(const struct psd *file, const struct order *orders, size_t count,
                          struct product *products, struct error *err)
{
    struct psd_rows rows;
    struct psd_picture picture;
    bool ok = psd_open_flattened(file, !orders->keeps_colours, &rows, &picture, err) &&
              products_add_banded(products, orders, count,
                                  &(struct banded_picture){ .size = file->size,
                                                            .digest = psd_picture_digest(&picture),
                                                            .digest_rows = digest_rows,
                                                            .draw_rows = draw_rows,
                                                            .context = &picture },
                                  err);
    psd_rows_close(&rows);
    return ok;
}

static bool render(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    struct psd file;
    if (!psd_read(input->bytes, &file, err))
        return false;
    if (orders->layers == LAYERS_FLAT)
        return add_flattened(&file, orders, count, products, err);
    struct layer_tree tree;
    bool ok = psd_tree_read(&file, !orders->keeps_colours, &tree, err);
    if (ok && !psd_is_mixed_as_stored(&file))
        layer_tree_refuse_blending(&tree, orders->layers,
                                   "convert the file to RGB of 8 or 16 bits");
    ok = ok && products_add_layers(products, orders, count, &tree, err);
    psd_tree_free(&tree);
    return ok;
}

static bool decode(const struct source_input *input, struct image *image, bool *is_premultiplied,
                   struct error *err)
{
    *is_premultiplied = false;
    *image = (struct image){ 0 };
    struct psd file;
    struct psd_rows rows = { 0 };
    struct psd_picture picture;
    bool ok = psd_read(input->bytes, &file, err) &&
              psd_open_flattened(&file, !input->keeps_colours, &rows, &picture, err) &&
              image_create(image, file.size, err) && psd_picture_decode(&picture, 0, 0, image, err);
    psd_rows_close(&rows);
    if (!ok)
        image_free(image);
    return ok;
}

const struct source_kind source_psd = {
    .name = "psd",
    .extensions = ".psd .psb",
    .yield = YIELDS_PICTURE,
    .is_picture = true,
    .has_layers = true,
    .is_taken_on_request = true,
    .is_banded = true,
    .inspect = inspect,
    .render = render,
    .decode = decode,
};
