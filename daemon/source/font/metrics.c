#include "source/font/metrics.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "protocol/metrics.h"
#include "source/font/file.h"

void font_remember(struct facts *facts, const struct font_outline *outline)
{
    if (!facts->details)
        facts->details = json_object();
    json_object_set_new(facts->details, "font",
                        json_pack("[OIbs]", outline->pages, (json_int_t)outline->metrics_size,
                                  outline->is_data, outline->numbers));
}

bool font_recall(const struct facts *facts, struct font_outline *outline)
{
    const json_t *list = json_object_get(facts->details, "font");
    *outline =
        (struct font_outline){ json_array_get(list, 0), json_integer_value(json_array_get(list, 1)),
                               json_is_true(json_array_get(list, 2)),
                               json_string_value(json_array_get(list, 3)) };
    return list;
}

/* A glyph or a kerning. */
struct metrics_row {
    uint32_t words[METRICS_GLYPH_WORDS];
    uint64_t key;
    size_t place; /* In the file. */
};

struct metrics_rows {
    struct metrics_row *items;
    size_t count;
};

struct metrics {
    const double *factor;
    struct font_record common;
    bool has_page[FONT_MAX_PAGES];
    struct metrics_rows glyphs, kernings;
    size_t placed; /* Of the glyphs. */
};

static uint32_t word_of(double length)
{
    float single = (float)length;
    uint32_t word;
    memcpy(&word, &single, sizeof word);
    return word;
}

static uint32_t halves_of(const double values[2])
{
    return (uint32_t)fmax(values[0], 0) | (uint32_t)fmax(values[1], 0) << 16;
}

static bool read_lengths(void *context, struct font_record *record, struct error *err)
{
    (void)err;
    struct metrics *metrics = context;
    const uint32_t *codes = record->codes;
    const double *values = record->values;
    if (record->tag == TAG_COMMON) {
        metrics->common = *record;
    } else if (record->tag == TAG_PAGE) {
        metrics->has_page[(unsigned)(int)values[FONT_PAGE] % FONT_MAX_PAGES] = true;
    } else if (record->tag == TAG_CHAR) {
        struct metrics_row glyph = { { codes[0], [METRICS_ADVANCE] =
                                                     word_of(values[FONT_ADVANCE]) },
                                     codes[0],
                                     metrics->glyphs.count };
        ARRAY_PUSH(metrics->glyphs.items, metrics->glyphs.count, glyph);
    } else if (record->tag == TAG_KERNING) {
        struct metrics_row kerning = { { codes[0], codes[1], word_of(values[FONT_KERNING]) },
                                       (uint64_t)codes[0] << 32 | codes[1],
                                       metrics->kernings.count };
        ARRAY_PUSH(metrics->kernings.items, metrics->kernings.count, kerning);
    }
    return true;
}

static bool read_places(void *context, struct font_record *record, struct error *err)
{
    struct metrics *metrics = context;
    if (record->tag != TAG_CHAR)
        return true;
    if (metrics->placed == metrics->glyphs.count)
        return error_set(err, 0, "the font has more chars than its source");
    const double *values = record->values, *factor = metrics->factor;
    uint32_t *words = metrics->glyphs.items[metrics->placed++].words;
    for (int page = 0; page < MIN((int)values[FONT_PAGE], FONT_MAX_PAGES); page++)
        words[METRICS_PAGE] += metrics->has_page[page];
    words[METRICS_CORNER] = halves_of(&values[FONT_X]);
    words[METRICS_SIZE] = halves_of(&values[FONT_WIDTH]);
    words[METRICS_LEFT] = word_of(values[FONT_X_OFFSET] / factor[0]);
    /* Glyphs were placed from the baseline, which was rounded. */
    double base = metrics->common.values[FONT_BASE];
    double rounded = factor[1] == 1 ? base : round(base * factor[1]);
    words[METRICS_TOP] = word_of(base + (values[FONT_Y_OFFSET] - rounded) / factor[1]);
    return true;
}

static bool walk_font(struct bytes file, const struct font_walk *walk, struct error *err)
{
    font_encoding *encoding = font_encoding_of(file);
    return encoding ? encoding(file, walk, err) : error_set(err, 0, "is not a BMFont file");
}

static bool append_words(struct buffer *out, const uint32_t *words, size_t count, struct error *err)
{
    for (size_t i = 0; i < count; i++) {
        const uint8_t bytes[] = { words[i], words[i] >> 8, words[i] >> 16, words[i] >> 24 };
        if (!buffer_append(out, bytes, sizeof bytes, err))
            return false;
    }
    return true;
}

static int compare_rows(const void *one, const void *other)
{
    const struct metrics_row *a = one, *b = other;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->place > b->place) - (a->place < b->place);
}

static bool append_sorted(struct buffer *out, struct metrics_rows rows, size_t words,
                          struct error *err)
{
    if (rows.count)
        qsort(rows.items, rows.count, sizeof *rows.items, compare_rows);
    for (size_t i = 0; i < rows.count; i++)
        if (!append_words(out, rows.items[i].words, words, err))
            return false;
    return true;
}

bool font_write_metrics(struct bytes source, struct bytes made, const double factor[2],
                        struct buffer *out, struct error *err)
{
    struct metrics metrics = { .factor = factor };
    bool ok = walk_font(source, &(struct font_walk){ read_lengths, &metrics, NULL }, err) &&
              walk_font(made, &(struct font_walk){ read_places, &metrics, NULL }, err);
    const double *common = metrics.common.values;
    const uint32_t header[METRICS_HEADER_WORDS] = {
        [METRICS_MAGIC] = METRICS_SIGNATURE,
        [METRICS_GLYPH_COUNT] = (uint32_t)metrics.glyphs.count,
        [METRICS_KERNING_COUNT] = (uint32_t)metrics.kernings.count,
        [METRICS_IS_PACKED] = common[FONT_PACKED] != 0,
        [METRICS_LINE_HEIGHT] = word_of(common[FONT_LINE_HEIGHT]),
        [METRICS_BASE] = word_of(common[FONT_BASE]),
        [METRICS_TEXEL_WIDTH] = word_of(1 / factor[0]),
        [METRICS_TEXEL_HEIGHT] = word_of(1 / factor[1]),
    };
    ok = ok && append_words(out, header, METRICS_HEADER_WORDS, err) &&
         append_sorted(out, metrics.glyphs, METRICS_GLYPH_WORDS, err) &&
         append_sorted(out, metrics.kernings, METRICS_KERNING_WORDS, err);
    free(metrics.glyphs.items);
    free(metrics.kernings.items);
    return ok;
}
