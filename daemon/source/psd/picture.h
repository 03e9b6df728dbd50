/* Channels that make one picture: a layer's, or those of the flattened picture. */
#ifndef SOURCE_PSD_PICTURE_H
#define SOURCE_PSD_PICTURE_H
#include "image/image.h"
#include "source/psd/rows.h"

/* It borrows all that it points to. */
struct psd_picture {
    const struct psd *file;
    /* The colours, and then any alpha. The rest are zero. */
    struct psd_channel {
        struct psd_rows *rows;
        int first_row;
    } channels[PSD_MAX_COLOURS + 1];
    bool has_alpha;
    bool is_matted; /* Its colours have been laid over white. */
    bool converts;  /* To sRGB. */
};

/* Opens the flattened picture in `rows`, which the caller closes, also after a failure. */
bool psd_open_flattened(const struct psd *file, bool converts, struct psd_rows *rows,
                        struct psd_picture *picture, struct error *err);
/* Only checks that the file holds its bytes. */
bool psd_check_flattened(const struct psd *file, struct error *err);

/* Fills the image with the part of the picture whose corner is at (x, y). */
bool psd_picture_decode(const struct psd_picture *picture, int x, int y, const struct image *image,
                        struct error *err);

/* Of all but its rows that decides what a picture decodes to. */
struct digest psd_picture_digest(const struct psd_picture *picture);
struct digest psd_picture_digest_rows(const struct psd_picture *picture, int y, int count);

#endif
