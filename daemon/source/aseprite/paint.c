/* Flattens the frames of an Aseprite file, touching only what their cels cover. */
#include <libdeflate.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "os/endian.h"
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
    struct rect covered;
    const struct ase_cel *cel;
};

struct layer_state {
    struct inflated last_cel;
    int rank, member_count;        /* See rank_layers. */
    const struct ase_frame *frame; /* The last in which this group had a stroke. */
    size_t stroke, first_child;
};

/* Pixels for a part of the canvas. */
struct surface {
    struct image image;
    int x, y;
};

struct painter {
    const struct aseprite *file;
    const struct ase_frame *frame;
    struct libdeflate_decompressor *inflater;
    struct layer_state *layers;
    struct inflated *tilesets;
    struct stroke *strokes;
    size_t stroke_count, kept_bytes;
    struct surface canvas;
    struct rgba *row;
    int64_t pixels_drawn;
    struct error *err;
};

static struct rgba *surface_at(const struct surface *surface, int x, int y)
{
    return (struct rgba *)image_at(&surface->image, x - surface->x, y - surface->y);
}

static struct rect rect_around(struct rect a, struct rect b)
{
    int x = MIN(a.x, b.x), y = MIN(a.y, b.y);
    return (struct rect){ x, y, MAX(a.x + a.width, b.x + b.width) - x,
                          MAX(a.y + a.height, b.y + b.height) - y };
}

static void clear(const struct surface *surface, struct rect part)
{
    for (int y = part.y; y < part.y + part.height; y++)
        memset(surface_at(surface, part.x, y), 0, part.width * sizeof(struct rgba));
}

/* NULL on failure. */
static const uint8_t *unpack(struct painter *painter, const struct ase_data *data,
                             struct inflated *into)
{
    if (!data->is_packed || data->size == 0)
        return data->bytes.data;
    if (into->source == data->bytes.data)
        return into->bytes.data;
    if (!buffer_reserve(&into->bytes, data->size, painter->err))
        return NULL;
    if (libdeflate_zlib_decompress(painter->inflater, data->bytes.data, data->bytes.size,
                                   into->bytes.data, data->size, NULL) != LIBDEFLATE_SUCCESS) {
        error_fill(painter->err, 0, 0, "the Aseprite file is damaged: frame %td has bad pixel data",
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

/* This and the next give the covered part of a row of the canvas. */
static const struct rgba *image_row(const struct painter *painter, const struct ase_cel *cel,
                                    const uint8_t *pixels, int y)
{
    int step = painter->file->pixel_bytes;
    pixels += ((size_t)(y - cel->y) * cel->size.width + (cel->covered.x - cel->x)) * step;
    if (step == 4)
        return (const struct rgba *)pixels;
    for (int i = 0; i < cel->covered.width; i++)
        painter->row[i] = colour_of(painter, &painter->file->layers[cel->layer], pixels + i * step);
    return painter->row;
}

static const struct rgba *tilemap_row(const struct painter *painter, const struct ase_cel *cel,
                                      const uint8_t *map, const uint8_t *tiles, int y)
{
    const struct aseprite *file = painter->file;
    const struct ase_tileset *set = &file->tilesets[cel->tileset];
    int width = set->tile.width, height = set->tile.height;
    div_t down = div(y - cel->y, height), across = div(cel->covered.x - cel->x, width);
    for (int i = 0; i < cel->covered.width; i++, across.rem++) {
        if (across.rem == width)
            across = (div_t){ .quot = across.quot + 1 };
        uint32_t entry;
        memcpy(&entry, map + ((size_t)down.quot * cel->size.width + across.quot) * 4, 4);
        entry = little_endian_32(entry);
        int u = entry & cel->flip_x ? width - 1 - across.rem : across.rem;
        int v = entry & cel->flip_y ? height - 1 - down.rem : down.rem;
        int column = entry & cel->flip_diagonal ? v : u, row = entry & cel->flip_diagonal ? u : v;
        size_t tile = entry & cel->number_mask;
        painter->row[i] = (struct rgba){ 0 };
        if (tile < set->count && column < width && row < height)
            painter->row[i] =
                colour_of(painter, &file->layers[cel->layer],
                          tiles + ((tile * height + row) * width + column) * file->pixel_bytes);
    }
    return painter->row;
}

static bool paint_cel(struct painter *painter, const struct ase_cel *cel,
                      const struct surface *onto)
{
    const uint8_t *tiles = NULL;
    if (cel->is_tilemap) {
        tiles = unpack(painter, &painter->file->tilesets[cel->tileset].data,
                       &painter->tilesets[cel->tileset]);
        if (!tiles)
            return false;
    }
    struct inflated *kept = &painter->layers[cel->layer].last_cel;
    painter->kept_bytes -= kept->bytes.capacity;
    const uint8_t *data = unpack(painter, &cel->data, kept);
    if (!data)
        return false;

    const struct ase_layer *layer = &painter->file->layers[cel->layer];
    struct rect part = cel->covered;
    for (int y = part.y; y < part.y + part.height; y++)
        blend_row(surface_at(onto, part.x, y),
                  tiles ? tilemap_row(painter, cel, data, tiles, y)
                        : image_row(painter, cel, data, y),
                  part.width, layer->blend, blend_scale(cel->opacity, layer->opacity));

    if (painter->kept_bytes + kept->bytes.capacity > MAX_KEPT_BYTES) {
        buffer_free(&kept->bytes);
        kept->source = NULL;
    }
    painter->kept_bytes += kept->bytes.capacity;
    return true;
}

static bool paint_strokes(struct painter *painter, int group, const struct surface *onto);

static bool paint_group(struct painter *painter, const struct stroke *group,
                        const struct surface *onto)
{
    struct rect part = group->covered;
    struct surface own = { .x = part.x, .y = part.y };
    /* Counted twice: it is cleared, and then drawn. */
    if (!aseprite_count_pixels(&painter->pixels_drawn, INT64_C(2) * part.width * part.height,
                               painter->err) ||
        !image_create_blank(&own.image, (struct size){ part.width, part.height }, painter->err))
        return false;
    bool ok = paint_strokes(painter, group->layer, &own);
    const struct ase_layer *layer = &painter->file->layers[group->layer];
    for (int y = part.y; ok && y < part.y + part.height; y++)
        blend_row(surface_at(onto, part.x, y), surface_at(&own, part.x, y), part.width,
                  layer->blend, layer->opacity);
    image_free(&own.image);
    return ok;
}

static bool paint_strokes(struct painter *painter, int group, const struct surface *onto)
{
    size_t i = group == ASE_NO_GROUP ? 0 : painter->layers[group].first_child;
    for (; i < painter->stroke_count && painter->strokes[i].group == group; i++) {
        const struct stroke *stroke = &painter->strokes[i];
        if (!(stroke->cel ? paint_cel(painter, stroke->cel, onto)
                          : paint_group(painter, stroke, onto)))
            return false;
    }
    return true;
}

static void add_stroke(struct painter *painter, int layer, struct rect covered,
                       const struct ase_cel *cel)
{
    const struct aseprite *file = painter->file;
    int group = file->blends_groups ? file->layers[layer].group : ASE_NO_GROUP;
    struct layer_state *state = &painter->layers[layer];
    if (state->frame != painter->frame) {
        state->frame = painter->frame;
        state->stroke = painter->stroke_count++;
        int z = cel ? cel->z : 0;
        /* No z-index puts a cel behind the background. */
        int height = file->layers[layer].is_background ? INT_MIN : state->rank + z;
        painter->strokes[state->stroke] = (struct stroke){ group, layer, z, height, covered, cel };
    }
    struct stroke *stroke = &painter->strokes[state->stroke];
    stroke->covered = rect_around(stroke->covered, covered);
    if (group != ASE_NO_GROUP)
        add_stroke(painter, group, covered, NULL);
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

/* Lists what the frame draws: each group's strokes together, from the bottom up. */
static void plan_frame(struct painter *painter)
{
    painter->stroke_count = 0;
    for (size_t i = 0; i < painter->frame->cel_count; i++) {
        const struct ase_cel *cel = &painter->frame->cels[i];
        if (!rect_is_empty(cel->covered))
            add_stroke(painter, cel->layer, cel->covered, cel);
    }
    qsort(painter->strokes, painter->stroke_count, sizeof *painter->strokes, compare_strokes);
    for (size_t i = painter->stroke_count; i-- > 0 && painter->strokes[i].group != ASE_NO_GROUP;)
        painter->layers[painter->strokes[i].group].first_child = i;
}

void painter_free(struct painter *painter)
{
    if (!painter)
        return;
    for (size_t i = 0; i < painter->file->layer_count; i++)
        buffer_free(&painter->layers[i].last_cel.bytes);
    for (size_t i = 0; i < painter->file->tileset_count; i++)
        buffer_free(&painter->tilesets[i].bytes);
    free(painter->layers);
    free(painter->tilesets);
    free(painter->strokes);
    free(painter->row);
    libdeflate_free_decompressor(painter->inflater);
    image_free(&painter->canvas.image);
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

struct painter *painter_new(const struct aseprite *file, struct error *err)
{
    struct image canvas;
    if (!image_create_blank(&canvas, file->size, err))
        return NULL;
    struct painter *painter = xcalloc(1, sizeof *painter);
    *painter = (struct painter){
        .file = file,
        .inflater = libdeflate_alloc_decompressor(),
        .layers = xcalloc(file->layer_count, sizeof *painter->layers),
        .tilesets = xcalloc(file->tileset_count, sizeof *painter->tilesets),
        .strokes = xcalloc(file->layer_count, sizeof *painter->strokes),
        .canvas.image = canvas,
        .row = xcalloc(file->size.width, sizeof *painter->row),
        .pixels_drawn = file->pixels_drawn,
        .err = err,
    };
    if (!painter->inflater)
        out_of_memory();
    rank_layers(file, painter->layers);
    return painter;
}

const struct image *painter_paint(struct painter *painter, size_t index)
{
    struct rect dirty = painter->stroke_count ? painter->strokes[0].covered : (struct rect){ 0 };
    for (size_t i = 1; i < painter->stroke_count; i++)
        dirty = rect_around(dirty, painter->strokes[i].covered);
    clear(&painter->canvas, dirty);
    painter->frame = &painter->file->frames[index];
    plan_frame(painter);
    return paint_strokes(painter, ASE_NO_GROUP, &painter->canvas) ? &painter->canvas.image : NULL;
}
