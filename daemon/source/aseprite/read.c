/* The chunks of an Aseprite file. Every size and index that the painter trusts is checked here. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "source/aseprite/boxes.h"
#include "source/aseprite/reader.h"

enum { HEADER_SIZE = 128, FILE_MAGIC = 0xA5E0, FRAME_MAGIC = 0xF1FA };
enum { MAX_FRAMES = 16384, MAX_LAYERS = 65536, MAX_TILESETS = 1024 };
enum { MAX_PIXELS_DRAWN = 1 << 30 };
enum { HAS_LAYER_OPACITY = 1, HAS_GROUP_BLENDING = 2 };
enum { LAYER_VISIBLE = 1, LAYER_BACKGROUND = 8, LAYER_REFERENCE = 64 };
enum { LAYER_IMAGE, LAYER_GROUP, LAYER_TILEMAP };
enum { CEL_RAW, CEL_LINKED, CEL_PACKED, CEL_TILEMAP };
enum { TILES_ELSEWHERE = 1, TILES_HERE = 2 };
enum {
    CHUNK_RGB_PALETTE = 0x0004,
    CHUNK_6_BIT_PALETTE = 0x0011,
    CHUNK_LAYER = 0x2004,
    CHUNK_CEL = 0x2005,
    CHUNK_COLOUR_PROFILE = 0x2007,
    CHUNK_TAGS = 0x2018,
    CHUNK_PALETTE = 0x2019,
    CHUNK_USER_DATA = 0x2020,
    CHUNK_SLICE = 0x2022,
    CHUNK_TILESET = 0x2023,
};

/* A frame or a chunk, whose size counts its own four bytes. */
static struct cursor block(struct cursor *in)
{
    size_t size = number(in, 4);
    struct bytes body = take(in, MAX(size, 4) - 4);
    return (struct cursor){ body, in->is_short };
}

static struct size size_in(struct cursor *in)
{
    int width = (int)number(in, 2);
    return (struct size){ width, (int)number(in, 2) };
}

static bool damaged(const struct reader *reader, const char *cause)
{
    return error_set(reader->err, 0, "the Aseprite file is damaged: frame %td has %s",
                     reader->frame - reader->file->frames + 1, cause);
}

static bool count_pixels(int64_t *total, int64_t more, struct error *err)
{
    *total += more;
    return *total <= MAX_PIXELS_DRAWN ||
           error_set(err, 0, "its layers hold more than the limit of %d pixels over all frames",
                     MAX_PIXELS_DRAWN);
}

static bool size_data(struct reader *reader, struct ase_data *data, uint64_t count, int item_size)
{
    if (count > IMAGE_MAX_PIXELS)
        return error_set(reader->err, 0, "has a cel or tileset past the limit of %d pixels",
                         IMAGE_MAX_PIXELS);
    data->size = count * item_size;
    data->digest = digest_of(data->bytes.data, data->bytes.size);
    return data->size <= data->bytes.size * (data->is_packed ? DEFLATE_BEST_RATIO : 1) ||
           damaged(reader, "fewer pixels than it claims");
}

static bool read_layer(struct reader *reader, struct cursor *in)
{
    struct aseprite *file = reader->file;
    uint32_t flags = number(in, 2), type = number(in, 2);
    int level = (int)number(in, 2);
    take(in, 4);
    uint32_t blend = number(in, 2), opacity = number(in, 1);
    take(in, 3);
    struct bytes name = text(in);
    if (level >= MAX_NESTING || file->layer_count == MAX_LAYERS)
        return error_set(reader->err, 0, "is past the limit of %d layers, nested %d deep",
                         MAX_LAYERS, MAX_NESTING);
    if (level > reader->nesting)
        return damaged(reader, "a layer in a group that does not exist");
    if (type > LAYER_TILEMAP || blend > MODE_DIVIDE)
        return error_set(reader->err, 0, "has a layer of an unknown type (%u) or blend mode (%u)",
                         type, blend);

    struct ase_layer layer = {
        .name = name,
        .group = level ? reader->open_groups[level - 1] : ASE_NO_GROUP,
        .is_group = type == LAYER_GROUP,
        .is_background = flags & LAYER_BACKGROUND,
        .is_shown = (flags & (LAYER_VISIBLE | LAYER_REFERENCE)) == LAYER_VISIBLE,
        .blend = blend,
        .opacity = reader->has_layer_opacity ? (int)opacity : 255,
        .tileset_id = type == LAYER_TILEMAP ? number(in, 4) : UINT32_MAX,
    };
    if (level)
        layer.is_shown &= file->layers[layer.group].is_shown;
    if (layer.is_background)
        layer.opacity = 255;
    if (layer.is_background || (file->pixel_bytes == 2 && mode_mixes_channels(blend)))
        layer.blend = MODE_NORMAL;
    reader->open_groups[level] = (int)file->layer_count;
    reader->nesting = level + layer.is_group;
    ARRAY_PUSH(file->layers, file->layer_count, layer);
    return true;
}

static bool read_tileset(struct reader *reader, struct cursor *in)
{
    struct aseprite *file = reader->file;
    if (file->tileset_count == MAX_TILESETS)
        return error_set(reader->err, 0, "is past the limit of %d tilesets", MAX_TILESETS);
    struct ase_tileset set = { .id = number(in, 4), .data.is_packed = true };
    uint32_t flags = number(in, 4);
    set.count = number(in, 4);
    set.tile = size_in(in);
    take(in, 16);
    text(in);
    take(in, flags & TILES_ELSEWHERE ? 8 : 0);
    if (set.tile.width == 0 || set.tile.height == 0)
        return damaged(reader, "tiles of no size");
    if (flags & TILES_HERE) {
        uint64_t area = (uint64_t)set.count * set.tile.width * set.tile.height;
        set.data.bytes = take(in, number(in, 4));
        if (!size_data(reader, &set.data, area, file->pixel_bytes) ||
            !count_pixels(&file->pixels_drawn, (int64_t)area, reader->err))
            return false;
    }
    ARRAY_PUSH(file->tilesets, file->tileset_count, set);
    return true;
}

static bool read_tilemap(struct reader *reader, struct cursor *in, struct ase_cel *cel)
{
    const struct aseprite *file = reader->file;
    if (number(in, 2) != 32)
        return damaged(reader, "tile numbers that are not of 32 bits");
    cel->number_mask = number(in, 4);
    cel->flip_x = number(in, 4);
    cel->flip_y = number(in, 4);
    cel->flip_diagonal = number(in, 4);
    take(in, 10);
    for (cel->tileset = 0; cel->tileset < file->tileset_count; cel->tileset++) {
        const struct ase_tileset *set = &file->tilesets[cel->tileset];
        if (set->id == file->layers[cel->layer].tileset_id && set->data.bytes.data)
            return true;
    }
    return error_set(reader->err, 0, "has a tilemap whose tileset is not in the file");
}

static int compare_layers(const void *a, const void *b)
{
    return ((const struct ase_cel *)a)->layer - ((const struct ase_cel *)b)->layer;
}

/* A linked cel shares pixels, and has its own place, opacity and z-index. */
static bool read_link(struct reader *reader, struct cursor *in, struct ase_cel *cel)
{
    uint32_t index = number(in, 2);
    const struct ase_frame *frames = reader->file->frames;
    const struct ase_cel *found = NULL;
    if (index < reader->frame - frames && frames[index].cels)
        found =
            bsearch(cel, frames[index].cels, frames[index].cel_count, sizeof *cel, compare_layers);
    if (!found)
        return damaged(reader, "a link to a cel that does not exist");
    struct ase_cel own = *cel;
    *cel = *found;
    cel->x = own.x;
    cel->y = own.y;
    cel->z = own.z;
    cel->opacity = own.opacity;
    return true;
}

static bool read_content(struct reader *reader, struct cursor *in, uint32_t type,
                         struct ase_cel *cel)
{
    if (type == CEL_LINKED)
        return read_link(reader, in, cel);
    if (type > CEL_TILEMAP)
        return error_set(reader->err, 0, "has a cel of an unknown type (%u)", type);
    cel->size = size_in(in);
    cel->is_tilemap = type == CEL_TILEMAP;
    if (cel->is_tilemap && !read_tilemap(reader, in, cel))
        return false;
    cel->data = (struct ase_data){ .bytes = in->rest, .is_packed = type != CEL_RAW };
    return size_data(reader, &cel->data, (uint64_t)cel->size.width * cel->size.height,
                     cel->is_tilemap ? 4 : reader->file->pixel_bytes);
}

static bool read_cel(struct reader *reader, struct cursor *in)
{
    struct aseprite *file = reader->file;
    struct ase_cel cel = { .layer = (int)number(in, 2) };
    cel.x = (int16_t)number(in, 2);
    cel.y = (int16_t)number(in, 2);
    cel.opacity = (int)number(in, 1);
    uint32_t type = number(in, 2);
    cel.z = (int16_t)number(in, 2);
    take(in, 5);
    if ((size_t)cel.layer >= file->layer_count || file->layers[cel.layer].is_group)
        return damaged(reader, "a cel on a layer that cannot hold one");
    if (!file->layers[cel.layer].is_shown)
        return true;
    if (!read_content(reader, in, type, &cel))
        return false;

    struct size unit = cel.is_tilemap ? file->tilesets[cel.tileset].tile : (struct size){ 1, 1 };
    struct rect bounds = { cel.x, cel.y,
                           MIN((int64_t)cel.size.width * unit.width, file->size.width - cel.x),
                           MIN((int64_t)cel.size.height * unit.height, file->size.height - cel.y) };
    cel.covered =
        rect_intersect(bounds, (struct rect){ 0, 0, file->size.width, file->size.height });
    ARRAY_PUSH(reader->frame->cels, reader->frame->cel_count, cel);
    if (rect_is_empty(cel.covered))
        return true;
    int64_t stored = (int64_t)cel.size.width * cel.size.height;
    int64_t drawn = (int64_t)cel.covered.width * cel.covered.height;
    return count_pixels(&file->pixels_drawn, MAX(stored, drawn), reader->err);
}

static void read_colour(struct reader *reader, struct cursor *in, uint64_t index, int channels,
                        bool has_6_bits)
{
    struct rgba colour;
    for (int i = 0; i < 3; i++) {
        uint32_t value = number(in, 1);
        colour.rgb[i] = has_6_bits ? value << 2 | value >> 4 : value;
    }
    colour.alpha = channels == 4 ? number(in, 1) : 255;
    if (index < ASE_COLOURS)
        reader->frame->palette[index] = colour;
}

static void read_palette(struct reader *reader, struct cursor *in)
{
    reader->has_rgba_palette = true;
    take(in, 4);
    uint64_t first = number(in, 4), last = number(in, 4);
    take(in, 8);
    for (uint64_t i = first; i <= last && !in->is_short; i++) {
        bool has_name = number(in, 2) & 1;
        read_colour(reader, in, i, 4, false);
        if (has_name)
            text(in);
    }
}

static void read_opaque_palette(struct reader *reader, struct cursor *in, bool has_6_bits)
{
    uint64_t index = 0;
    for (uint32_t packets = number(in, 2); packets && !in->is_short; packets--) {
        index += number(in, 1);
        uint32_t count = number(in, 1);
        for (uint32_t i = 0; i < (count ? count : ASE_COLOURS); i++)
            read_colour(reader, in, index++, 3, has_6_bits);
    }
}

static void read_colour_profile(struct reader *reader, struct cursor *in)
{
    enum { EMBEDDED_ICC = 2, FLAGS_GAMMA_AND_RESERVED = 14 };
    if (number(in, 2) != EMBEDDED_ICC)
        return;
    take(in, FLAGS_GAMMA_AND_RESERVED);
    reader->file->colour_profile = take(in, number(in, 4));
}

static bool read_chunk(struct reader *reader, struct cursor *in)
{
    uint32_t type = number(in, 2);
    json_t *slice = reader->last_slice;
    reader->last_slice = NULL;
    switch (type) {
    case CHUNK_LAYER:
        return read_layer(reader, in);
    case CHUNK_CEL:
        return read_cel(reader, in);
    case CHUNK_TILESET:
        return read_tileset(reader, in);
    case CHUNK_TAGS:
        return aseprite_read_tags(reader, in);
    case CHUNK_SLICE:
        return aseprite_read_slice(reader, in);
    case CHUNK_USER_DATA:
        if (slice)
            aseprite_read_user_data(slice, in);
        break;
    case CHUNK_COLOUR_PROFILE:
        read_colour_profile(reader, in);
        break;
    case CHUNK_PALETTE:
        read_palette(reader, in);
        break;
    case CHUNK_RGB_PALETTE:
    case CHUNK_6_BIT_PALETTE:
        if (!reader->has_rgba_palette)
            read_opaque_palette(reader, in, type == CHUNK_6_BIT_PALETTE);
        break;
    default:
        break;
    }
    return true;
}

static bool read_frame(struct reader *reader, struct cursor in, int usual_milliseconds)
{
    struct ase_frame *frame = reader->frame;
    uint32_t magic = number(&in, 2), short_count = number(&in, 2), milliseconds = number(&in, 2);
    take(&in, 2);
    uint32_t count = number(&in, 4);
    if (in.is_short || magic != FRAME_MAGIC)
        return damaged(reader, "a bad header");
    frame->milliseconds = milliseconds ? (int)milliseconds : usual_milliseconds;
    for (count = count ? count : short_count; count; count--) {
        struct cursor chunk = block(&in);
        bool ok = read_chunk(reader, &chunk);
        if (chunk.is_short)
            return damaged(reader, "a chunk that ends early");
        if (!ok)
            return false;
    }
    if (!frame->cels)
        return true;
    qsort(frame->cels, frame->cel_count, sizeof *frame->cels, compare_layers);
    for (size_t i = 1; i < frame->cel_count; i++)
        if (frame->cels[i].layer == frame->cels[i - 1].layer)
            return damaged(reader, "two cels on one layer");
    return true;
}

bool aseprite_has_signature(struct bytes bytes)
{
    struct cursor in = { bytes, false };
    take(&in, 4);
    return number(&in, 2) == FILE_MAGIC;
}

static bool check_canvas(struct size size, uint32_t frames, uint32_t depth, struct error *err)
{
    if (!frames || !size.width || !size.height || (depth != 8 && depth != 16 && depth != 32))
        return error_set(err, 0, "the Aseprite file is damaged: it has a bad header");
    if (frames > MAX_FRAMES || (int64_t)size.width * size.height * frames > IMAGE_MAX_PIXELS)
        return error_set(err, 0, "has %u frames of %dx%d; the limit is %d, and %d pixels in all",
                         frames, size.width, size.height, MAX_FRAMES, IMAGE_MAX_PIXELS);
    return image_check_size(size.width, size.height, err);
}

bool aseprite_read(struct bytes bytes, struct aseprite *file, struct error *err)
{
    *file = (struct aseprite){ 0 };
    struct cursor in = { bytes, false }, header = { take(&in, HEADER_SIZE), false };
    if (!in.is_short && !aseprite_has_signature(bytes))
        return error_set(err, 0, "is not an Aseprite file");
    if (in.is_short || number(&header, 4) > bytes.size)
        return error_set(err, 0, "the Aseprite file ends early");
    take(&header, 2);
    uint32_t frame_count = number(&header, 2);
    file->size = size_in(&header);
    uint32_t depth = number(&header, 2), flags = number(&header, 4);
    int usual_milliseconds = (int)number(&header, 2);
    take(&header, 8);
    file->transparent_index = (int)number(&header, 1);
    file->pixel_bytes = (int)depth / 8;
    file->blends_groups = flags & HAS_GROUP_BLENDING;
    if (!check_canvas(file->size, frame_count, depth, err))
        return false;

    file->frames = xcalloc(frame_count, sizeof *file->frames);
    file->frame_count = frame_count;
    file->slices = json_array();
    struct reader reader = { file, .has_layer_opacity = flags & HAS_LAYER_OPACITY, .err = err };
    for (size_t i = 0; i < frame_count; i++) {
        reader.frame = &file->frames[i];
        if (i > 0)
            memcpy(reader.frame->palette, reader.frame[-1].palette, sizeof reader.frame->palette);
        if (!read_frame(&reader, block(&in), usual_milliseconds))
            return false;
    }
    for (struct ase_frame *frame = file->frames + 1; frame < file->frames + frame_count; frame++) {
        if (!frame->pivot.is_key)
            frame->pivot = frame[-1].pivot;
        if (!frame->centre.is_key)
            frame->centre = frame[-1].centre;
    }
    file->boxes_by_frame = aseprite_boxes(file->slices, frame_count, err);
    return file->boxes_by_frame != NULL;
}

void aseprite_free(struct aseprite *file)
{
    for (size_t i = 0; i < file->frame_count; i++)
        free(file->frames[i].cels);
    free(file->frames);
    free(file->layers);
    free(file->tilesets);
    free(file->tags);
    json_decref(file->slices);
    json_decref(file->boxes_by_frame);
}
