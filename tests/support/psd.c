#include "tests/support/psd.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { RGBA = 4, PALETTE_SIZE = 768 };

/* Adds that many zeros, and gives them. */
static uint8_t *extend(struct psd_bytes *out, size_t size)
{
    if (!out->data || out->size + size > out->capacity) {
        out->capacity = 2 * (out->size + size) + 1;
        uint8_t *data = realloc(out->data, out->capacity);
        if (!data)
            abort();
        out->data = data;
    }
    out->size += size;
    return memset(out->data + out->size - size, 0, size);
}

static void put(struct psd_bytes *out, const void *data, size_t size)
{
    if (size)
        memcpy(extend(out, size), data, size);
}

static void set_number(uint8_t *at, uint64_t number, size_t size)
{
    for (size_t i = size; i-- > 0; number >>= 8)
        at[i] = (uint8_t)number;
}

static void put_number(struct psd_bytes *out, uint64_t number, size_t size)
{
    set_number(extend(out, size), number, size);
}

/* It frees the body. */
static void put_section(struct psd_bytes *out, struct psd_bytes body, size_t length_size)
{
    put_number(out, body.size, length_size);
    put(out, body.data, body.size);
    free(body.data);
}

static size_t length_size(const struct psd_draft *draft)
{
    return draft->is_large ? 8 : 4;
}

/* It arrives as zeros. */
static void fill_row(const struct psd_draft *draft, const uint8_t *in, int step, size_t width,
                     uint8_t *row)
{
    for (size_t x = 0; x < width; x++, in += step) {
        if (draft->depth == 1) {
            row[x / 8] |= (*in < 128) << (7 - x % 8);
        } else if (draft->depth == 8) {
            row[x] = *in;
        } else if (draft->depth == 16) {
            row[2 * x] = row[2 * x + 1] = *in;
        } else {
            float value = (float)*in / 255;
            uint32_t bits;
            memcpy(&bits, &value, sizeof bits);
            for (size_t i = 0; i < 4; i++)
                row[draft->compression == DRAFT_PREDICTED ? i * width + x : 4 * x + i] =
                    (uint8_t)(bits >> (24 - 8 * i));
        }
    }
}

static void predict(uint8_t *row, size_t size, int depth)
{
    for (size_t i = size - 1; depth != 16 && i > 0; i--)
        row[i] -= row[i - 1];
    for (size_t i = size - 2; depth == 16 && i > 0; i -= 2)
        set_number(row + i, (row[i] << 8 | row[i + 1]) - (row[i - 2] << 8 | row[i - 1]), 2);
}

static bool starts_run(const uint8_t *at, const uint8_t *end)
{
    return end - at >= 3 && at[0] == at[1] && at[0] == at[2];
}

static void put_packed(struct psd_bytes *out, const uint8_t *row, size_t size)
{
    for (const uint8_t *end = row + size; row < end;) {
        bool is_run = starts_run(row, end);
        int count = 1;
        while (count < 128 && row + count < end &&
               (is_run ? row[count] == *row : !starts_run(row + count, end)))
            count++;
        put_number(out, is_run ? 257 - count : count - 1, 1);
        put(out, row, is_run ? 1 : count);
        row += count;
    }
}

static void put_zipped(struct psd_bytes *out, struct psd_bytes plain)
{
    uLongf room = compressBound(plain.size), size = room;
    if (compress(extend(out, room), &size, plain.data, plain.size) != Z_OK)
        abort();
    out->size -= room - size;
}

/* `count` channels from `first` on, of pixels that have `step`. */
static void put_channels(struct psd_bytes *out, const struct psd_draft *draft,
                         struct draft_pixels pixels, int step, int first, int count)
{
    put_number(out, draft->compression, 2);
    size_t row_size = ((size_t)pixels.width * draft->depth + 7) / 8;
    size_t height = pixels.height, rows = height * count;
    struct psd_bytes plain = { 0 };
    for (size_t i = 0; i < rows; i++) {
        uint8_t *row = extend(&plain, row_size);
        fill_row(draft, pixels.bytes + i % height * pixels.width * step + first + i / height, step,
                 pixels.width, row);
        if (draft->compression == DRAFT_PREDICTED)
            predict(row, row_size, draft->depth);
    }
    if (draft->compression == DRAFT_RAW) {
        put(out, plain.data, plain.size);
    } else if (draft->compression == DRAFT_RLE) {
        size_t table = out->size, entry = length_size(draft) / 2;
        extend(out, rows * entry);
        for (size_t i = 0; i < rows; i++) {
            size_t start = out->size;
            put_packed(out, plain.data + i * row_size, row_size);
            set_number(out->data + table + i * entry, out->size - start, entry);
        }
    } else {
        put_zipped(out, plain);
    }
    free(plain.data);
}

static void put_bounds(struct psd_bytes *out, struct draft_pixels pixels)
{
    put_number(out, pixels.y, 4);
    put_number(out, pixels.x, 4);
    put_number(out, pixels.y + pixels.height, 4);
    put_number(out, pixels.x + pixels.width, 4);
}

static void put_key(struct psd_bytes *out, const char *key)
{
    put(out, "8BIM", 4);
    put(out, key, 4);
}

static struct psd_bytes mask_of(const struct draft_layer *layer)
{
    enum { DISABLED = 2, HAS_SETTINGS = 16, DENSITY_AND_FEATHER = 3 };
    struct psd_bytes out = { 0 };
    if (!layer->mask.bytes)
        return out;
    put_bounds(&out, layer->mask);
    put_number(&out, layer->mask_outside, 1);
    put_number(&out, HAS_SETTINGS | (layer->is_mask_disabled ? DISABLED : 0), 1);
    put_number(&out, DENSITY_AND_FEATHER, 1);
    put_number(&out, 255 - layer->mask_fade, 1);
    put_number(&out, layer->is_mask_feathered ? UINT64_C(1) << 62 : 0, 8); /* 2.0 */
    return out;
}

static struct psd_bytes extras_of(const struct draft_layer *layer)
{
    struct psd_bytes out = { 0 };
    put_section(&out, mask_of(layer), 4);
    put_number(&out, 8, 4);
    put_number(&out, layer->blends_if ? 0x1010ffff : 0xffff, 4);
    put_number(&out, 0xffff, 4);
    put(&out, "\3old", 4);

    size_t length = 0;
    while (layer->name && layer->name[length])
        length++;
    put_key(&out, "luni");
    put_number(&out, 4 + 2 * length, 4);
    put_number(&out, length, 4);
    for (size_t i = 0; i < length; i++)
        put_number(&out, layer->name[i], 2);
    put_key(&out, "lsct");
    put_number(&out, 4, 4);
    put_number(&out, layer->role, 4);
    if (layer->block_key) {
        put_key(&out, layer->block_key);
        put_number(&out, layer->block_size, 4);
        put(&out, layer->block, layer->block_size);
    }
    return out;
}

static void put_layer(struct psd_bytes *out, struct psd_bytes *channels,
                      const struct psd_draft *draft, const struct draft_layer *layer)
{
    static const int ids[] = { 0, 1, 2, -1, -2 };
    int count = layer->mask.bytes ? RGBA + 1 : RGBA;
    put_bounds(out, layer->pixels);
    put_number(out, count, 2);
    for (int c = 0; c < count; c++) {
        size_t start = channels->size;
        if (c < RGBA)
            put_channels(channels, draft, layer->pixels, RGBA, c, 1);
        else
            put_channels(channels, draft, layer->mask, 1, 0, 1);
        put_number(out, ids[c], 2);
        put_number(out, channels->size - start, length_size(draft));
    }
    put_key(out, layer->mode ? layer->mode : "norm");
    put(out, (uint8_t[]){ 255 - layer->fade, layer->is_clipped, layer->is_hidden ? 2 : 0, 0 }, 4);
    put_section(out, extras_of(layer), 4);
}

static struct psd_bytes layers_of(const struct psd_draft *draft)
{
    struct psd_bytes info = { 0 }, channels = { 0 }, out = { 0 };
    put_number(&info, draft->says_transparent ? -draft->layer_count : draft->layer_count, 2);
    for (int i = 0; i < draft->layer_count; i++)
        put_layer(&info, &channels, draft, &draft->layers[i]);
    put(&info, channels.data, channels.size);
    free(channels.data);
    extend(&info, -info.size % 4);
    if (draft->depth > 8) {
        extend(&out, length_size(draft) + 4);
        put_key(&out, draft->depth == 16 ? "Lr16" : "Lr32");
    }
    put_section(&out, info, length_size(draft));
    extend(&out, draft->depth > 8 ? 0 : 4);
    return out;
}

static void put_resource(struct psd_bytes *out, int id, const void *data, size_t size)
{
    put(out, "8BIM", 4);
    put_number(out, id, 2);
    put_number(out, size, 6); /* After an empty name. */
    put(out, data, size);
    extend(out, size % 2);
}

static struct psd_bytes resources_of(const struct psd_draft *draft)
{
    struct psd_bytes out = { 0 };
    put_resource(&out, 1057, (uint8_t[17]){ [3] = 1, !draft->lacks_flattened }, 17);
    if (draft->names_channels)
        put_resource(&out, 1006, "\1A", 2);
    if (draft->palette)
        put_resource(&out, 1047, "\0\1", 2);
    if (draft->profile)
        put_resource(&out, 1039, draft->profile, draft->profile_size);
    return out;
}

struct psd_bytes psd_write(const struct psd_draft *draft)
{
    struct psd_bytes out = { 0 };
    put(&out, "8BPS", 4);
    put_number(&out, 1 + draft->is_large, 2);
    put_number(&out, draft->channels, 8); /* After six that are reserved. */
    put_number(&out, draft->flattened.height, 4);
    put_number(&out, draft->flattened.width, 4);
    put_number(&out, draft->depth, 2);
    put_number(&out, draft->mode, 2);
    size_t palette_size = draft->palette ? PALETTE_SIZE : 0;
    put_number(&out, palette_size, 4);
    put(&out, draft->palette, palette_size);
    put_section(&out, resources_of(draft), 4);
    put_section(&out, layers_of(draft), length_size(draft));
    put_channels(&out, draft, draft->flattened, draft->channels, 0, draft->channels);
    return out;
}
