/* The .atlas of a Spine rig or a libGDX game, with its pages. */
#include "source/spine/spine.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "codec/decode.h"
#include "project/names.h"
#include "source/bitmap.h"
#include "source/spine/page.h"

enum { LARGEST_PAGE_SIDE = 16384, MOST_SHRINK_STEPS = 32 };

/* The regions of a page that repeats depend on where its edges are. */
static bool can_be_repacked(const struct region_page *page)
{
    for (size_t i = 0; i < page->count; i++) {
        int degrees = page->regions[i].numbers[REGION_DEGREES];
        if (degrees < 0 || degrees > 270 || degrees % 90)
            return false;
    }
    return page->count && !page->repeats && codec_that_writes(page->written);
}

static void note_facts(const struct region_file *file, struct facts *facts)
{
    json_t *regions = json_object(), *sizes = json_object();
    bool is_fixed = false;
    for (size_t i = 0; i < file->count; i++) {
        const struct region_page *page = &file->pages[i];
        for (size_t k = 0; k < page->count; k++)
            json_object_set_new(regions, page->regions[k].name, json_true());
        is_fixed |= !can_be_repacked(page);
        json_object_set_new(sizes, page->written,
                            json_pack("[ii]", page->size.width, page->size.height));
    }
    is_fixed |= json_object_size(sizes) < file->count;
    facts->details = json_pack("{sososb}", "regions", regions, "sizes", sizes, "fixed", is_fixed);

    const char *written;
    json_t *size;
    json_object_foreach (sizes, written, size)
        facts_add_link(facts, written, codec_that_writes(written) ? LINK_OWNS : LINK_AS_IS);
}

/* mkatlas, Defold and others have the same extension. */
static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    (void)path;
    if (!bytes.size) /* As a failed export leaves it. Its pages would become frames. */
        return error_set(err, 0, "the file is empty");
    struct region_file file;
    bool ok = region_file_read(&file, bytes, err) || !file.is_placed;
    if (!file.is_placed)
        facts->kind = &source_plain;
    else if (ok)
        note_facts(&file, facts);
    region_file_free(&file);
    return ok;
}

json_t *regions_by_name(const struct facts *facts)
{
    return json_object_get(facts->details, "regions");
}

bool regions_have_file(const struct facts *facts, const char *path)
{
    const char *name = path_name(path);
    return json_object_getn(regions_by_name(facts), name, path_extension(name) - name);
}

/* Where a picture is not of the stated size, Spine goes by the one and libGDX by the other. */
bool regions_keep_size(const struct source_input *input)
{
    const json_t *sizes = json_object_get(input->facts->details, "sizes");
    bool keeps = json_is_true(json_object_get(input->facts->details, "fixed"));
    struct map *pictures = NULL;
    for (size_t i = 0; !keeps && i < input->link_count; i++) {
        const struct source_link *link = &input->links[i];
        const json_t *sides = json_object_get(sizes, link->written);
        if (!link->is_found || !sides)
            continue;
        struct size stated = { (int)json_integer_value(json_array_get(sides, 0)),
                               (int)json_integer_value(json_array_get(sides, 1)) };
        const struct source_input *picture = input + link->step;
        keeps = (size_area(stated) && !size_equal(stated, picture->facts->size)) ||
                map_tally(&pictures, picture->name, +1) > 1;
    }
    release(pictures);
    return keeps;
}

struct atlas_source {
    const struct source_input *input;
    struct region_file file;
    struct source_input *pictures; /* One for each page. */
    bool keeps_size, is_renamed;
};

static bool check_regions(const struct region_page *page, const char *picture, struct error *err)
{
    for (size_t i = 0; i < page->count; i++) {
        struct rect rect = region_rect(&page->regions[i]);
        if (!rect_is_empty(rect) &&
            !rect_contains((struct rect){ 0, 0, page->size.width, page->size.height }, rect))
            return error_at(err, page->regions[i].line,
                            "the %dx%d region at %d,%d lies outside %s, which is %dx%d", rect.width,
                            rect.height, rect.x, rect.y, picture, page->size.width,
                            page->size.height);
    }
    return true;
}

static bool find_pictures(struct atlas_source *source, struct error *err)
{
    source->pictures = xcalloc(source->file.count, sizeof *source->pictures);
    for (size_t i = 0; i < source->file.count; i++) {
        struct region_page *page = &source->file.pages[i];
        const char *reference;
        const struct source_input *picture =
            source_follow(source->input, page->written, &reference, err);
        if (!picture) {
            err->line = page->line;
            return false;
        }
        source->pictures[i] = *picture;
        source->pictures[i].keeps_colours |= page->is_premultiplied;
        /* A page that is copied ships under the name as it is written. */
        if (codec_that_writes(page->written)) {
            source->is_renamed |= strcmp(page->written, reference) != 0;
            page->written = reference;
        }
        if (source->keeps_size)
            continue;
        page->size = picture->facts->size;
        if (!check_regions(page, picture->name, err))
            return false;
    }
    return true;
}

static bool add_text(struct product *product, const struct region_file *file, struct error *err)
{
    struct buffer text = { 0 };
    bool ok = region_file_write(file, &text, err);
    if (ok)
        product_add_file(product, NULL, &text);
    buffer_free(&text);
    return ok;
}

/* No runtime reads UTF-16. */
static bool add_unscaled(struct product *product, const struct atlas_source *source,
                         struct error *err)
{
    for (size_t i = 0; i < source->file.count; i++)
        if (codec_that_writes(source->file.pages[i].written) &&
            !bitmap_pass_on(product, source->pictures[i].name, &source->pictures[i], err))
            return false;
    return source->is_renamed || source->file.is_utf16
               ? add_text(product, &source->file, err)
               : product_add_copy(product, NULL, source->input->bytes, err);
}

/* Gives the further factor that made every page fit the device, or 0. */
static double arrange(const struct region_file *from, const struct order *order,
                      struct region_file *to)
{
    int limit = order->limit ? order->limit : LARGEST_PAGE_SIDE;
    double shrink = 1;
    for (int step = 0; step < (order->limit ? MOST_SHRINK_STEPS : 1); step++) {
        const double factor[] = { order->factor[0] * shrink, order->factor[1] * shrink };
        size_t i = 0;
        while (i < from->count &&
               region_page_arrange(&from->pages[i], factor, limit, &to->pages[i]))
            i++;
        if (i == from->count)
            return shrink;
        shrink *= 0.875;
    }
    return 0;
}

static bool add_scaled(struct product *product, const struct atlas_source *source,
                       const struct order *order, struct error *err)
{
    const struct region_file *from = &source->file;
    struct region_file to = { .pages = xcalloc(from->count, sizeof *to.pages),
                              .count = from->count,
                              .text = xstrdup(from->text) };
    for (size_t i = 0; i < to.count; i++) {
        to.pages[i] = from->pages[i];
        to.pages[i].regions = xcalloc(to.pages[i].count, sizeof *to.pages[i].regions);
    }
    double shrink = arrange(from, order, &to);
    bool ok =
        shrink ||
        error_set(err, 0, "its regions do not fit a page within the limit of %d pixels a side",
                  order->limit ? order->limit : LARGEST_PAGE_SIDE);
    for (size_t i = 0; ok && i < to.count; i++)
        ok = region_page_add(product, order, &source->pictures[i], &from->pages[i], &to.pages[i],
                             !from->is_new_syntax, err);
    ok = ok && add_text(product, &to, err);
    for (size_t i = 0; ok && shrink < 1 && i < product->count; i++)
        product->parts[i].notes = json_pack("{sf}", "shrunk", shrink);
    region_file_free(&to);
    return ok;
}

static bool suits_as_it_is(const struct atlas_source *source, const struct order *order)
{
    for (size_t i = 0; order->limit && i < source->file.count; i++)
        if (MAX(source->file.pages[i].size.width, source->file.pages[i].size.height) > order->limit)
            return false;
    return order->factor[0] == 1 && order->factor[1] == 1;
}

static bool render(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    struct atlas_source source = { .input = input, .keeps_size = regions_keep_size(input) };
    bool ok = region_file_read(&source.file, input->bytes, err) && find_pictures(&source, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = source.keeps_size || suits_as_it_is(&source, &orders[i])
                 ? add_unscaled(&products[i], &source, err)
                 : add_scaled(&products[i], &source, &orders[i], err);
    free(source.pictures);
    region_file_free(&source.file);
    return ok;
}

const struct source_kind source_regions = { .name = "regions",
                                            .extensions = REGIONS_EXTENSIONS,
                                            .yield = YIELDS_FILES,
                                            .needs_limit = true,
                                            .max_mebibytes = 16,
                                            .passes_on_larger = true,
                                            .inspect = inspect,
                                            .render = render };
