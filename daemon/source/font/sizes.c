/* font.resize.data: each line makes one size of a font that is a picture and a list of quads. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/path.h"
#include "project/fields.h"
#include "project/lines.h"
#include "project/names.h"
#include "source/font/page.h"

enum { MAX_SIZES = 256 };

struct font_size {
    int line;
    char *picture, *quads, *output;
    double ratio, height;
};

struct font_sizes {
    struct font_size *items;
    size_t count;
};

static bool read_positive(const char *key, const char *text, double *number, struct error *err)
{
    return (fields_read_numbers(text, ",", number, 1) == 1 && *number > 0) ||
           error_set(err, 0, "%s is \"%s\", but takes a number above 0", key, text);
}

static bool read_size(void *context, const struct field_line *line, struct error *err)
{
    enum { FONT, OUTPUT, RATIO, HEIGHT, KEY_COUNT };
    static const char *const keys[] = { "font", "outputname", "ratio", "height", NULL };
    struct font_sizes *sizes = context;
    const char *values[KEY_COUNT] = { "", "", "", "" };
    for (size_t i = 0; i < line->count; i++) {
        int key = fields_find_key(line->fields[i].key, keys, err);
        if (key < 0)
            return false;
        values[key] = line->fields[i].value;
    }
    if (!*values[OUTPUT])
        values[OUTPUT] = path_name(values[FONT]);
    for (int key = 0; key < KEY_COUNT; key++)
        if (!*values[key])
            return error_set(err, 0, "this line has no %s=", keys[key]);

    if (!name_is_utf8(values[FONT]) || !name_is_utf8(values[OUTPUT]))
        return error_set(err, 0, "this line is not UTF-8");
    if (strpbrk(values[OUTPUT], "/\\ \t") || *values[OUTPUT] == '.')
        return error_set(err, 0, "outputname \"%s\" has a slash, a space or a leading dot",
                         values[OUTPUT]);
    for (size_t i = 0; i < sizes->count; i++)
        if (strcmp(sizes->items[i].output, values[OUTPUT]) == 0)
            return error_set(err, 0, "line %d also makes \"%s\"; give each its own outputname",
                             sizes->items[i].line, values[OUTPUT]);
    if (sizes->count == MAX_SIZES)
        return error_set(err, 0, "one file makes at most %d fonts", MAX_SIZES);

    struct font_size size = { .line = line->number };
    if (!read_positive(keys[RATIO], values[RATIO], &size.ratio, err) ||
        !read_positive(keys[HEIGHT], values[HEIGHT], &size.height, err))
        return false;
    size.picture = xformat("%s.png", values[FONT]);
    size.quads = xformat("%s.atlas", values[FONT]);
    size.output = xstrdup(values[OUTPUT]);
    ARRAY_PUSH(sizes->items, sizes->count, size);
    return true;
}

static void sizes_free(struct font_sizes *sizes)
{
    for (size_t i = 0; i < sizes->count; i++) {
        free(sizes->items[i].picture);
        free(sizes->items[i].quads);
        free(sizes->items[i].output);
    }
    free(sizes->items);
}

static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    (void)path;
    struct font_sizes sizes = { 0 };
    bool ok = fields_read(bytes, read_size, &sizes, err);
    for (size_t i = 0; ok && i < sizes.count; i++) {
        facts_add_link(facts, sizes.items[i].picture, LINK_OWNS);
        facts_add_link(facts, sizes.items[i].quads, LINK_OWNS);
    }
    sizes_free(&sizes);
    return ok;
}

struct quad {
    const char *code; /* The last part of its name. */
    double draw[2];
};

struct quads {
    char *text; /* Which the names point into. */
    const char *group;
    struct quad *items;
    struct glyph *glyphs;
    size_t count;
    double factor; /* Of the order in hand. */
};

static bool read_quad(struct quads *quads, const char *name, const char *rest,
                      const struct source_input *picture, struct error *err)
{
    double numbers[6] = { 0, 0, 0, 0, 1, 1 };
    int count = name && rest ? fields_read_numbers(rest, " \t", numbers, 6) : 0;
    if (count < 4 || numbers[2] < 0 || numbers[3] < 0)
        return error_set(err, 0, "a quad is a name, x, y, width and height");
    struct glyph glyph = { .from = { (int)numbers[0], (int)numbers[1], (int)numbers[2],
                                     (int)numbers[3] } };
    if (!glyph_check(&glyph, picture, err))
        return false;
    struct quad quad = { path_name(name), { numbers[4], numbers[count == 5 ? 4 : 5] } };
    size_t index = quads->count;
    ARRAY_PUSH(quads->items, index, quad);
    ARRAY_PUSH(quads->glyphs, quads->count, glyph);
    return true;
}

static bool read_quads(struct quads *quads, const struct source_input *list,
                       const struct source_input *picture, struct error *err)
{
    if (!(quads->text = lines_copy(list->bytes, err)))
        return error_set(err, 0, "%s %s", list->name, err->message);
    int number = 0;
    for (char *rest = quads->text, *line; (line = lines_take(&rest));) {
        number++;
        const char *tag = strtok_r(line, ": \t", &line);
        const char *name = tag ? strtok_r(NULL, ": \t", &line) : NULL;
        if (tag && name && strcasecmp(tag, "group") == 0)
            quads->group = name;
        if (tag && strcasecmp(tag, "quad") == 0 && !read_quad(quads, name, line, picture, err))
            return error_set(err, 0, "%s, line %d: %s", list->name, number, err->message);
    }
    return quads->count || error_set(err, 0, "%s has no quads", list->name);
}

/* A quad is a whole character cell, and its width is the advance, so each fills its rounded size.
 */
static void measure_quads(void *context, double shrink)
{
    struct quads *quads = context;
    double factor = quads->factor * shrink;
    for (struct glyph *glyph = quads->glyphs; glyph < quads->glyphs + quads->count; glyph++) {
        struct rect from = glyph->from;
        glyph->to = (struct rect){ 0, 0, from.width ? scaled_side(from.width, factor) : 0,
                                   from.height ? scaled_side(from.height, factor) : 0 };
        glyph->scale[0] = (double)glyph->to.width / MAX(from.width, 1);
        glyph->scale[1] = (double)glyph->to.height / MAX(from.height, 1);
    }
}

static bool append_and_free(struct buffer *out, char *text, struct error *err)
{
    bool ok = buffer_append(out, text, strlen(text), err);
    free(text);
    return ok;
}

static bool add_quads(struct product *product, const char *output, const struct quads *quads,
                      const struct glyph_page *page, double draw, struct error *err)
{
    struct buffer out = { 0 };
    bool ok =
        append_and_free(&out,
                        xformat("image: %s\nsize: %d %d\ngroup: %s\n", page->name, page->size.width,
                                page->size.height, quads->group ? quads->group : output),
                        err);
    for (size_t i = 0; ok && i < quads->count; i++) {
        const struct quad *quad = &quads->items[i];
        struct rect to = quads->glyphs[i].to;
        ok = append_and_free(&out,
                             xformat("quad: fonts/%s/%s %d %d %d %d %g %g\n", output, quad->code,
                                     to.x, to.y, to.width, to.height, quad->draw[0] * draw,
                                     quad->draw[1] * draw),
                             err);
    }
    char *name = xformat("fonts/%s.atlas", output);
    if (ok)
        product_add_file(product, name, &out);
    free(name);
    buffer_free(&out);
    return ok;
}

static bool render_size(const struct source_input *input, const struct font_size *size,
                        const struct order *orders, size_t count, struct product *products,
                        struct error *err)
{
    const struct source_input *picture = source_follow(input, size->picture, NULL, err);
    const struct source_input *list = picture ? source_follow(input, size->quads, NULL, err) : NULL;
    if (!list)
        return false;

    struct quads quads = { 0 };
    struct image source = { 0 };
    char *name = xformat("fonts/%s.png", size->output);
    bool ok = read_quads(&quads, list, picture, err) && source_decode(picture, &source, err);
    for (size_t i = 0; ok && i < count; i++) {
        int screen = orders[i].screen.height;
        double scale = screen ? screen * size->ratio / size->height : 1;
        struct glyph_layout layout = { .square = true, .limit = orders[i].limit };
        quads.factor = MIN(scale, 1);
        ok = glyphs_arrange(quads.glyphs, quads.count, measure_quads, &quads, &layout, err);
        struct glyph_page page = { .name = name, .size = layout.size };
        ok = ok && product_spend(&products[i], size_area(picture->facts->size), err) &&
             glyphs_charge(&products[i], quads.glyphs, quads.count, 1, page.size, err) &&
             glyphs_add_page(&products[i], &page, &source, quads.glyphs, quads.count, err) &&
             add_quads(&products[i], size->output, &quads, &page, MAX(scale, 1) / layout.shrink,
                       err);
    }
    free(name);
    image_free(&source);
    free(quads.glyphs);
    free(quads.items);
    free(quads.text);
    return ok;
}

static bool render(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    struct font_sizes sizes = { 0 };
    bool ok = fields_read(input->bytes, read_size, &sizes, err);
    for (size_t i = 0; ok && i < sizes.count; i++) {
        ok = render_size(input, &sizes.items[i], orders, count, products, err);
        if (!ok)
            err->line = sizes.items[i].line;
    }
    sizes_free(&sizes);
    return ok;
}

const struct source_kind source_font_sizes = { .name = "font sizes",
                                               .extensions = "font.resize.data",
                                               .yield = YIELDS_FILES,
                                               .needs_screen = true,
                                               .needs_limit = true,
                                               .max_mebibytes = 4,
                                               .inspect = inspect,
                                               .render = render };
