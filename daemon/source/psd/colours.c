#include "source/psd/colours.h"

#include <stdlib.h>

#include "base/memory.h"
#include "image/srgb.h"
#include "protocol/jpeg.h"

/* Two steps of a byte, for the rounding of a colour and of its alpha. */
enum { MATTE_TOLERANCE = 2 * 257 };

struct colour_space psd_colour_space(const struct psd *file)
{
    bool is_deep = file->depth > 8;
    struct colour_space space = { .profile = file->profile };
    switch (file->mode) {
    case PSD_GREY:
        space.samples = is_deep ? SAMPLES_GREY_16 : SAMPLES_GREY;
        return space;
    case PSD_INDEXED:
    case PSD_RGB:
        space.samples = is_deep ? SAMPLES_RGBA_16 : SAMPLES_RGBA;
        return space;
    case PSD_CMYK:
        space.samples = SAMPLES_INVERTED_INKS;
        return space;
    case PSD_BITMAP:
    case PSD_MULTICHANNEL:
    case PSD_DUOTONE:
    case PSD_LAB:
        break;
    }
    return (struct colour_space){ 0 };
}

/* The samples in one step of Lab's a or b, which are 0 at 128 steps. */
static int lab_step(const struct psd *file)
{
    return file->depth == 8 ? 257 : 256;
}

static int white_of(const struct psd *file, int channel)
{
    return file->mode == PSD_LAB && channel > 0 ? 128 * lab_step(file) : UINT16_MAX;
}

bool psd_is_too_dark_for_matte(const struct psd *file, const struct psd_samples *samples)
{
    for (int c = 0; c < file->colour_count && white_of(file, c) == UINT16_MAX; c++)
        for (size_t i = 0; i < samples->count; i++)
            if (samples->colours[c][i] + samples->alpha[i] < UINT16_MAX - MATTE_TOLERANCE)
                return true;
    return false;
}

void psd_remove_matte(const struct psd *file, const struct psd_samples *samples)
{
    for (size_t i = 0; i < samples->count; i++) {
        int alpha = samples->alpha[i];
        for (int c = 0; alpha < UINT16_MAX && c < file->colour_count; c++) {
            int64_t white = white_of(file, c);
            int64_t colour =
                alpha ? white + (samples->colours[c][i] - white) * UINT16_MAX / alpha : 0;
            samples->colours[c][i] = MAX(0, MIN(colour, UINT16_MAX));
        }
    }
}

static float lab_to_linear(float value)
{
    return value > 6.0F / 29 ? value * value * value : (value - 4.0F / 29) * (108.0F / 841);
}

static void row_from_lab(const struct psd *file, const uint16_t *const *in, int count, uint8_t *out)
{
    /* From XYZ as shares of D50's, by Bradford's adaptation. */
    static const float to_srgb[3][3] = { { 3.021727F, -1.616867F, -0.404860F },
                                         { -0.943748F, 1.916141F, 0.027607F },
                                         { 0.069371F, -0.228991F, 1.159620F } };
    const struct srgb *srgb = srgb_tables();
    float step = (float)lab_step(file);
    for (int i = 0; i < count; i++, out += 4) {
        float lightness = ((float)in[0][i] * (100.0F / UINT16_MAX) + 16) / 116;
        float x = lab_to_linear(lightness + ((float)in[1][i] / step - 128) / 500);
        float y = lab_to_linear(lightness);
        float z = lab_to_linear(lightness - ((float)in[2][i] / step - 128) / 200);
        for (int c = 0; c < 3; c++)
            out[c] =
                srgb_from_linear(srgb, to_srgb[c][0] * x + to_srgb[c][1] * y + to_srgb[c][2] * z);
    }
}

static void row_from_light(const uint16_t *const *in, int count, uint8_t *out)
{
    const struct srgb *srgb = srgb_tables();
    for (int i = 0; i < count; i++, out += 4)
        for (int c = 0; c < 3; c++)
            out[c] = srgb_from_linear(srgb, (float)in[c][i] / UINT16_MAX);
}

static void row_from_palette(const struct psd *file, const uint16_t *in, int count, uint8_t *out)
{
    for (int i = 0; i < count; i++, out += 4)
        for (int c = 0; c < 3; c++)
            out[c] = file->palette.data[c * PSD_PALETTE_SIZE + psd_byte(in[i])];
}

static void row_as_stored(const uint16_t *const *in, int channels, int count, uint8_t *out)
{
    for (int c = 0; c < channels; c++) {
        const uint16_t *samples = in[c];
        for (int i = 0; i < count; i++)
            out[4 * i + c] = psd_byte(samples[i]);
    }
}

/* Grey is repeated, so that there are at least three. */
static void channels_at(const struct psd *file, const struct psd_samples *samples, size_t start,
                        const uint16_t *channels[PSD_MAX_COLOURS])
{
    for (int c = 0; c < PSD_MAX_COLOURS; c++)
        channels[c] = samples->colours[MIN(c, file->colour_count - 1)] + start;
}

static void convert_deep(const struct psd *file, const struct colour_space *space,
                         const struct psd_samples *samples, const struct image *image)
{
    const uint16_t *in[PSD_MAX_COLOURS];
    channels_at(file, samples, 0, in);
    uint8_t *deep = xcalloc(samples->count, 8);
    for (size_t i = 0; i < samples->count; i++) {
        for (size_t c = 0; c < 3; c++) {
            deep[8 * i + 2 * c] = in[c][i] >> 8;
            deep[8 * i + 2 * c + 1] = (uint8_t)in[c][i];
        }
    }
    colour_convert(space, deep, image);
    free(deep);
}

static void set_alphas(const struct psd *file, const struct psd_samples *samples,
                       const struct image *image)
{
    int hidden = file->mode == PSD_INDEXED ? file->transparent_index : -1;
    const uint16_t *alpha = samples->alpha, *index = samples->colours[0];
    for (int y = 0, width = image->width; y < image->height; y++) {
        uint8_t *out = image_at(image, 0, y) + 3;
        for (int x = 0; x < width; x++)
            out[4 * x] = alpha ? psd_byte(*alpha++) : UINT8_MAX;
        for (int x = 0; hidden >= 0 && x < width; x++)
            if (psd_byte(*index++) == hidden)
                out[4 * x] = 0;
    }
}

void psd_make_pixels(const struct psd *file, bool converts, const struct psd_samples *samples,
                     const struct image *image)
{
    struct colour_space space = psd_colour_space(file);
    bool has_profile = converts && colour_judge(&space) == COLOUR_OTHER;
    bool is_deep = has_profile && file->depth > 8 && file->mode != PSD_CMYK;
    for (int y = 0; !is_deep && y < image->height; y++) {
        const uint16_t *in[PSD_MAX_COLOURS];
        channels_at(file, samples, (size_t)y * image->width, in);
        uint8_t *out = image_at(image, 0, y);
        if (file->mode == PSD_LAB)
            row_from_lab(file, in, image->width, out);
        else if (file->mode == PSD_INDEXED)
            row_from_palette(file, in[0], image->width, out);
        else if (file->depth == 32 && converts)
            row_from_light(in, image->width, out);
        else
            row_as_stored(in, MAX(file->colour_count, 3), image->width, out);
        if (file->mode == PSD_CMYK && !has_profile)
            jpeg_inks_to_rgba(out, image->width, true);
    }
    if (is_deep)
        convert_deep(file, &space, samples, image);
    else if (has_profile)
        colour_convert(&space, NULL, image);
    set_alphas(file, samples, image);
}
