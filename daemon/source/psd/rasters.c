#include "source/psd/rasters.h"

#include <stdlib.h>

#include "base/memory.h"
#include "source/psd/colours.h"
#include "source/psd/picture.h"

enum { MAX_UNPACKED_GIBIBYTES = 8 };

struct opened {
    struct psd_rows rows[PSD_MAX_COLOURS + 1];
    struct psd_picture picture;
};

struct stored {
    struct bytes channels[PSD_MAX_COLOURS + 1]; /* The colours and then any alpha; or a mask. */
    int count;                                  /* 0 for the flattened picture. */
    struct opened *compared; /* Or NULL. It stays open, since digests are asked for band by band. */
    bool is_broken;
};

struct rasters {
    const struct psd *file;
    bool converts;
    struct stored *stored;
    size_t count;
    uint64_t unpacked; /* Layers may be far larger than the canvas, which thus bounds nothing. */
};

/* Close it after a failure too. */
static bool open_raster(const struct rasters *all, const struct raster *raster,
                        struct opened *opened, struct error *err)
{
    const struct stored *stored = &all->stored[raster->index];
    *opened = (struct opened){ .picture = { .file = all->file,
                                            .has_alpha = stored->count > all->file->colour_count,
                                            .converts = all->converts } };
    if (!stored->count)
        return psd_open_flattened(all->file, all->converts, opened->rows, &opened->picture, err);
    struct size size = { raster->bounds.width, raster->bounds.height };
    for (int c = 0; c < stored->count; c++) {
        opened->picture.channels[c].rows = &opened->rows[c];
        if (!psd_rows_open(&opened->rows[c], all->file, stored->channels[c], size, err))
            return false;
    }
    return true;
}

static void close_raster(struct opened *opened)
{
    for (size_t c = 0; c < ARRAY_LEN(opened->rows); c++)
        psd_rows_close(&opened->rows[c]);
}

static bool spend(struct rasters *all, const struct opened *opened, int height, struct error *err)
{
    for (size_t c = 0; c < ARRAY_LEN(opened->rows); c++) {
        const struct psd_rows *rows = &opened->rows[c];
        all->unpacked +=
            (uint64_t)rows->row_size * (rows->compression >= PSD_ZIP ? rows->size.height : height);
    }
    return all->unpacked <= (uint64_t)MAX_UNPACKED_GIBIBYTES << 30 ||
           error_too_large(err, "the PSD's layers unpack to more than the limit of %d GiB",
                           MAX_UNPACKED_GIBIBYTES);
}

static bool decode_pixels(void *context, const struct raster *raster, struct rect part,
                          const struct image *into, struct error *err)
{
    struct opened opened;
    bool ok = open_raster(context, raster, &opened, err) &&
              spend(context, &opened, part.height, err) &&
              psd_picture_decode(&opened.picture, part.x - raster->bounds.x,
                                 part.y - raster->bounds.y, into, err);
    close_raster(&opened);
    return ok;
}

static bool decode_mask(void *context, const struct raster *raster, struct rect part, uint8_t *into,
                        struct error *err)
{
    struct opened opened;
    uint16_t *samples = xcalloc(part.width, sizeof *samples);
    bool ok =
        open_raster(context, raster, &opened, err) && spend(context, &opened, part.height, err);
    for (int y = part.y; ok && y < part.y + part.height; y++) {
        ok = psd_rows_read(opened.rows, part.x - raster->bounds.x, y - raster->bounds.y, part.width,
                           samples, err);
        for (int x = 0; x < part.width; x++)
            *into++ = psd_byte(samples[x]);
    }
    free(samples);
    close_raster(&opened);
    return ok;
}

static struct digest digest_rows(void *context, const struct raster *raster, int y, int count)
{
    struct rasters *all = context;
    struct stored *stored = &all->stored[raster->index];
    if (!stored->compared) {
        stored->compared = xcalloc(1, sizeof *stored->compared);
        stored->is_broken = !open_raster(all, raster, stored->compared, &(struct error){ 0 });
    }
    /* Every band of one that is broken differs, so it is decoded, and that gives the error. */
    return stored->is_broken ? raster->digest
                             : psd_picture_digest_rows(&stored->compared->picture, y, count);
}

bool psd_is_mixed_as_stored(const struct psd *file)
{
    return file->mode != PSD_CMYK && file->mode != PSD_LAB && file->depth != 32;
}

void psd_rasters_start(struct layer_tree *tree, const struct psd *file, bool converts)
{
    /* Photoshop mixes layers first, and then applies the profile. */
    bool converts_last = psd_is_mixed_as_stored(file);
    struct rasters *all = xcalloc(1, sizeof *all);
    *all = (struct rasters){ .file = file, .converts = converts && !converts_last };
    *tree = (struct layer_tree){
        .size = file->size,
        .colour_profile =
            converts && converts_last ? psd_colour_space(file).profile : (struct bytes){ 0 },
        .is_grey = file->mode == PSD_GREY,
        .digest = psd_picture_digest(&(struct psd_picture){ .file = file, .converts = converts }),
        .decode_pixels = decode_pixels,
        .decode_mask = decode_mask,
        .digest_rows = digest_rows,
        .context = all,
    };
}

void psd_rasters_free(struct layer_tree *tree)
{
    struct rasters *all = tree->context;
    for (size_t i = 0; i < all->count; i++) {
        if (all->stored[i].compared)
            close_raster(all->stored[i].compared);
        free(all->stored[i].compared);
    }
    free(all->stored);
    free(all);
}

static struct raster add_raster(struct rasters *all, struct rect bounds, struct stored stored)
{
    struct raster raster = { .bounds = bounds, .index = all->count };
    for (int c = 0; c < stored.count; c++)
        digest_mix(&raster.digest, digest_of(stored.channels[c].data, stored.channels[c].size));
    ARRAY_PUSH(all->stored, all->count, stored);
    return raster;
}

struct raster psd_raster_of_pixels(struct layer_tree *tree, struct rect bounds,
                                   const struct psd_channels *channels)
{
    struct rasters *all = tree->context;
    struct stored stored = { .count = 0 };
    for (; stored.count < all->file->colour_count; stored.count++)
        stored.channels[stored.count] = channels->colours[stored.count];
    if (channels->alpha.size)
        stored.channels[stored.count++] = channels->alpha;
    return add_raster(all, bounds, stored);
}

struct raster psd_raster_of_mask(struct layer_tree *tree, struct rect bounds, struct bytes channel)
{
    return add_raster(tree->context, bounds, (struct stored){ { channel }, .count = 1 });
}

struct raster psd_raster_of_flattened(struct layer_tree *tree)
{
    struct rasters *all = tree->context;
    struct raster raster =
        add_raster(all, (struct rect){ 0, 0, tree->size.width, tree->size.height },
                   (struct stored){ .count = 0 });
    raster.digest = digest_of(all->file->flattened.data, all->file->flattened.size);
    digest_mix_number(&raster.digest, all->file->has_alpha);
    return raster;
}
