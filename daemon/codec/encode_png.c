/* How hard to try for a small PNG. A part of an atlas holds sprites of one kind, so each section of
 * the rows gets the filter that does best in a trial on a strip in its middle. */
#include <assert.h>
#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "codec/packer.h"
#include "codec/png_chunks.h"
#include "codec/png_samples.h"

/* The first two are the quickest to load, and leave the others little to gain. */
static const enum png_filter filters[] = { PNG_UP, PNG_NONE, PNG_SUB, PNG_PAETH };

struct effort {
    int level, trial_level;
    size_t filter_count;         /* From the start of `filters`. */
    int strip_rows, strip_bytes; /* The least that is tried. */
    int strips_per_section;
    size_t piece_bytes; /* So many of the rows exist at a time. */
    bool is_reviewed;   /* May give way to the firm effort. */
};

enum {
    CACHED_PIECE = 128 * 1024, /* Stays in the second-level cache, along with ISA-L's tables. */
    LARGE_PIECE = 4 * MEBIBYTE + 4096, /* Holds a usual page of indices. */
    TINY_PICTURE = 4096,               /* In bytes. */
    /* Where the firm effort saves less, a quick one is within a third of the utmost. */
    WORTHWHILE_PERCENT = 118,
};

static const struct effort fast = {
    PACKER_FASTEST, PACKER_FASTEST, 2, 6, 24 * 1024, 32, CACHED_PIECE, true
};
static const struct effort portable = { 1, 1, 2, 4, 4 * 1024, 32, LARGE_PIECE, true };
static const struct effort firm = { 5, 2, 2, 8, 16 * 1024, 16, LARGE_PIECE, false };
static const struct effort utmost = { 8, 4, 4, 16, 0, 8, SIZE_MAX, false };

struct plan {
    struct png_samples *samples;
    struct effort effort;
    int strip_rows, section_rows, section_count;
    struct section {
        enum png_filter filter;
        size_t strip_size; /* Packed, with that filter. */
    } * sections;
    uint8_t *strip;
    struct buffer packed;
};

static void plan_free(struct plan *plan)
{
    free(plan->sections);
    free(plan->strip);
    buffer_free(&plan->packed);
}

/* Into plan->packed. */
static bool try_strip(struct plan *plan, struct packer *packer, int section, enum png_filter filter,
                      struct error *err)
{
    int height = plan->samples->size.height, top = section * plan->section_rows;
    int middle = top + (MIN(plan->section_rows, height - top) - plan->strip_rows) / 2;
    png_samples_filter(plan->samples, MIN(middle, height - plan->strip_rows), plan->strip_rows,
                       filter, plan->strip);
    struct bytes strip = { plan->strip, plan->strip_rows * png_samples_pitch(plan->samples) };
    plan->packed.size = 0;
    return packer_add(packer, strip, true, &plan->packed, err);
}

static bool choose_filter(struct plan *plan, struct packer *packer, int section, struct error *err)
{
    size_t lowest = SIZE_MAX;
    size_t handicap_percent = plan->effort.level == PACKER_FASTEST ? 5 : 10;
    for (size_t i = 0; i < plan->effort.filter_count; i++) {
        if (!try_strip(plan, packer, section, filters[i], err))
            return false;
        /* Unfiltered rows gain the most from the longer history and search of the real run. */
        size_t size = plan->packed.size;
        size_t score = filters[i] == PNG_NONE ? size : size + size * handicap_percent / 100;
        if (score < lowest) {
            lowest = score;
            plan->sections[section] = (struct section){ filters[i], size };
        }
    }
    return true;
}

/* The caller frees the plan, even on failure. */
static bool plan_make(struct plan *plan, struct png_samples *samples, struct effort effort,
                      struct error *err)
{
    size_t pitch = png_samples_pitch(samples);
    int height = samples->size.height;
    *plan = (struct plan){ .samples = samples, .effort = effort };
    plan->strip_rows = MIN(MAX(effort.strip_rows, (int)(effort.strip_bytes / pitch)), height);
    plan->section_rows = plan->strip_rows * effort.strips_per_section;
    plan->section_count = howmany(height, plan->section_rows);
    plan->sections = xcalloc(plan->section_count, sizeof *plan->sections);
    plan->strip = xcalloc(plan->strip_rows, pitch);
    struct packer *packer = packer_new(effort.trial_level, err);
    bool ok = packer;
    for (int i = 0; ok && i < plan->section_count; i++)
        ok = choose_filter(plan, packer, i, err);
    packer_free(packer);
    return ok;
}

/* A quick search keeps up on noisy and shaded art, but not where long stretches repeat, as in pixel
 * art and flat or smooth backgrounds. There the plan is made again, with more effort. */
static bool plan_review(struct plan *plan, struct error *err)
{
    struct packer *packer = packer_new(firm.level, err);
    size_t quick_size = 0, firm_size = 0;
    bool ok = packer;
    for (int i = 0; ok && i < plan->section_count; i += 2) {
        /* One of each pair is enough: the one that has more of the bytes. */
        int tried = i + (i + 1 < plan->section_count &&
                         plan->sections[i + 1].strip_size > plan->sections[i].strip_size);
        ok = try_strip(plan, packer, tried, plan->sections[tried].filter, err);
        quick_size += plan->sections[tried].strip_size;
        firm_size += plan->packed.size;
    }
    packer_free(packer);
    if (!ok || 100 * quick_size < WORTHWHILE_PERCENT * firm_size)
        return ok;
    plan_free(plan);
    return plan_make(plan, plan->samples, firm, err);
}

static void filter_piece(const struct plan *plan, int top, int end, uint8_t *out)
{
    for (int y = top, count; y < end; y += count) {
        count = MIN(end - y, plan->section_rows - y % plan->section_rows);
        png_samples_filter(plan->samples, y, count, plan->sections[y / plan->section_rows].filter,
                           out + (y - top) * png_samples_pitch(plan->samples));
    }
}

static bool put_samples(const struct plan *plan, struct buffer *out, struct error *err)
{
    size_t pitch = png_samples_pitch(plan->samples), start = out->size;
    int height = plan->samples->size.height;
    int piece_rows = (int)MIN(MAX(plan->effort.piece_bytes / pitch, 1), (size_t)height);
    uint8_t *piece = malloc(piece_rows * pitch);
    if (!piece)
        return error_set(err, ENOMEM, "cannot compress");
    struct packer *packer = packer_new(plan->effort.level, err);
    bool ok = packer && png_begin_chunk(out, "IDAT", err);
    for (int top = 0, end; ok && top < height; top = end) {
        end = MIN(top + piece_rows, height);
        filter_piece(plan, top, end, piece);
        ok = packer_add(packer, (struct bytes){ piece, (end - top) * pitch }, end == height, out,
                        err);
    }
    packer_free(packer);
    free(piece);
    return ok && png_end_chunk(out, start, err);
}

static bool put_palette(struct buffer *out, const struct png_palette *palette, struct error *err)
{
    struct bytes colours = { (const uint8_t *)palette->colours, 3 * palette->count };
    struct bytes alphas = { palette->alphas, palette->count };
    while (alphas.size && alphas.data[alphas.size - 1] == 255)
        alphas.size--;
    return png_put_chunk(out, "PLTE", colours, err) &&
           (!alphas.size || png_put_chunk(out, "tRNS", alphas, err));
}

/* Closes the samples. */
static bool encode(struct png_samples *samples, struct effort effort, struct buffer *out,
                   struct error *err)
{
    struct plan plan;
    bool ok = plan_make(&plan, samples, effort, err);
    if (ok && effort.is_reviewed)
        ok = plan_review(&plan, err);
    ok = ok && png_put_header(out, samples->size, samples->colour, err) &&
         (samples->colour != PNG_INDEXED || put_palette(out, &samples->palette, err)) &&
         put_samples(&plan, out, err) && png_put_chunk(out, "IEND", (struct bytes){ 0 }, err);
    plan_free(&plan);
    png_samples_close(samples);
    return ok;
}

static bool open_narrowed(struct png_samples *samples, struct rows rows, struct error *err)
{
    if (!png_samples_open(samples, rows, err))
        return false;
    png_samples_narrow(samples);
    return true;
}

/* The firm effort costs little here, and gains the most. */
static bool is_small(const struct png_samples *samples)
{
    return samples->colour == PNG_INDEXED ||
           png_samples_pitch(samples) * samples->size.height < TINY_PICTURE;
}

bool encode_png(struct rows rows, struct buffer *out, struct error *err)
{
    struct png_samples samples;
    return open_narrowed(&samples, rows, err) &&
           encode(&samples, is_small(&samples) ? firm : fast, out, err);
}

bool encode_png_portably(struct rows rows, struct buffer *out, struct error *err)
{
    struct png_samples samples;
    return open_narrowed(&samples, rows, err) &&
           encode(&samples, is_small(&samples) ? firm : portable, out, err);
}

bool encode_png_smallest(struct rows rows, struct buffer *out, struct error *err)
{
    struct png_samples samples;
    return open_narrowed(&samples, rows, err) && encode(&samples, utmost, out, err);
}

bool encode_png_indexed(const struct indexed_image *image, int level, struct buffer *out,
                        struct error *err)
{
    assert(level != PACKER_FASTEST);
    struct png_samples samples;
    struct effort effort = level < firm.level ? portable : level < utmost.level ? firm : utmost;
    effort.level = level;
    effort.is_reviewed = false;
    png_samples_of_indexed(&samples, image);
    return encode(&samples, effort, out, err);
}
