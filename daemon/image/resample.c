/* Source rows are turned into linear light once, into a ring that all sizes share. An output row is
 * blended down from the ring first, where vectors work best, and then across.
 *
 * Blank pixels add exactly nothing to a sum, so skipping them changes no result. */
#include "image/resample.h"

#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "image/axis.h"
#include "os/heap.h"

enum {
    RING_ROWS = 20,
    CACHE_LINE = 64,
    LINE_PIXELS = CACHE_LINE / sizeof(float4),
};

/* The making of one size. */
struct job {
    struct scaled *result;
    struct axis across, down;
    struct span rows;    /* Output rows still to make. */
    struct span columns; /* Source columns in `blended`, counted as in the image. */
    float4 *memory;
    float4 *blended; /* One output row, at the source's width. */
    float4 *line;    /* The same at its own width. */
    /* Where a window is taller than the ring: the sums so far of the rows in the making. */
    float4 *sums;
};

struct pass {
    const struct kernels *kernels;
    const struct visible *source;
    bool wrap, data;
    int pitch; /* Of the ring and the sums, whose rows hold the columns of the source's box. */
    float4 *ring;
    struct span visible[RING_ROWS]; /* Each ring row is zero outside this. */
    int first_row;                  /* Of the source, in ring row 0. May lie above the image. */
};

void visible_find(const struct kernels *kernels, const struct image *image, bool data,
                  struct visible *visible)
{
    visible_find_in(kernels, image, (struct rect){ 0, 0, image->width, image->height }, data,
                    visible);
}

void visible_find_in(const struct kernels *kernels, const struct image *image, struct rect part,
                     bool data, struct visible *visible)
{
    struct span *rows = xcalloc(image->height + 1, sizeof *rows);
    struct span across = { 0 };
    struct span down = { 0 };
    for (int y = part.y; y < part.y + part.height; y++) {
        rows[y] = kernels->find_visible(image_at(image, part.x, y), part.width,
                                        data ? UINT32_MAX : ALPHA_BITS);
        if (!span_is_empty(rows[y])) {
            rows[y] = (struct span){ part.x + rows[y].start, part.x + rows[y].end };
            across = span_union(across, rows[y]);
            down = span_union(down, (struct span){ y, y + 1 });
        }
    }
    struct rect box = { across.start, down.start, across.end - across.start,
                        down.end - down.start };
    *visible = (struct visible){ image, box, rows };
}

void visible_free(struct visible *visible)
{
    free(visible->rows);
    visible->rows = NULL;
}

static float4 *allocate_pixels(size_t count, struct error *err)
{
    float4 *pixels =
        heap_allocate_aligned(CACHE_LINE, roundup(count, LINE_PIXELS) * sizeof *pixels);
    if (!pixels)
        error_fill(err, ENOMEM, 0, "cannot hold the rows to scale the image");
    return pixels;
}

static void clear_pixels(float4 *row, int start, int end)
{
    if (start < end)
        memset(row + start, 0, (size_t)(end - start) * sizeof *row);
}

/* The pixel that stands in for one past the edge. */
static int inside(const struct pass *pass, int at, int side)
{
    if (at >= 0 && at < side)
        return at;
    return pass->wrap ? (at % side + side) % side : at < 0 ? 0 : side - 1;
}

/* The output pixels that a visible span of the source can reach. */
static struct span reached(const struct pass *pass, const struct axis *axis, struct span visible)
{
    return pass->wrap ? (struct span){ 0, axis->size } : axis_outputs(axis, visible);
}

static bool job_start(const struct pass *pass, struct job *job, struct error *err)
{
    const struct sprite_spec *spec = job->result->spec;
    const struct image *source = pass->source->image;
    struct rect box = pass->source->box;
    axis_create(&job->across, spec->filter, source->width, spec->size.width);
    axis_create(&job->down, spec->filter, source->height, spec->size.height);

    struct span columns = reached(pass, &job->across, (struct span){ box.x, box.x + box.width });
    struct span rows = reached(pass, &job->down, (struct span){ box.y, box.y + box.height });
    if (span_is_empty(columns) || span_is_empty(rows))
        return true;
    struct size size = { columns.end - columns.start, rows.end - rows.start };
    job->rows = rows;
    job->result->x = columns.start;
    job->result->y = rows.start;

    struct span read = axis_inputs(&job->across, columns);
    job->columns = span_union(read, (struct span){ box.x, box.x + pass->pitch });
    job->columns.start = box.x - roundup(box.x - job->columns.start, LINE_PIXELS);
    size_t blended = roundup(job->columns.end - job->columns.start, LINE_PIXELS);
    size_t sums = job->down.taps > RING_ROWS ? (size_t)AXIS_MAX_OVERLAP * pass->pitch : 0;
    job->memory = allocate_pixels(sums + blended + size.width, err);
    if (!job->memory)
        return false;
    job->sums = sums ? job->memory : NULL;
    job->blended = job->memory + sums;
    job->line = job->blended + blended;
    return image_create(&job->result->image, size, err);
}

static void job_free(struct job *job)
{
    axis_free(&job->across);
    axis_free(&job->down);
    heap_free_aligned(job->memory);
}

static int ring_slot(const struct pass *pass, int y)
{
    return (y - pass->first_row) % RING_ROWS;
}

static void load_row(struct pass *pass, int y)
{
    int slot = ring_slot(pass, y);
    float4 *row = pass->ring + (size_t)slot * pass->pitch;
    struct span stale = pass->visible[slot];
    y = inside(pass, y, pass->source->image->height);
    struct span span = pass->source->rows[y];
    if (span_is_empty(span)) {
        clear_pixels(row, stale.start, stale.end);
        pass->visible[slot] = span;
        return;
    }

    const uint8_t *in = image_at(pass->source->image, span.start, y);
    span = (struct span){ span.start - pass->source->box.x, span.end - pass->source->box.x };
    clear_pixels(row, stale.start, MIN(stale.end, span.start));
    clear_pixels(row, MAX(stale.start, span.end), stale.end);
    pass->visible[slot] = span;
    if (!pass->data) {
        pass->kernels->to_linear(row + span.start, in, span.end - span.start);
        return;
    }
    for (int x = span.start; x < span.end; x++, in += 4)
        row[x] = (float4){ in[0], in[1], in[2], in[3] };
}

/* Blends the given source rows of a window into `out`, on top of `sum` if that is not NULL.
 * Returns the columns written, outside which the result is zero. */
static struct span blend_down(const struct pass *pass, float4 *out, const float4 *sum,
                              const struct window *window, struct span source_rows)
{
    const float4 *rows[RING_ROWS + 1];
    float4 weights[RING_ROWS + 1];
    struct span columns = { 0 };
    int taps = 0;
    if (sum) {
        rows[taps] = sum;
        weights[taps++] = (float4){ 1, 1, 1, 1 };
        columns.end = pass->pitch;
    }
    int slot = ring_slot(pass, source_rows.start);
    for (int y = source_rows.start; y < source_rows.end; y++) {
        if (!span_is_empty(pass->visible[slot])) {
            rows[taps] = pass->ring + (size_t)slot * pass->pitch;
            weights[taps++] = window->weights[y - window->first];
            columns = span_union(columns, pass->visible[slot]);
        }
        slot = slot + 1 < RING_ROWS ? slot + 1 : 0;
    }
    if (taps) {
        columns.start -= columns.start % LINE_PIXELS;
        columns.end = roundup(columns.end, LINE_PIXELS);
        pass->kernels->blend_rows(out, rows, weights, taps, columns);
    }
    return columns;
}

/* Makes `blended` right for the columns `read`, where only `written` has been filled. */
static void complete_row(const struct pass *pass, const struct job *job, struct span written,
                         struct span read)
{
    int origin = job->columns.start;
    int width = pass->source->image->width;
    clear_pixels(job->blended, read.start - origin, written.start - origin);
    clear_pixels(job->blended, written.end - origin, read.end - origin);
    struct span beyond[] = { { read.start, 0 }, { width, read.end } };
    for (size_t side = 0; side < ARRAY_LEN(beyond); side++) {
        for (int x = beyond[side].start; x < beyond[side].end; x++) {
            int from = inside(pass, x, width);
            bool shows = from >= written.start && from < written.end;
            job->blended[x - origin] = shows ? job->blended[from - origin] : (float4){ 0 };
        }
    }
}

/* Makes output row y from `blended`, in which the given columns of the box are filled. */
static void blend_across(const struct pass *pass, const struct job *job, int y, struct span written)
{
    const struct scaled *result = job->result;
    struct rect box = pass->source->box;
    uint8_t *out = image_at(&result->image, 0, y - result->y);
    memset(out, 0, result->image.stride);
    if (span_is_empty(written))
        return;
    written = (struct span){ box.x + written.start, box.x + MIN(written.end, box.width) };
    struct span columns = reached(pass, &job->across, written);
    if (span_is_empty(columns))
        return;

    int count = columns.end - columns.start;
    complete_row(pass, job, written, axis_inputs(&job->across, columns));
    pass->kernels->blend_columns(job->line, job->blended, job->columns.start,
                                 job->across.windows + columns.start, job->across.taps, count);
    out += (size_t)(columns.start - result->x) * 4;
    if (!pass->data) {
        pass->kernels->from_linear(out, job->line, count);
        return;
    }
    for (int i = 0; i < 4 * count; i++)
        out[i] = byte_of(job->line[i / 4][i % 4]);
}

static float4 *sum_of_row(const struct pass *pass, const struct job *job, int y)
{
    return job->sums + (size_t)(y % AXIS_MAX_OVERLAP) * pass->pitch;
}

/* Does all that a job can with the source rows before `loaded`. */
static void job_advance(const struct pass *pass, struct job *job, int loaded)
{
    int lap = loaded - 1 - ring_slot(pass, loaded - 1); /* The source row now in ring row 0. */
    for (; !span_is_empty(job->rows); job->rows.start++) {
        int y = job->rows.start;
        const struct window *window = &job->down.windows[y];
        if (window->first + job->down.taps > loaded)
            break;
        float4 *out = job->blended + (pass->source->box.x - job->columns.start);
        const float4 *sum = job->sums ? sum_of_row(pass, job, y) : NULL;
        struct span rows = { sum ? lap : window->first, loaded };
        blend_across(pass, job, y, blend_down(pass, out, sum, window, rows));
    }
    if (!job->sums || loaded - lap < RING_ROWS)
        return;

    /* The ring is about to be overwritten, so add it to every row in the making. */
    for (int y = job->rows.start; y < job->rows.end && job->down.windows[y].first < loaded; y++) {
        const struct window *window = &job->down.windows[y];
        float4 *sum = sum_of_row(pass, job, y);
        if (window->first >= lap)
            clear_pixels(sum, 0, pass->pitch);
        blend_down(pass, sum, sum, window, (struct span){ MAX(lap, window->first), loaded });
    }
}

static bool run_jobs(struct pass *pass, struct job *jobs, size_t count, struct error *err)
{
    struct span rows = { 0 };
    for (size_t i = 0; i < count; i++) {
        if (!job_start(pass, &jobs[i], err))
            return false;
        if (!span_is_empty(jobs[i].rows))
            rows = span_union(rows, axis_inputs(&jobs[i].down, jobs[i].rows));
    }
    pass->ring = allocate_pixels((size_t)RING_ROWS * pass->pitch, err);
    if (!pass->ring)
        return false;
    for (int slot = 0; slot < RING_ROWS; slot++)
        pass->visible[slot] = (struct span){ 0, pass->pitch };

    pass->first_row = rows.start;
    for (int y = rows.start; y < rows.end; y++) {
        load_row(pass, y);
        for (size_t i = 0; i < count; i++)
            job_advance(pass, &jobs[i], y + 1);
    }
    heap_free_aligned(pass->ring);
    return true;
}

bool resample(const struct kernels *kernels, const struct visible *source, struct scaled *results,
              size_t count, struct error *err)
{
    if (count == 0 || rect_is_empty(source->box))
        return true;
    struct pass pass = {
        .kernels = kernels,
        .source = source,
        .wrap = results->spec->wrap,
        .data = results->spec->data,
        /* An odd number of cache lines, or a column's pixels would compete for one cache set. */
        .pitch = (howmany(source->box.width, LINE_PIXELS) | 1) * LINE_PIXELS,
    };
    struct job *jobs = xcalloc(count, sizeof *jobs);
    for (size_t i = 0; i < count; i++)
        jobs[i].result = &results[i];
    bool ok = run_jobs(&pass, jobs, count, err);
    for (size_t i = 0; i < count; i++)
        job_free(&jobs[i]);
    free(jobs);
    return ok;
}
