#include "codec/bands.h"

#include <string.h>

/* Stays in the second-level cache, along with an encoder's tables. */
enum { BAND_BYTES = 128 * 1024 };

static void copy_rows(const void *context, int y, const struct image *band)
{
    for (int row = 0; row < band->height; row++)
        memcpy(image_at(band, 0, row), image_at(context, 0, y + row), (size_t)band->width * 4);
}

struct rows rows_of_image(const struct image *image)
{
    return (struct rows){ { image->width, image->height }, copy_rows, image };
}

bool image_of_rows(struct rows rows, struct image *image, struct error *err)
{
    if (!image_create(image, rows.size, err))
        return false;
    rows.fill(rows.context, 0, image);
    return true;
}

bool bands_check_size(struct size size, struct error *err)
{
    if (size.width < 1 || size.height < 1)
        return error_set(err, 0, "cannot encode %dx%d pixels", size.width, size.height);
    return image_check_size(size.width, size.height, err);
}

int bands_height(struct size size)
{
    return MIN(size.height, howmany(BAND_BYTES, size.width * 4));
}

bool bands_open(struct bands *bands, struct rows rows, struct error *err)
{
    *bands = (struct bands){ .rows = rows };
    return bands_check_size(rows.size, err) &&
           image_create(&bands->band, (struct size){ rows.size.width, bands_height(rows.size) },
                        err);
}

void bands_close(struct bands *bands)
{
    image_free(&bands->band);
}

bool bands_next(struct bands *bands)
{
    if (bands_at_last(bands))
        return false;
    bands->band.height = MIN(bands->band.height, bands->rows.size.height - bands->end);
    bands->rows.fill(bands->rows.context, bands->end, &bands->band);
    bands->end += bands->band.height;
    return true;
}
