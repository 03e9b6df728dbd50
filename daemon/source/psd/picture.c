#include "source/psd/picture.h"

#include <stdlib.h>

#include "base/abandon.h"
#include "base/memory.h"
#include "source/psd/colours.h"

enum {
    STRIP_PIXELS = 2 * IMAGE_MAX_SIDE, /* Decoded at a time, so that they stay in the cache. */
    SAMPLED_ROWS = 64,
};

/* The caller frees the first colour. */
static struct psd_samples samples_create(const struct psd_picture *picture, size_t count)
{
    int colours = picture->file->colour_count;
    uint16_t *memory = xcalloc((colours + 1) * count, sizeof *memory);
    struct psd_samples samples = { .colours = { memory },
                                   .alpha = picture->has_alpha ? memory + colours * count : NULL,
                                   .count = count };
    for (int c = 1; c < colours; c++)
        samples.colours[c] = memory + c * count;
    return samples;
}

static bool read_channel(const struct psd_channel *channel, struct rect part, uint16_t *samples,
                         struct error *err)
{
    for (int y = part.y; y < part.y + part.height; y++, samples += part.width)
        if (!psd_rows_read(channel->rows, part.x, channel->first_row + y, part.width, samples, err))
            return false;
    return true;
}

static bool read_alpha(const struct psd_picture *picture, struct rect part,
                       const struct psd_samples *samples, struct error *err)
{
    if (work_is_abandoned())
        return error_set(err, ECANCELED, "is no longer needed");
    return !samples->alpha ||
           read_channel(&picture->channels[picture->file->colour_count], part, samples->alpha, err);
}

static bool read_colours(const struct psd_picture *picture, struct rect part,
                         const struct psd_samples *samples, struct error *err)
{
    for (int c = 0; c < picture->file->colour_count; c++)
        if (!read_channel(&picture->channels[c], part, samples->colours[c], err))
            return false;
    return true;
}

bool psd_picture_decode(const struct psd_picture *picture, int x, int y, const struct image *image,
                        struct error *err)
{
    int width = image->width, step = MIN(STRIP_PIXELS / width, image->height);
    struct psd_samples samples = samples_create(picture, (size_t)width * step);
    bool ok = true;
    for (int top = 0; ok && top < image->height; top += step) {
        struct rect part = { x, y + top, width, MIN(step, image->height - top) };
        samples.count = (size_t)width * part.height;
        ok = read_alpha(picture, part, &samples, err) && read_colours(picture, part, &samples, err);
        if (picture->is_matted)
            psd_remove_matte(picture->file, &samples);
        struct image strip = image_view(image, (struct rect){ 0, top, width, part.height });
        psd_make_pixels(picture->file, picture->converts, &samples, &strip);
    }
    free(samples.colours[0]);
    return ok;
}

static bool is_opaque(const struct psd_samples *samples)
{
    uint16_t all = UINT16_MAX;
    for (size_t i = 0; i < samples->count; i++)
        all &= samples->alpha[i];
    return all == UINT16_MAX;
}

/* Photoshop and GIMP lay the colours over white. Krita and ImageMagick do not, and only the pixels
 * show it. They describe no channels either, unless Krita has kept that from a file that it opened,
 * so in a file that does, some rows are proof enough. */
static bool find_matte(struct psd_picture *picture, struct error *err)
{
    const struct psd *file = picture->file;
    int step = file->describes_channels ? howmany(file->size.height, SAMPLED_ROWS) : 1;
    struct psd_samples samples = samples_create(picture, file->size.width);
    bool ok = true;
    picture->is_matted = picture->has_alpha && file->mode != PSD_INDEXED;
    for (int y = 0; ok && picture->is_matted && y < file->size.height; y += step) {
        struct rect row = { 0, y, file->size.width, 1 };
        ok = read_alpha(picture, row, &samples, err);
        if (ok && !is_opaque(&samples)) {
            ok = read_colours(picture, row, &samples, err);
            picture->is_matted = !psd_is_too_dark_for_matte(file, &samples);
        }
    }
    free(samples.colours[0]);
    return ok;
}

static bool open_rows(const struct psd *file, struct psd_rows *rows, struct error *err)
{
    struct size size = { file->size.width, file->size.height * file->channel_count };
    return psd_rows_open(rows, file, file->flattened, size, err);
}

bool psd_check_flattened(const struct psd *file, struct error *err)
{
    struct psd_rows rows;
    bool ok = open_rows(file, &rows, err);
    psd_rows_close(&rows);
    return ok;
}

bool psd_open_flattened(const struct psd *file, bool converts, struct psd_rows *rows,
                        struct psd_picture *picture, struct error *err)
{
    *rows = (struct psd_rows){ 0 };
    if (file->lacks_flattened)
        return error_set(err, 0,
                         "was saved without its flattened picture; in Photoshop's Preferences, "
                         "under File Handling, set Maximize PSD and PSB File Compatibility to "
                         "Always, and save it again");
    *picture =
        (struct psd_picture){ .file = file, .has_alpha = file->has_alpha, .converts = converts };
    for (int c = 0; c < file->colour_count + file->has_alpha; c++)
        picture->channels[c] = (struct psd_channel){ rows, c * file->size.height };
    return open_rows(file, rows, err) && find_matte(picture, err);
}

struct digest psd_picture_digest(const struct psd_picture *picture)
{
    const struct psd *file = picture->file;
    const int settings[] = { file->mode,         file->depth,        file->transparent_index,
                             picture->has_alpha, picture->is_matted, picture->converts };
    struct digest digest = digest_of(settings, sizeof settings);
    digest_mix(&digest, digest_of(file->palette.data, file->palette.size));
    digest_mix(&digest, digest_of(file->profile.data, file->profile.size));
    return digest;
}

struct digest psd_picture_digest_rows(const struct psd_picture *picture, int y, int count)
{
    struct digest digest = { .low = picture->is_matted };
    for (size_t c = 0; c < ARRAY_LEN(picture->channels) && picture->channels[c].rows; c++) {
        const struct psd_channel *channel = &picture->channels[c];
        digest_mix(&digest, psd_rows_digest(channel->rows, channel->first_row + y, count));
    }
    return digest;
}
