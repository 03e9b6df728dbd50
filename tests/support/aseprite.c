#include "tests/support/aseprite.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static void store(uint8_t *at, uint32_t number, int size)
{
    for (int i = 0; i < size; i++)
        at[i] = number >> 8 * i;
}

static void count_up(uint8_t *at)
{
    store(at, (at[0] | at[1] << 8) + 1, 2);
}

/* Adds zeros, which the file and its last frame and chunk then count as theirs. */
static uint8_t *extend(struct ase_file *file, size_t size)
{
    uint8_t *data = realloc(file->data, file->size + size);
    if (!data)
        abort();
    file->data = data;
    uint8_t *added = memset(data + file->size, 0, size);
    file->size += size;
    const size_t starts[] = { 0, file->frame, file->chunk };
    for (int i = 0; i < 3; i++)
        store(data + starts[i], file->size - starts[i], 4);
    return added;
}

static void put(struct ase_file *file, uint32_t number, int size)
{
    store(extend(file, size), number, size);
}

static void put_longs(struct ase_file *file, const int *numbers, int count)
{
    for (int i = 0; numbers && i < count; i++)
        put(file, numbers[i], 4);
}

static void put_text(struct ase_file *file, const char *text)
{
    put(file, strlen(text), 2);
    for (; *text; text++)
        put(file, *text, 1);
}

static void put_packed(struct ase_file *file, const void *data, size_t size)
{
    uLongf packed_size = compressBound(size);
    uint8_t *packed = malloc(packed_size);
    if (!packed || compress(packed, &packed_size, data, size) != Z_OK)
        abort();
    memcpy(extend(file, packed_size), packed, packed_size);
    free(packed);
}

static void begin_chunk(struct ase_file *file, int type)
{
    file->chunk = file->size;
    store(extend(file, 6) + 4, type, 2);
    count_up(file->data + file->frame + 6);
}

struct ase_file ase_begin(int width, int height, int depth, int flags)
{
    struct ase_file file = { .pixel_bytes = depth / 8 };
    uint8_t *header = extend(&file, 128);
    const int fields[] = { 0xA5E0, 0, width, height, depth, flags };
    for (int i = 0; i < 6; i++)
        store(header + 4 + 2 * i, fields[i], 2);
    return file;
}

void ase_frame(struct ase_file *file, int milliseconds)
{
    file->frame = file->size;
    file->chunk = 0;
    uint8_t *header = extend(file, 16);
    store(header + 4, 0xF1FA, 2);
    store(header + 8, milliseconds, 2);
    count_up(file->data + 6);
}

void ase_layer(struct ase_file *file, struct ase_layer layer)
{
    begin_chunk(file, 0x2004);
    put(file, (layer.is_hidden ? 0 : 1) + 8 * layer.is_background + 64 * layer.is_reference, 2);
    put(file, layer.is_group + 2 * layer.is_tilemap, 2);
    put(file, layer.level, 2);
    extend(file, 4);
    put(file, layer.blend, 2);
    put(file, 255 - layer.fade, 4);
    put_text(file, layer.name ? layer.name : "Layer");
    if (layer.is_tilemap)
        put(file, 0, 4);
}

void ase_cel(struct ase_file *file, struct ase_cel cel)
{
    begin_chunk(file, 0x2005);
    put(file, cel.layer, 2);
    put(file, cel.x, 2);
    put(file, cel.y, 2);
    put(file, 255 - cel.fade, 1);
    put(file, cel.pixels ? 2 : cel.tiles ? 3 : 1, 2);
    put(file, cel.z, 2);
    extend(file, 5);
    if (!cel.pixels && !cel.tiles) {
        put(file, cel.linked_frame, 2);
        return;
    }
    put(file, cel.width, 2);
    put(file, cel.height, 2);
    size_t area = (size_t)cel.width * cel.height;
    if (cel.pixels) {
        put_packed(file, cel.pixels, area * file->pixel_bytes);
        return;
    }
    put(file, 32, 2);
    put(file, ASE_FLIP_DIAGONAL - 1, 4);
    put(file, ASE_FLIP_X, 4);
    put(file, ASE_FLIP_Y, 4);
    put(file, ASE_FLIP_DIAGONAL, 4);
    extend(file, 10);
    put_packed(file, cel.tiles, area * 4);
}

void ase_tags(struct ase_file *file, const struct ase_tag *tags, int count)
{
    begin_chunk(file, 0x2018);
    put(file, count, 2);
    extend(file, 8);
    for (int i = 0; i < count; i++) {
        put(file, tags[i].from, 2);
        put(file, tags[i].to, 2);
        put(file, tags[i].direction, 1);
        extend(file, 12);
        put_text(file, tags[i].name);
    }
}

void ase_slice(struct ase_file *file, struct ase_slice slice)
{
    begin_chunk(file, 0x2022);
    put_longs(
        file,
        (int[]){ slice.hidden_from ? 2 : 1, (slice.centre ? 1 : 0) + (slice.pivot ? 2 : 0), 0 }, 3);
    put_text(file, slice.name ? slice.name : "Slice");
    put(file, slice.frame, 4);
    put_longs(file, slice.bounds, 4);
    put_longs(file, slice.centre, 4);
    put_longs(file, slice.pivot, 2);
    if (slice.hidden_from) {
        put(file, slice.hidden_from, 4);
        extend(file, 16 + (slice.centre ? 16 : 0) + (slice.pivot ? 8 : 0));
    }
    if (slice.data) {
        begin_chunk(file, 0x2020);
        put(file, 3, 4);
        put_text(file, slice.data);
        memcpy(extend(file, 4), (uint8_t[]){ 0x10, 0x20, 0x30, 0xff }, 4);
    }
}

void ase_palette(struct ase_file *file, const uint8_t *rgba, int count)
{
    begin_chunk(file, 0x2019);
    put_longs(file, (int[]){ count, 0, count - 1, 0, 0 }, 5);
    for (int i = 0; i < count; i++)
        memcpy(extend(file, 6) + 2, rgba + 4 * i, 4);
}

void ase_colour_profile(struct ase_file *file, const void *icc, size_t size)
{
    begin_chunk(file, 0x2007);
    put_longs(file, (int[]){ 2, 0, 0, 0, (int)size }, 5);
    memcpy(extend(file, size), icc, size);
}

void ase_tileset(struct ase_file *file, const void *pixels, int side, int count)
{
    begin_chunk(file, 0x2023);
    put_longs(file, (int[]){ 0, 6, count }, 3);
    put(file, side, 2);
    put(file, side, 2);
    extend(file, 16);
    put_text(file, "Tiles");
    put(file, 0, 4);
    size_t start = file->size;
    put_packed(file, pixels, (size_t)side * side * count * file->pixel_bytes);
    store(file->data + start - 4, file->size - start, 4);
}

struct ase_file ase_of_frames(int width, int height, const uint8_t *const *frames, int count)
{
    struct ase_file file = ase_begin(width, height, 32, ASE_LAYER_OPACITY);
    for (int i = 0; i < count; i++) {
        ase_frame(&file, 100);
        if (i == 0)
            ase_layer(&file, (struct ase_layer){ 0 });
        ase_cel(&file, (struct ase_cel){ .width = width, .height = height, .pixels = frames[i] });
    }
    return file;
}
