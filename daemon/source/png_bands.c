#include "source/png_bands.h"

#include "codec/png_rows.h"
#include "source/bands.h"

static struct digest digest_rows(void *png, struct strip rows)
{
    struct bytes stored = png_rows_stored(png, rows.y, rows.height);
    return digest_of(stored.data, stored.size);
}

static const uint8_t *follow_seam(void *png, struct strip rows, const uint8_t *above)
{
    return png_rows_unfilter(png, rows.y, rows.height, above);
}

static bool draw_rows(void *png, int y, const struct image *rows, struct error *err)
{
    (void)err;
    png_rows_draw(png, y, rows->height);
    return true;
}

bool png_bands_render(const struct source_input *input, const struct order *orders, size_t count,
                      struct product *products, bool *is_added, struct error *err)
{
    struct image canvas;
    struct png_rows *png = png_rows_open(input->bytes, input->keeps_colours, &canvas);
    *is_added = png;
    if (!png)
        return true;
    struct banded_picture picture = { .size = { canvas.width, canvas.height },
                                      .digest = png_rows_format(png),
                                      .digest_rows = digest_rows,
                                      .draw_rows = draw_rows,
                                      .context = png,
                                      .seam_size = png_rows_sample_bytes(png),
                                      .follow_seam = follow_seam,
                                      .canvas = &canvas };
    bool ok = products_add_banded(products, orders, count, &picture, err);
    png_rows_close(png);
    image_free(&canvas);
    return ok;
}
