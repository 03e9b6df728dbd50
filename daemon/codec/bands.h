/* Pulls a picture through one small band of rows, for the encoders. Private to codec/. */
#ifndef CODEC_BANDS_H
#define CODEC_BANDS_H
#include "codec/encode.h"

struct bands {
    struct rows rows;
    struct image band; /* Its rows follow each other with no gap. The first band is the tallest. */
    int end;           /* The row after the band. */
};

bool bands_check_size(struct size size, struct error *err); /* Refuses one of no area, too. */
int bands_height(struct size size);

/* Checks the size. On failure there is nothing to close. */
bool bands_open(struct bands *bands, struct rows rows, struct error *err);
void bands_close(struct bands *bands);

/* Fills the next band; false when there is none. */
bool bands_next(struct bands *bands);

static inline bool bands_at_last(const struct bands *bands)
{
    return bands->end == bands->rows.size.height;
}

#endif
