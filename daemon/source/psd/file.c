#include "source/psd/file.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "image/image.h"
#include "source/psd/cursor.h"

enum {
    RESOURCE_CHANNEL_NAMES = 1006,
    RESOURCE_PROFILE = 1039,
    RESOURCE_UNICODE_CHANNEL_NAMES = 1045,
    RESOURCE_TRANSPARENT_INDEX = 1047,
    RESOURCE_CHANNEL_IDS = 1053,
    RESOURCE_VERSION = 1057,
};

static const struct {
    enum psd_mode mode;
    int colour_count, least_depth, most_depth;
} modes[] = {
    { PSD_BITMAP, 1, 1, 1 },   { PSD_GREY, 1, 8, 32 }, { PSD_INDEXED, 1, 8, 8 },
    { PSD_RGB, 3, 8, 32 },     { PSD_CMYK, 4, 8, 16 }, { PSD_MULTICHANNEL, 1, 8, 16 },
    { PSD_DUOTONE, 1, 8, 16 }, { PSD_LAB, 3, 8, 16 },
};

static bool set_mode(struct psd *file, int mode, struct error *err)
{
    int depth = file->depth;
    bool is_depth = depth == 1 || depth == 8 || depth == 16 || depth == 32;
    for (size_t i = 0; is_depth && i < ARRAY_LEN(modes); i++) {
        if ((int)modes[i].mode == mode && depth >= modes[i].least_depth &&
            depth <= modes[i].most_depth) {
            file->mode = modes[i].mode;
            file->colour_count = modes[i].colour_count;
            return true;
        }
    }
    return error_set(err, 0, "the PSD has colour mode %d with %d bits, which Photoshop has not",
                     mode, depth);
}

static bool read_header(struct psd_cursor *in, struct psd *file, struct error *err)
{
    if (!in->rest.size)
        return error_set(err, 0, "the file is empty");
    char signature[KEY_SIZE + 1];
    psd_key(in, signature);
    uint64_t version = psd_number(in, 2);
    if (strcmp(signature, "8BPS") != 0 || version < 1 || version > 2)
        return error_set(err, 0, "the file is neither a PSD nor a PSB");
    file->is_large = version == 2;
    psd_take(in, 6);
    file->channel_count = (int)psd_number(in, 2);
    int64_t height = (int64_t)psd_number(in, 4);
    int64_t width = (int64_t)psd_number(in, 4);
    file->depth = (int)psd_number(in, 2);
    int mode = (int)psd_number(in, 2);
    if (in->is_short)
        return error_set(err, 0, "the PSD is cut off");
    if (!image_check_size(width, height, err) || !set_mode(file, mode, err))
        return false;
    file->size = (struct size){ (int)width, (int)height };
    if (!width || !height || file->channel_count < file->colour_count ||
        file->channel_count > PSD_MAX_CHANNELS)
        return error_set(err, 0, "the PSD is damaged: it has %dx%d pixels in %d channels",
                         file->size.width, file->size.height, file->channel_count);
    return true;
}

static void read_resource(struct psd *file, int id, struct psd_cursor in)
{
    file->describes_channels |=
        in.rest.size && (id == RESOURCE_CHANNEL_NAMES || id == RESOURCE_UNICODE_CHANNEL_NAMES ||
                         id == RESOURCE_CHANNEL_IDS);
    if (id == RESOURCE_PROFILE) {
        file->profile = in.rest;
    } else if (id == RESOURCE_TRANSPARENT_INDEX && in.rest.size >= 2) {
        file->transparent_index = (int)psd_number(&in, 2);
    } else if (id == RESOURCE_CHANNEL_IDS && in.rest.size >= 4) {
        file->has_alpha |= psd_number(&in, 4) == 0;
    } else if (id == RESOURCE_VERSION && in.rest.size > 4) {
        file->lacks_flattened = !in.rest.data[4];
    }
}

static bool read_resources(struct psd *file, struct psd_cursor in, struct error *err)
{
    enum { SMALLEST = 12 };
    while (in.rest.size >= SMALLEST) {
        psd_take(&in, KEY_SIZE);
        int id = (int)psd_number(&in, 2);
        psd_take(&in, psd_number(&in, 1) | 1); /* A name, padded to an even length. */
        struct bytes data = psd_section(&in, 4);
        if (in.is_short)
            return error_set(err, 0, "the PSD is damaged: image resource %d is cut off", id);
        psd_take(&in, data.size % 2);
        read_resource(file, id, (struct psd_cursor){ .rest = data });
    }
    return true;
}

static void read_layer_count(struct psd *file, struct bytes info)
{
    struct psd_cursor in = { .rest = info };
    int count = (int16_t)psd_number(&in, 2);
    if (!count)
        return;
    file->has_alpha |= count < 0;
    file->layer_count = abs(count);
    file->layers = in.rest;
}

static void find_layers(struct psd *file, struct psd_cursor in)
{
    read_layer_count(file, psd_section(&in, psd_length_size(file)));
    psd_section(&in, 4); /* How the editor shows masks. */
    for (struct psd_block block; psd_next_block(&in, file->is_large, &block);) {
        if (psd_key_is_among(block.key, "Layr Lr16 Lr32"))
            read_layer_count(file, block.data);
        file->has_alpha |= psd_key_is_among(block.key, "Mtrn Mt16 Mt32");
    }
}

/* Photoshop's Background is the one layer that has no transparency. */
static bool has_background(const struct psd *file)
{
    struct psd_cursor in = { .rest = file->layers };
    psd_take(&in, 16); /* Its bounds. */
    for (uint64_t left = psd_number(&in, 2); left && !in.is_short; left--) {
        if ((int16_t)psd_number(&in, 2) == PSD_ALPHA)
            return false;
        psd_take(&in, psd_length_size(file));
    }
    return file->layer_count > 0;
}

bool psd_read(struct bytes bytes, struct psd *file, struct error *err)
{
    *file = (struct psd){ .transparent_index = -1 };
    struct psd_cursor in = { .rest = bytes };
    if (!read_header(&in, file, err))
        return false;
    struct bytes mode_data = psd_section(&in, 4);
    struct bytes resources = psd_section(&in, 4);
    struct bytes layers = psd_section(&in, psd_length_size(file));
    file->flattened = in.rest;
    if (in.is_short || in.rest.size < 2)
        return error_set(err, 0, "the PSD is cut off");
    if (file->mode == PSD_INDEXED) {
        file->palette = mode_data;
        if (mode_data.size < (size_t)3 * PSD_PALETTE_SIZE)
            return error_set(err, 0, "the PSD is damaged: its palette is cut off");
    }
    if (!read_resources(file, (struct psd_cursor){ .rest = resources }, err))
        return false;
    find_layers(file, (struct psd_cursor){ .rest = layers });

    /* Editors describe a saved selection or a spot colour. Simpler writers have neither, and add
     * a channel only for transparency, without saying so. */
    file->has_alpha |= !file->describes_channels && !has_background(file);
    file->has_alpha &= file->channel_count > file->colour_count && file->mode != PSD_MULTICHANNEL;
    return true;
}
