/* Makes RGBA of a Photoshop file's samples, in each of its colour modes. */
#ifndef SOURCE_PSD_COLOURS_H
#define SOURCE_PSD_COLOURS_H
#include "image/colour.h"
#include "source/psd/file.h"

/* Some rows of each channel, with no gaps. */
struct psd_samples {
    uint16_t *colours[PSD_MAX_COLOURS];
    uint16_t *alpha; /* Or NULL. */
    size_t count;
};

static inline uint8_t psd_byte(uint16_t sample)
{
    return (sample + 128) / 257;
}

struct colour_space psd_colour_space(const struct psd *file);

/* Whether some pixel is darker than anything that has been laid over white at its alpha. */
bool psd_is_too_dark_for_matte(const struct psd *file, const struct psd_samples *samples);
void psd_remove_matte(const struct psd *file, const struct psd_samples *samples);

/* Fills an image of as many pixels as there are samples. If it `converts`, they are in sRGB. */
void psd_make_pixels(const struct psd *file, bool converts, const struct psd_samples *samples,
                     const struct image *image);

#endif
