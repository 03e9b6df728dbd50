/* Lists the cels of an Aseprite frame as a tree of layers, and decodes them for the compositor. */
#include <libdeflate.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "os/endian.h"
#include "project/names.h"
#include "source/aseprite/file.h"

/* Each layer keeps its last cel for those that link to it, while all kept ones fit in this. */
enum { MAX_KEPT_BYTES = 64 << 20 };

struct inflated {
    const uint8_t *source;
    struct buffer bytes;
};

/* A cel, or a group that is flattened on its own. */
struct stroke {
    int group, layer, z;
    int height; /* Those of one group are drawn from the lowest up. */
};

struct layer_state {
    struct inflated last_cel;
    int rank, member_count;        /* See rank_layers. */
    const struct ase_frame *frame; /* The last in which it had a stroke. */
    const struct ase_cel *cel;     /* In that frame. */
    int place;                     /* In that frame's tree. */
};

struct painter {
    const struct aseprite *file;
    const struct ase_frame *frame;
    struct libdeflate_decompressor *inflater;
    struct layer_state *layers;
    struct inflated *tilesets;
    struct stroke *strokes;
    size_t stroke_count, kept_bytes;
    struct layer_tree all, drawn; /* The second borrows the names of the first. */
};

/* NULL on failure. */
static const uint8_t *unpack(struct painter *painter, const struct ase_data *data,
                             struct inflated *into, struct error *err)
{
    if (!data->is_packed || data->size == 0)
        return data->bytes.data;
    if (into->source == data->bytes.data)
        return into->bytes.data;
    if (!buffer_reserve(&into->bytes, data->size, err))
        return NULL;
    if (libdeflate_zlib_decompress(painter->inflater, data->bytes.data, data->bytes.size,
                                   into->bytes.data, data->size, NULL) != LIBDEFLATE_SUCCESS) {
        error_fill(err, 0, 0, "the Aseprite file is damaged: frame %td has bad pixel data",
                   painter->frame - painter->file->frames + 1);
        return NULL;
    }
    into->source = data->bytes.data;
    return into->bytes.data;
}

static struct rgba colour_of(const struct painter *painter, const struct ase_layer *layer,
                             const uint8_t *pixel)
{
    if (painter->file->pixel_bytes == 4)
        return *(const struct rgba *)pixel;
    if (painter->file->pixel_bytes == 2)
        return (struct rgba){ { pixel[0], pixel[0], pixel[0] }, pixel[1] };
    if (*pixel == painter->file->transparent_index && !layer->is_background)
        return (struct rgba){ 0 };
    return painter->frame->palette[*pixel];
}

/* This and the next fill a row with the part of the canvas that is one pixel high. */
static void image_row(const struct painter *painter, const struct ase_cel *cel,
                      const uint8_t *pixels, struct rect part, struct rgba *out)
{
    int step = painter->file->pixel_bytes;
    pixels += ((size_t)(part.y - cel->y) * cel->size.width + (part.x - cel->x)) * step;
    if (step == 4)
        memcpy(out, pixels, part.width * sizeof *out);
    else
        for (int i = 0; i < part.width; i++)
            out[i] = colour_of(painter, &painter->file->layers[cel->layer], pixels + i * step);
}

static void tilemap_row(const struct painter *painter, const struct ase_cel *cel,
                        const uint8_t *map, const uint8_t *tiles, struct rect part,
                        struct rgba *out)
{
    const struct aseprite *file = painter->file;
    const struct ase_tileset *set = &file->tilesets[cel->tileset];
    int width = set->tile.width, height = set->tile.height;
    div_t down = div(part.y - cel->y, height), across = div(part.x - cel->x, width);
    for (int i = 0; i < part.width; i++, across.rem++) {
        if (across.rem == width)
            across = (div_t){ .quot = across.quot + 1 };
        uint32_t entry;
        memcpy(&entry, map + ((size_t)down.quot * cel->size.width + across.quot) * 4, 4);
        entry = little_endian_32(entry);
        int u = entry & cel->flip_x ? width - 1 - across.rem : across.rem;
        int v = entry & cel->flip_y ? height - 1 - down.rem : down.rem;
        int column = entry & cel->flip_diagonal ? v : u, row = entry & cel->flip_diagonal ? u : v;
        size_t tile = entry & cel->number_mask;
        if (tile < set->count && column < width && row < height)
            out[i] =
                colour_of(painter, &file->layers[cel->layer],
                          tiles + ((tile * height + row) * width + column) * file->pixel_bytes);
    }
}

static bool decode_cel(void *context, const struct raster *raster, struct rect part,
                       const struct image *into, struct error *err)
{
    struct painter *painter = context;
    const struct ase_cel *cel = painter->layers[raster->index].cel;
    const uint8_t *tiles = NULL;
    if (cel->is_tilemap) {
        tiles = unpack(painter, &painter->file->tilesets[cel->tileset].data,
                       &painter->tilesets[cel->tileset], err);
        if (!tiles)
            return false;
    }
    struct inflated *kept = &painter->layers[cel->layer].last_cel;
    painter->kept_bytes -= kept->bytes.capacity;
    const uint8_t *data = unpack(painter, &cel->data, kept, err);
    if (!data)
        return false;

    for (int y = 0; y < part.height; y++) {
        struct rect row = { part.x, part.y + y, part.width, 1 };
        struct rgba *out = (struct rgba *)image_at(into, 0, y);
        if (tiles)
            tilemap_row(painter, cel, data, tiles, row, out);
        else
            image_row(painter, cel, data, row, out);
    }

    if (painter->kept_bytes + kept->bytes.capacity > MAX_KEPT_BYTES) {
        buffer_free(&kept->bytes);
        kept->source = NULL;
    }
    painter->kept_bytes += kept->bytes.capacity;
    return true;
}

static void add_stroke(struct painter *painter, int layer, const struct ase_cel *cel)
{
    const struct aseprite *file = painter->file;
    struct layer_state *state = &painter->layers[layer];
    if (state->frame == painter->frame)
        return;
    state->frame = painter->frame;
    state->cel = cel;
    int group = file->blends_groups ? file->layers[layer].group : ASE_NO_GROUP;
    int z = cel ? cel->z : 0;
    /* No z-index puts a cel behind the background. */
    int height = file->layers[layer].is_background ? INT_MIN : state->rank + z;
    painter->strokes[painter->stroke_count++] = (struct stroke){ group, layer, z, height };
    if (group != ASE_NO_GROUP)
        add_stroke(painter, group, NULL);
}

static int compare_strokes(const void *first, const void *second)
{
    const struct stroke *a = first, *b = second;
    if (a->group != b->group)
        return a->group - b->group;
    if (a->height != b->height)
        return a->height < b->height ? -1 : 1;
    return a->z != b->z ? a->z - b->z : a->layer - b->layer;
}

/* Whatever decode_cel reads must be counted here, but for what holds for a whole frame. */
static struct digest digest_of_cel(const struct aseprite *file, const struct ase_cel *cel)
{
    const struct ase_tileset *set =
        cel->is_tilemap ? &file->tilesets[cel->tileset] : &(struct ase_tileset){ 0 };
    const int64_t numbers[] = { cel->x,
                                cel->y,
                                cel->size.width,
                                cel->size.height,
                                cel->data.is_packed,
                                cel->number_mask,
                                cel->flip_x,
                                cel->flip_y,
                                cel->flip_diagonal,
                                set->count,
                                set->tile.width,
                                set->tile.height,
                                file->pixel_bytes,
                                file->transparent_index,
                                file->layers[cel->layer].is_background };
    struct digest digest = digest_of(numbers, sizeof numbers);
    digest_mix(&digest, cel->data.digest);
    digest_mix(&digest, set->data.digest);
    return digest;
}

static void add_to_tree(struct painter *painter, struct stroke stroke)
{
    struct layer_state *state = &painter->layers[stroke.layer];
    state->place = (int)painter->drawn.count++;
    struct layer *layer = &painter->drawn.layers[state->place];
    *layer = painter->all.layers[stroke.layer];
    layer->group =
        stroke.group == ASE_NO_GROUP ? LAYER_NO_GROUP : painter->layers[stroke.group].place;
    if (state->cel) {
        layer->opacity = blend_scale(state->cel->opacity, layer->opacity);
        layer->pixels.bounds = state->cel->covered;
        layer->pixels.digest = digest_of_cel(painter->file, state->cel);
    }
}

const struct layer_tree *painter_frame(struct painter *painter, size_t index)
{
    const struct ase_frame *frame = painter->frame = &painter->file->frames[index];
    painter->stroke_count = painter->drawn.count = 0;
    for (size_t i = 0; i < frame->cel_count; i++)
        if (!rect_is_empty(frame->cels[i].covered))
            add_stroke(painter, frame->cels[i].layer, &frame->cels[i]);
    /* Each group's strokes together, from the bottom up, and after the group's own. */
    qsort(painter->strokes, painter->stroke_count, sizeof *painter->strokes, compare_strokes);
    for (size_t i = 0; i < painter->stroke_count; i++)
        add_to_tree(painter, painter->strokes[i]);
    if (painter->file->pixel_bytes == 1)
        painter->drawn.digest = digest_of(frame->palette, sizeof frame->palette);
    return &painter->drawn;
}

const struct layer_tree *painter_layers(const struct painter *painter)
{
    return &painter->all;
}

void painter_free(struct painter *painter)
{
    for (size_t i = 0; i < painter->file->layer_count; i++)
        buffer_free(&painter->layers[i].last_cel.bytes);
    for (size_t i = 0; i < painter->file->tileset_count; i++)
        buffer_free(&painter->tilesets[i].bytes);
    free(painter->layers);
    free(painter->tilesets);
    free(painter->strokes);
    free(painter->drawn.layers);
    libdeflate_free_decompressor(painter->inflater);
    layer_tree_free(&painter->all);
    free(painter);
}

/* A z-index moves a cel by so many ranks. The editor ranks a layer among its siblings if groups
 * are flattened on their own, and else among all layers but those inside a hidden group. */
static void rank_layers(const struct aseprite *file, struct layer_state *states)
{
    int count = 0;
    for (size_t i = 0; i < file->layer_count; i++) {
        int group = file->layers[i].group;
        if (group != ASE_NO_GROUP && file->blends_groups)
            states[i].rank = states[group].member_count++;
        else if (group == ASE_NO_GROUP || file->layers[group].is_shown)
            states[i].rank = count++;
    }
}

static struct layer_tree list_layers(const struct aseprite *file)
{
    struct layer_tree tree = { file->size, xcalloc(file->layer_count, sizeof *tree.layers),
                               .count = file->layer_count };
    for (size_t i = 0; i < tree.count; i++) {
        const struct ase_layer *layer = &file->layers[i];
        char *name = xformat("%.*s", (int)layer->name.size, (const char *)layer->name.data);
        tree.layers[i] = (struct layer){ .name = name_printable(name),
                                         .group = layer->group,
                                         .is_visible = layer->is_shown,
                                         .is_group = layer->is_group,
                                         .opacity = layer->opacity,
                                         .fill = 255,
                                         .mode = layer->blend,
                                         .pixels.index = i };
        free(name);
    }
    return tree;
}

struct painter *painter_new(const struct aseprite *file)
{
    struct painter *painter = xcalloc(1, sizeof *painter);
    *painter = (struct painter){
        .file = file,
        .inflater = libdeflate_alloc_decompressor(),
        .layers = xcalloc(file->layer_count, sizeof *painter->layers),
        .tilesets = xcalloc(file->tileset_count, sizeof *painter->tilesets),
        .strokes = xcalloc(file->layer_count, sizeof *painter->strokes),
        .all = list_layers(file),
        .drawn = { .size = file->size,
                   .layers = xcalloc(file->layer_count, sizeof(struct layer)),
                   .rounds_as_aseprite = true,
                   .decode_pixels = decode_cel,
                   .context = painter },
    };
    if (!painter->inflater)
        out_of_memory();
    rank_layers(file, painter->layers);
    return painter;
}
