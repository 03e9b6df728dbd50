#include "source/font/page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "image/srgb.h"

/* A bilinear filter reaches half a pixel past a glyph's edge. */
enum { GAP = 1, MAX_PAGE_SIDE = 16384, MOST_SHRINK_STEPS = 32 };

bool glyph_check(const struct glyph *glyph, const struct source_input *page, struct error *err)
{
    struct rect from = glyph->from;
    struct size size = page->facts->size;
    if (rect_is_empty(from) || rect_contains((struct rect){ 0, 0, size.width, size.height }, from))
        return true;
    return error_at(err, glyph->line, "the %dx%d glyph at %d,%d lies outside %s, which is %dx%d",
                    from.width, from.height, from.x, from.y, page->name, size.width, size.height);
}

static int compare_glyphs(const struct glyph *a, const struct glyph *b)
{
    const double differences[] = {
        a->page - b->page,
        a->layer - b->layer,
        b->to.height - a->to.height,
        b->to.width - a->to.width,
        a->from.y - b->from.y,
        a->from.x - b->from.x,
        a->from.width - b->from.width,
        a->from.height - b->from.height,
        a->shift[0] - b->shift[0],
        a->shift[1] - b->shift[1],
    };
    for (size_t i = 0; i < ARRAY_LEN(differences); i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

static int compare_pointed(const void *a, const void *b)
{
    return compare_glyphs(*(struct glyph *const *)a, *(struct glyph *const *)b);
}

struct shelf {
    int x, y, height;
};

/* Each channel of a packed page starts where the glyphs that use all four have ended. */
static bool fill_shelves(struct glyph *const *sorted, size_t count, struct size size)
{
    struct shelf shelf = { 0 };
    struct shelf layer_start = { 0 };
    const struct glyph *last = NULL;
    for (size_t i = 0; i < count; i++) {
        struct glyph *glyph = sorted[i];
        if (rect_is_empty(glyph->to))
            continue;
        if (last && compare_glyphs(last, glyph) == 0) {
            glyph->to = last->to;
            continue;
        }
        if (!last || last->page != glyph->page)
            shelf = layer_start = (struct shelf){ GAP, GAP, 0 };
        else if (last->layer != glyph->layer)
            shelf = layer_start;
        if (shelf.x + glyph->to.width + GAP > size.width)
            shelf = (struct shelf){ GAP, shelf.y + shelf.height, 0 };
        glyph->to.x = shelf.x;
        glyph->to.y = shelf.y;
        shelf.x += glyph->to.width + GAP;
        shelf.height = MAX(shelf.height, glyph->to.height + GAP);
        if (shelf.x > size.width || shelf.y + shelf.height > size.height)
            return false;
        if (!glyph->layer)
            layer_start = shelf;
        last = glyph;
    }
    return true;
}

static bool arrange(struct glyph *glyphs, size_t count, bool square, int side, struct size *size)
{
    struct glyph **sorted = xcalloc(count, sizeof(struct glyph *));
    for (size_t i = 0; i < count; i++)
        sorted[i] = &glyphs[i];
    qsort(sorted, count, sizeof(struct glyph *), compare_pointed);

    *size = (struct size){ 8, 8 };
    while (size->width <= side && !fill_shelves(sorted, count, *size)) {
        if (size->height == size->width)
            size->width *= 2;
        else
            size->height *= 2;
        if (square)
            size->height = size->width;
    }
    free(sorted);
    return size->width <= side;
}

bool glyphs_arrange(struct glyph *glyphs, size_t count, glyph_measurer *measure, void *context,
                    struct glyph_layout *layout, struct error *err)
{
    int side = layout->limit ? layout->limit : MAX_PAGE_SIDE;
    layout->shrink = 1;
    for (int steps = layout->limit ? MOST_SHRINK_STEPS : 1; steps > 0; steps--) {
        measure(context, layout->shrink);
        if (arrange(glyphs, count, layout->square, side, &layout->size))
            return true;
        layout->shrink *= 0.875;
    }
    return error_set(err, 0, "its glyphs do not fit a page within the limit of %d pixels a side",
                     side);
}

bool glyphs_charge(struct product *product, const struct glyph *glyphs, size_t count,
                   int page_count, struct size size, struct error *err)
{
    int64_t pixels = page_count * size_area(size);
    for (size_t i = 0; i < count; i++)
        pixels += (int64_t)glyphs[i].from.width * glyphs[i].from.height;
    return product_spend(product, pixels, err);
}

/* The part of a glyph's source that one new pixel covers, along one axis. */
struct cover {
    double start, end;
};

static struct cover cover_of(const struct glyph *glyph, int axis, int pixel)
{
    double start = (pixel - glyph->shift[axis]) / glyph->scale[axis];
    double end = (pixel + 1 - glyph->shift[axis]) / glyph->scale[axis];
    return (struct cover){ MAX(start, 0), MIN(end, axis ? glyph->from.height : glyph->from.width) };
}

static float share_of(struct cover cover, int pixel, double scale)
{
    return (float)((MIN(cover.end, pixel + 1) - MAX(cover.start, pixel)) * scale);
}

/* By area, as a rasteriser makes a glyph: that needs no whole-pixel alignment, keeps the amount of
 * ink, and spreads none past the outline. `srgb` is NULL for plain channels. */
static float4 average(const struct image *source, const struct glyph *glyph, int x, int y,
                      const struct srgb *srgb)
{
    struct cover across = cover_of(glyph, 0, x);
    struct cover down = cover_of(glyph, 1, y);
    float4 sum = { 0 };
    for (int row = (int)down.start; row < down.end; row++) {
        float height = share_of(down, row, glyph->scale[1]);
        for (int column = (int)across.start; column < across.end; column++) {
            const uint8_t *in = image_at(source, glyph->from.x + column, glyph->from.y + row);
            float4 value =
                srgb ? srgb_pixel_to_linear(srgb, in) : (float4){ in[0], in[1], in[2], in[3] };
            sum += value * (height * share_of(across, column, glyph->scale[0]));
        }
    }
    return sum;
}

static void draw_glyph(const struct image *page, const struct image *source,
                       const struct glyph *glyph, const struct srgb *srgb)
{
    for (int y = 0; y < glyph->to.height; y++) {
        for (int x = 0; x < glyph->to.width; x++) {
            float4 sum = average(source, glyph, x, y, srgb);
            uint8_t *out = image_at(page, glyph->to.x + x, glyph->to.y + y);
            for (int channel = 0; channel < 4; channel++) {
                if (glyph->layer && glyph->layer != channel + 1)
                    continue;
                bool is_colour = srgb && channel < 3 && sum[3] > 0;
                out[channel] = is_colour ? srgb_from_linear(srgb, sum[channel] / sum[3])
                                         : byte_of(sum[channel]);
            }
        }
    }
}

static void make_opaque(const struct image *image)
{
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            image_at(image, x, y)[3] = 255;
}

bool glyphs_add_page(struct product *product, const struct glyph_page *page,
                     const struct image *source, const struct glyph *glyphs, size_t count,
                     struct error *err)
{
    struct image image;
    if (!image_create_blank(&image, page->size, err))
        return false;

    /* With no alpha to say where the ink is, the colour channels do. */
    bool opaque = image_is_opaque(source);
    const struct srgb *srgb = page->data || opaque ? NULL : srgb_tables();
    for (size_t i = 0; i < count; i++)
        if (glyphs[i].page == page->number)
            draw_glyph(&image, source, &glyphs[i], srgb);
    if (opaque)
        make_opaque(&image);

    /* Drawn at its own size, a picture only gets colour under the clear pixels at its edges. */
    const struct order bleed = { .factor = { 1, 1 } };
    bool ok = (!srgb || order_draw(&bleed, &image, &image, err)) &&
              product_add_image(product, page->name, &image, err);
    image_free(&image);
    return ok;
}
