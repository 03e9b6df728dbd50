/* BMFont: a .fnt file and its pages. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/path.h"
#include "codec/decode.h"
#include "project/fields.h"
#include "project/lines.h"
#include "project/names.h"
#include "protocol/metrics.h"
#include "source/bitmap.h"
#include "source/font/file.h"
#include "source/font/metrics.h"
#include "source/font/page.h"
#include "source/utf16.h"
#include "source/xml.h"

struct font_page {
    char *written; /* NULL if no page has this number. */
    int line;
    const struct source_input *input;
    const char *reference;
};

struct font {
    font_encoding *encoding;
    bool has_common, is_packed, is_distance_field;
    double base;
    struct font_page pages[FONT_MAX_PAGES];
    struct glyph *glyphs;
    double (*offsets)[2]; /* Of each glyph's corner from the pen and the top of the line. */
    size_t count, kerning_count;
    struct digest numbers; /* Of all its records. */
};

/* The first few thousand characters, for the caller to free. */
static char *opening_of(struct bytes file)
{
    file = without_bom((struct bytes){ file.data, MIN(file.size, SOURCE_START_SIZE) });
    char *decoded = utf16_decode(file);
    return decoded ? decoded : xformat("%.*s", (int)file.size, file.size ? (char *)file.data : "");
}

static bool opens_with_tag(const char *text, const char *tag)
{
    text += strspn(text, " \t\r\n");
    return strncmp(text, tag, strlen(tag)) == 0 && strspn(text + strlen(tag), " \t") > 0;
}

font_encoding *font_encoding_of(struct bytes file)
{
    char *opening = opening_of(file);
    const char *text = opening + strspn(opening, " \t\r\n");
    bool is_utf16 = file.size && memmem(file.data, MIN(file.size, 12), "i\0n\0f\0o", 7);
    font_encoding *encoding = NULL;
    if (strncmp(opening, "BMF", 3) == 0)
        encoding = font_walk_binary;
    else if (*text == '<')
        encoding = strstr(text, "<font") ? font_walk_xml : NULL;
    else if (!file.size || is_utf16 || strncmp(text, "info", 4) == 0 || strstr(text, "lineHeight="))
        encoding = font_walk_text;
    free(opening);
    return encoding;
}

/* Stricter than font_encoding_of, for without the extension a text may only be about fonts. */
static bool recognises(struct bytes start)
{
    char *text = opening_of(start);
    bool opens_as_font = opens_with_tag(text, "info") || opens_with_tag(text, "common") ||
                         xml_may_open_with(text, "font");
    bool is_font =
        strncmp(text, "BMF\3\1", 5) == 0 || (opens_as_font && strstr(text, "lineHeight") &&
                                             strstr(text, "page ") && strstr(text, "file="));
    free(text);
    return is_font;
}

static bool has_picture(const struct font_page *page)
{
    return codec_that_writes(page->written) || source_kind_for(page->written)->is_taken_on_request;
}

static bool read_page(struct font *font, const struct font_record *record, struct error *err)
{
    int number = (int)record->values[FONT_PAGE];
    if (number < 0 || number >= FONT_MAX_PAGES)
        return error_at(err, record->line, "a page's id is from 0 to %d", FONT_MAX_PAGES - 1);
    if (!record->file || !*record->file)
        return error_at(err, record->line, "page %d has no file", number);
    if (!name_is_utf8(record->file))
        return error_at(err, record->line, "the file name of page %d is not UTF-8", number);
    for (int i = 0; i < FONT_MAX_PAGES; i++) {
        const char *other = font->pages[i].written;
        if (other && (i == number || strcmp(other, record->file) == 0))
            return error_at(err, record->line, "this page has the id or file of an earlier one");
    }
    font->pages[number] =
        (struct font_page){ .written = xstrdup(record->file), .line = record->line };
    return true;
}

static bool read_glyph(struct font *font, const struct font_record *record, struct error *err)
{
    static const int layer_of_channels[16] = { [4] = 1, [2] = 2, [1] = 3, [8] = 4 };
    const double *values = record->values;
    struct glyph glyph = {
        .line = record->line,
        .page = (int)values[FONT_PAGE],
        .layer = font->is_packed ? layer_of_channels[(int)values[FONT_CHANNELS] & 15] : 0,
        .from = { (int)values[FONT_X], (int)values[FONT_Y], (int)values[FONT_WIDTH],
                  (int)values[FONT_HEIGHT] },
    };
    if (glyph.from.width < 0 || glyph.from.height < 0)
        return error_at(err, record->line, "this char has a negative size");
    font->offsets = array_grow(font->offsets, font->count, sizeof *font->offsets);
    memcpy(font->offsets[font->count], &values[FONT_X_OFFSET], sizeof *font->offsets);
    ARRAY_PUSH(font->glyphs, font->count, glyph);
    return true;
}

static bool read_record(void *context, struct font_record *record, struct error *err)
{
    struct font *font = context;
    digest_mix(&font->numbers, digest_of(record->values, sizeof record->values));
    digest_mix(&font->numbers,
               (struct digest){ record->tag, (uint64_t)record->codes[0] << 32 | record->codes[1] });
    if (record->tag == TAG_PAGE)
        return read_page(font, record, err);
    if (record->tag == TAG_CHAR)
        return read_glyph(font, record, err);
    if (record->tag == TAG_COMMON) {
        font->has_common = true;
        font->is_packed = record->values[FONT_PACKED] != 0;
        font->base = record->values[FONT_BASE];
    }
    font->kerning_count += record->tag == TAG_KERNING;
    font->is_distance_field |= record->tag == TAG_DISTANCE;
    return true;
}

static void font_free(struct font *font)
{
    for (int i = 0; i < FONT_MAX_PAGES; i++)
        free(font->pages[i].written);
    free(font->glyphs);
    free(font->offsets);
}

/* The caller frees the font, even on failure. */
static bool font_read(struct font *font, struct bytes file, struct error *err)
{
    *font = (struct font){ .encoding = font_encoding_of(file) };
    if (!file.size)
        return error_set(err, 0, "the file is empty");
    if (!font->encoding)
        return error_set(err, 0, "is not a BMFont file");
    if (!font->encoding(file, &(struct font_walk){ read_record, font, NULL }, err))
        return false;
    if (!font->has_common || !font->count)
        return error_set(err, 0, "the font has no \"%s\"", font->has_common ? "char" : "common");
    for (size_t i = 0; i < font->count; i++) {
        const struct glyph *glyph = &font->glyphs[i];
        bool has_page =
            glyph->page >= 0 && glyph->page < FONT_MAX_PAGES && font->pages[glyph->page].written;
        if (!has_page && !rect_is_empty(glyph->from))
            return error_at(err, glyph->line, "a char is on page %d, which the font does not list",
                            glyph->page);
    }
    return true;
}

static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    (void)path;
    if (!font_encoding_of(bytes)) {
        facts->kind = &source_plain;
        return true;
    }
    struct font font;
    bool ok = font_read(&font, bytes, err);
    json_t *pages = json_array();
    for (const struct font_page *page = font.pages; ok && page < font.pages + FONT_MAX_PAGES;
         page++) {
        if (!page->written)
            continue;
        facts_add_link(facts, page->written, has_picture(page) ? LINK_OWNS_OR_REGION : LINK_AS_IS);
        json_array_append_new(pages, json_string(page->written));
    }
    if (ok)
        font_remember(facts, &(struct font_outline){
                                 pages, (int64_t)metrics_size(font.count, font.kerning_count),
                                 font.is_packed || font.is_distance_field,
                                 digest_hex(font.numbers).text });
    json_decref(pages);
    font_free(&font);
    return ok;
}

static bool find_pages(struct font *font, const struct source_input *input, struct error *err)
{
    for (struct font_page *page = font->pages; page < font->pages + FONT_MAX_PAGES; page++) {
        if (page->written &&
            !(page->input = source_follow(input, page->written, &page->reference, err))) {
            err->line = page->line;
            return false;
        }
    }
    for (size_t i = 0; i < font->count; i++) {
        const struct glyph *glyph = &font->glyphs[i];
        if (!rect_is_empty(glyph->from) && has_picture(&font->pages[glyph->page]) &&
            !glyph_check(glyph, font->pages[glyph->page].input, err))
            return false;
    }
    return true;
}

struct scaling {
    const struct font *font;
    const struct order *order; /* NULL where only the pages' names change. */
    double factor[2];
    struct size page_size;
    size_t next_glyph;
};

/* Never -0, which would be written with its sign. */
static double whole(double value)
{
    return (double)llround(value);
}

/* For what must not vanish. Halves go to the even side: at half size every odd advance is one, and
 * rounding them all up would make each line of text wider. */
static double at_least_one(double value, double factor)
{
    double scaled = whole(rint(value * factor));
    return scaled == 0 && value != 0 ? copysign(1, value) : scaled;
}

/* Where a glyph's corner falls among the new pixels. The pen and the baseline stay on pixel edges,
 * and the fraction goes into the glyph's picture, so no letter is moved by rounding. */
static double corner_of(const struct font *font, size_t glyph, int axis, double factor)
{
    double anchor = axis ? font->base : 0;
    return whole(anchor * factor) + (font->offsets[glyph][axis] - anchor) * factor;
}

static const double slack = 1e-6; /* For an edge that is whole but for its binary form. */

static void measure_glyphs(void *context, double shrink)
{
    struct scaling *scaling = context;
    const struct font *font = scaling->font;
    double *factor = scaling->factor;
    for (int axis = 0; axis < 2; axis++)
        factor[axis] = scaling->order->factor[axis] * shrink;
    for (size_t i = 0; i < font->count; i++) {
        struct glyph *glyph = &font->glyphs[i];
        const int source[] = { glyph->from.width, glyph->from.height };
        int sides[2];
        for (int axis = 0; axis < 2; axis++) {
            double corner = corner_of(font, i, axis, factor[axis]);
            glyph->scale[axis] = factor[axis];
            glyph->shift[axis] = corner - floor(corner + slack);
            sides[axis] = (int)ceil(glyph->shift[axis] + source[axis] * factor[axis] - slack);
        }
        glyph->to = rect_is_empty(glyph->from) ? (struct rect){ 0 }
                                               : (struct rect){ 0, 0, sides[0], sides[1] };
    }
}

static void scale_glyph(struct scaling *scaling, double *values)
{
    size_t index = scaling->next_glyph++;
    struct rect to = scaling->font->glyphs[index].to;
    values[FONT_X] = to.x;
    values[FONT_Y] = to.y;
    values[FONT_WIDTH] = to.width;
    values[FONT_HEIGHT] = to.height;
    for (int axis = 0; axis < 2; axis++)
        values[FONT_X_OFFSET + axis] =
            floor(corner_of(scaling->font, index, axis, scaling->factor[axis]) + slack);
    values[FONT_ADVANCE] = at_least_one(values[FONT_ADVANCE], scaling->factor[0]);
}

static bool rewrite_record(void *context, struct font_record *record, struct error *err)
{
    (void)err;
    struct scaling *scaling = context;
    double *values = record->values;
    if (record->tag == TAG_PAGE)
        record->file = scaling->font->pages[(int)values[FONT_PAGE]].reference;
    if (!scaling->order)
        return true;
    if (record->tag == TAG_CHAR)
        scale_glyph(scaling, values);

    /* A record keeps only the values that it has. */
    double across = scaling->factor[0];
    double down = scaling->factor[1];
    for (int i = 0; i < 4; i++)
        values[FONT_PADDING + i] = whole(values[FONT_PADDING + i] * (i % 2 ? across : down));
    for (int i = 0; i < 2; i++)
        values[FONT_SPACING + i] = whole(values[FONT_SPACING + i] * scaling->factor[i]);
    values[FONT_SIZE] = at_least_one(values[FONT_SIZE], down);
    values[FONT_OUTLINE] = at_least_one(values[FONT_OUTLINE], down);
    values[FONT_LINE_HEIGHT] = MAX(whole(values[FONT_LINE_HEIGHT] * down), 1);
    values[FONT_BASE] = whole(values[FONT_BASE] * down);
    values[FONT_PAGE_WIDTH] = scaling->page_size.width;
    values[FONT_PAGE_HEIGHT] = scaling->page_size.height;
    values[FONT_KERNING] = whole(values[FONT_KERNING] * across);
    values[FONT_DISTANCE_RANGE] *= down;
    return true;
}

static bool add_rewritten(struct product *product, struct bytes file, struct scaling *scaling,
                          struct error *err)
{
    struct buffer out = { 0 };
    bool ok =
        scaling->font->encoding(file, &(struct font_walk){ rewrite_record, scaling, &out }, err);
    if (ok)
        product_add_file(product, NULL, &out);
    buffer_free(&out);
    return ok;
}

/* Distances and packed glyphs are not colours. */
static struct source_input picture_of(const struct font *font, const struct font_page *page)
{
    struct source_input picture = *page->input;
    picture.keeps_colours |= font->is_packed || font->is_distance_field;
    return picture;
}

static bool add_unscaled(struct product *product, const struct font *font, struct bytes file,
                         struct error *err)
{
    bool is_renamed = false;
    for (const struct font_page *page = font->pages; page < font->pages + FONT_MAX_PAGES; page++) {
        if (!page->written)
            continue;
        is_renamed |= strcmp(page->written, page->reference) != 0;
        if (!has_picture(page))
            continue;
        struct source_input picture = picture_of(font, page);
        if (!bitmap_pass_on(product, picture.name, &picture, err))
            return false;
    }
    return is_renamed ? add_rewritten(product, file, &(struct scaling){ .font = font }, err)
                      : product_add_copy(product, NULL, file, err);
}

/* Decodes a page for each order, so that a font of many pages never has two in memory. */
static bool add_scaled(struct product *product, struct font *font, struct bytes file,
                       const struct order *order, struct error *err)
{
    struct scaling scaling = { .font = font, .order = order };
    struct glyph_layout layout = { .limit = order->limit };
    int page_count = 0;
    for (int i = 0; i < FONT_MAX_PAGES; i++)
        page_count += font->pages[i].written != NULL;
    bool ok = glyphs_arrange(font->glyphs, font->count, measure_glyphs, &scaling, &layout, err) &&
              glyphs_charge(product, font->glyphs, font->count, page_count, layout.size, err);
    scaling.page_size = layout.size;
    for (int i = 0; ok && i < FONT_MAX_PAGES; i++) {
        const struct font_page *page = &font->pages[i];
        if (!page->written)
            continue;
        if (!has_picture(page))
            return error_at(err, page->line, "cannot scale \"%s\"; export the font with PNG pages",
                            page->written);
        struct glyph_page made = { page->input->name, i, scaling.page_size,
                                   order->data || font->is_packed || font->is_distance_field };
        struct image source = { 0 };
        struct source_input picture = picture_of(font, page);
        ok = source_decode(&picture, &source, err) &&
             glyphs_add_page(product, &made, &source, font->glyphs, font->count, err);
        image_free(&source);
    }
    ok = ok && add_rewritten(product, file, &scaling, err);
    for (size_t i = 0; ok && layout.shrink < 1 && i < product->count; i++)
        product->parts[i].notes = json_pack("{sf}", "shrunk", layout.shrink);
    return ok;
}

static bool suits_as_it_is(const struct font *font, const struct order *order)
{
    for (const struct font_page *page = font->pages; page < font->pages + FONT_MAX_PAGES; page++) {
        struct size size = page->written ? page->input->facts->size : (struct size){ 0, 0 };
        if (order->limit && MAX(size.width, size.height) > order->limit)
            return false;
    }
    return order->factor[0] == 1 && order->factor[1] == 1;
}

static bool render(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    struct font font;
    bool ok = font_read(&font, input->bytes, err) && find_pages(&font, input, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = suits_as_it_is(&font, &orders[i])
                 ? add_unscaled(&products[i], &font, input->bytes, err)
                 : add_scaled(&products[i], &font, input->bytes, &orders[i], err);
    font_free(&font);
    return ok;
}

const struct source_kind source_font = { .name = "bmfont",
                                         .extensions = ".fnt",
                                         .yield = YIELDS_FILES,
                                         .needs_limit = true,
                                         .max_mebibytes = 64,
                                         .recognises = recognises,
                                         .inspect = inspect,
                                         .render = render };
