/* Frames of which a save decodes and scales only the bands of rows that it changed. */
#ifndef SOURCE_BANDS_H
#define SOURCE_BANDS_H
#include "image/redraw.h"
#include "source/product.h"

/* A picture whose rows are stored apart, so that they can be compared without being decoded. */
struct banded_picture {
    struct size size;
    struct digest digest; /* Of what else decides every row's pixels. */
    struct digest (*digest_rows)(void *context, struct strip rows);
    /* Fills an image, which is not cleared, with the rows from y on. */
    bool (*draw_rows)(void *context, int y, const struct image *rows, struct error *err);
    void *context;

    /* Optional, for rows that are coded by way of the one above. A band then needs so many bytes
     * from the last, its seam, which is zero at the top. The function readies a band to be drawn,
     * and gives the seam for the next. It may be called twice, but only after digest_rows. */
    size_t seam_size;
    const uint8_t *(*follow_seam)(void *context, struct strip band, const uint8_t *seam);
    struct image *canvas; /* Optional. The image to draw in, which is then taken over. */
};

/* Adds the picture as products_add_picture would. */
bool products_add_banded(struct product *products, const struct order *orders, size_t count,
                         const struct banded_picture *picture, struct error *err);

/* The steps of that, for a source that has its own way to make a whole frame. The first gives a
 * shared block, and takes any seams that it can from the earlier one, which may be NULL. The second
 * adds the frame if every earlier product has one in the same place that differs in only some
 * bands, and says whether it did. The third marks a frame just added, for the next save. */
struct bands *bands_of(const struct banded_picture *picture, const struct bands *earlier);
bool products_redraw_frame(struct product *products, const struct order *orders, size_t count,
                           const struct banded_picture *picture, const struct bands *bands,
                           const char *name, bool *is_added, struct error *err);
void products_mark_bands(struct product *products, const struct order *orders, size_t count,
                         const struct bands *bands);

#endif
