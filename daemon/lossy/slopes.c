/* A gradient is a staircase: stretches of one colour, each with a small step before it and another
 * the same way after it. A flat fill has no such steps, and texture hides bands by itself. */
#include "lossy/slopes.h"

#include <errno.h>
#include <stdlib.h>

#include "lossy/palette.h"

/* In levels: the most that a channel varies in a calm block, and between two flat ones on a slope.
 */
enum { CALM_RANGE = 8, GENTLE_STEP = 3 };

struct block {
    uint8_t mean[4]; /* Premultiplied. */
    uint8_t range;   /* Past CALM_RANGE, the mean is not worked out. */
    bool is_tread;
};

static struct block measure_block(const struct original *original, int left, int top)
{
    const struct image *image = original->image;
    int right = MIN(left + SLOPE_BLOCK, image->width);
    int bottom = MIN(top + SLOPE_BLOCK, image->height);
    const uint8_t *corner = image_at(image, left, top);
    float4 first = point_of(corner, original->is_premultiplied);
    float4 sum = { 0 };
    float farthest = 0;
    for (int y = top; y < bottom; y++) {
        for (int x = left; x < right; x++) {
            const uint8_t *pixel = image_at(image, x, y);
            if (pixel_load(pixel) == pixel_load(corner))
                continue;
            float4 offset = point_of(pixel, original->is_premultiplied) - first;
            farthest = MAX(farthest, point_dot(offset, offset));
            if (farthest > 3 * CALM_RANGE * CALM_RANGE)
                return (struct block){ .range = UINT8_MAX };
            sum += offset;
        }
    }
    float4 mean = first + sum / (float)((right - left) * (bottom - top));
    return (struct block){
        .mean = { byte_of(mean[0]), byte_of(mean[1]), byte_of(mean[2]), byte_of(mean[3]) },
        .range = (uint8_t)sqrtf(farthest / 3),
    };
}

static bool is_calm(const struct block *block)
{
    return block->range <= CALM_RANGE;
}

static bool is_level(const struct block *a, const struct block *b)
{
    return is_calm(a) && is_calm(b) && pixel_load(a->mean) == pixel_load(b->mean);
}

static bool steps_on(const struct block *before, const struct block *tread,
                     const struct block *after)
{
    if (!is_calm(before) || !is_calm(after))
        return false;
    /* A larger step that the blocks' own slope does not explain is an edge that the artist drew. */
    int most = GENTLE_STEP + 3 * MIN(tread->range, MIN(before->range, after->range));
    int agreement = 0;
    for (int channel = 0; channel < 4; channel++) {
        int up = tread->mean[channel] - before->mean[channel];
        int on = after->mean[channel] - tread->mean[channel];
        if (abs(up) > most || abs(on) > most)
            return false;
        agreement += up * on;
    }
    return agreement > 0;
}

/* Along a row or a column of blocks. */
static void mark_treads(struct block *line, ptrdiff_t pitch, int count)
{
    for (int start = 0, end = 1; start < count; start = end++) {
        const struct block *first = &line[start * pitch];
        while (end < count && is_level(first, &line[end * pitch]))
            end++;
        if (start > 0 && end < count && is_calm(first) &&
            steps_on(first - pitch, first, &line[end * pitch]))
            for (int i = start; i < end; i++)
                line[i * pitch].is_tread = true;
    }
}

/* Neighbours vote, which drops strays and fills the holes that noise leaves. */
static bool is_among_treads(const struct slopes *slopes, const struct block *blocks, int column,
                            int row)
{
    int treads = 0;
    for (int y = MAX(row - 1, 0); y < MIN(row + 2, slopes->rows); y++)
        for (int x = MAX(column - 1, 0); x < MIN(column + 2, slopes->columns); x++)
            treads += blocks[(size_t)y * slopes->columns + x].is_tread;
    return treads >= (blocks[(size_t)row * slopes->columns + column].is_tread ? 3 : 4);
}

bool slopes_find(const struct original *original, struct slopes *slopes, struct error *err)
{
    int columns = howmany(original->image->width, SLOPE_BLOCK);
    int rows = howmany(original->image->height, SLOPE_BLOCK);
    *slopes = (struct slopes){ columns, rows, calloc(rows, columns) };
    struct block *blocks = calloc((size_t)rows * columns, sizeof *blocks);
    if (!blocks || !slopes->steps) {
        free(blocks);
        slopes_free(slopes);
        return error_set(err, ENOMEM, "cannot look for gradients in a page");
    }
    for (int y = 0; y < rows; y++) {
        struct block *line = blocks + (size_t)y * columns;
        for (int x = 0; x < columns; x++)
            line[x] = measure_block(original, x * SLOPE_BLOCK, y * SLOPE_BLOCK);
        mark_treads(line, 1, columns);
    }
    for (int x = 0; x < columns; x++)
        mark_treads(blocks + x, columns, rows);
    size_t i = 0;
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++, i++)
            if (is_calm(&blocks[i]) && blocks[i].mean[3] && is_among_treads(slopes, blocks, x, y))
                slopes->steps[i] = blocks[i].range + 1;
    free(blocks);
    return true;
}

void slopes_free(struct slopes *slopes)
{
    free(slopes->steps);
    *slopes = (struct slopes){ 0 };
}
