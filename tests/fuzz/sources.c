/* Kinds of source, inspected, linked and rendered as the builder does it.
 * An input is a few files, each after a line such as "=== a.fnt"; the first is the one rendered.
 * A link to any other PNG finds a stock picture. */
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "codec/png_file.h"
#include "source/source.h"
#include "tests/fuzz/fuzz.h"

#define FILE_MARK "=== "

enum { MAX_FILES = 8 };

struct folder {
    struct source_input inputs[MAX_FILES];
    struct facts facts[MAX_FILES];
    struct buffer contents[MAX_FILES];
    size_t count;
};

/* Takes the name and the content. A file that is broken is left out. */
static bool add_file(struct folder *folder, char *name, struct buffer content)
{
    struct facts facts = { .kind = source_kind_for(name) };
    struct error err;
    if (facts.kind->inspect && !facts.kind->inspect(name, buffer_bytes(&content), &facts, &err)) {
        REQUIRE(err.message[0]);
        json_decref(facts.details);
        buffer_free(&content);
        free(name);
        return false;
    }
    size_t at = folder->count++;
    folder->facts[at] = facts;
    folder->contents[at] = content;
    folder->inputs[at] = (struct source_input){ .name = name,
                                                .bytes = buffer_bytes(&content),
                                                .facts = &folder->facts[at] };
    return true;
}

static bool take_file(struct folder *folder, struct bytes *rest, const char *extensions)
{
    struct bytes content = take_until(rest, "\n" FILE_MARK);
    char *name = (char *)copy_of(take_until(&content, "\n")).data;
    /* The watcher gives only names such as these. */
    if (name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789.")] || name[0] == '.' ||
        (extensions && !path_has_extension(name, extensions))) {
        free(name);
        return false;
    }
    bool is_png = path_has_extension(name, ".png");
    return add_file(folder, name, is_png ? png_from_draft(content) : copy_of(content));
}

static struct buffer stock_picture(void)
{
    static struct buffer png;
    if (!png.data) {
        struct buffer rows = { 0 }, draft = { 0 };
        put_noise(&rows, 251);
        put_png_draft(&draft, 32, 32, PNG_RGBA, 8, buffer_bytes(&rows));
        png = png_from_draft(buffer_bytes(&draft));
        buffer_free(&draft);
        buffer_free(&rows);
    }
    return copy_of(buffer_bytes(&png));
}

/* Its position, or -1. */
static int find_file(struct folder *folder, const char *name)
{
    for (size_t i = 0; i < folder->count; i++)
        if (strcmp(folder->inputs[i].name, name) == 0)
            return (int)i;
    bool is_added = folder->count < MAX_FILES && path_has_extension(name, ".png") &&
                    add_file(folder, xstrdup(name), stock_picture());
    return is_added ? (int)folder->count - 1 : -1;
}

static void follow_links(struct folder *folder, int from)
{
    struct source_input *input = &folder->inputs[from];
    const json_t *links = facts_links(input->facts);
    for (size_t i = 0; i < json_array_size(links); i++) {
        struct source_link link = { .written = link_at(links, i).written };
        char *name = path_beside(input->name, link.written);
        int target = name ? find_file(folder, name) : -1;
        if (target >= 0) {
            link.is_found = true;
            link.step = target - from;
            link.reference = path_between(input->name, name);
        }
        ARRAY_PUSH(input->links, input->link_count, link);
        free(name);
    }
    if (input->links)
        qsort(input->links, input->link_count, sizeof *input->links, source_link_compare);
}

static void check_part(const struct part *part, const struct facts *facts)
{
    touch(part->bytes.data, part->bytes.size);
    if (part->role != PART_FRAME)
        return;
    struct rect box = part->trimmed;
    REQUIRE(box.x >= 0 && box.x + box.width <= part->size.width);
    REQUIRE(box.y >= 0 && box.y + box.height <= part->size.height);
    REQUIRE(part->source_size.width <= facts->size.width);
    REQUIRE(part->source_size.height <= facts->size.height);
    touch(part->image.pixels, part->image.stride * part->image.height);
}

static void render(const struct source_input *input)
{
    const struct source_kind *kind = input->facts->kind;
    static const struct order others[] = {
        { .factor = { 0.4, 0.4 }, .draw = { 2, 2 }, .trim = true, .screen = { 320, 480 } },
        { .factor = { 0.5, 0.5 }, .filter = FILTER_NEAREST, .premultiply = true },
        { .factor = { 0.99, 0.99 }, .filter = FILTER_LANCZOS, .data = true, .limit = 16 },
        { .factor = { 0.01, 0.01 }, .filter = FILTER_BOX, .screen = { 16, 16 } },
        { .factor = { 1, 1 }, .trim = true, .grid = { { 2, 1 }, 0, 1 } },
    };
    struct order orders[] = {
        { .factor = { 1, 1 }, .draw = { 1, 1 }, .trim = true, .as_it_is = kind->is_sheet },
        others[input->bytes.size % ARRAY_LEN(others)],
    };
    if (kind->has_layers)
        orders[0].layers = orders[1].layers = input->bytes.size % (LAYERS_ALL + 1);
    struct product products[ARRAY_LEN(orders)] = { { 0 } };
    struct error err = { 0 };
    bool ok = kind->render(input, orders, ARRAY_LEN(orders), products, &err);
    REQUIRE(ok || err.message[0]);
    for (size_t i = 0; i < ARRAY_LEN(orders); i++) {
        for (size_t k = 0; ok && k < products[i].count; k++)
            check_part(&products[i].parts[k], input->facts);
        product_free(&products[i]);
    }
}

static void folder_free(struct folder *folder)
{
    for (size_t i = 0; i < folder->count; i++) {
        for (size_t k = 0; k < folder->inputs[i].link_count; k++)
            free(folder->inputs[i].links[k].reference);
        free(folder->inputs[i].links);
        free((char *)folder->inputs[i].name);
        json_decref(folder->facts[i].details);
        buffer_free(&folder->contents[i]);
    }
}

static void build(struct bytes input, const char *extensions)
{
    struct folder folder = { .count = 0 };
    take_until(&input, FILE_MARK);
    if (!take_file(&folder, &input, extensions))
        return;
    while (input.size && folder.count < MAX_FILES)
        take_file(&folder, &input, NULL);
    for (size_t i = 0; i < folder.count; i++)
        follow_links(&folder, (int)i);
    if (folder.facts[0].kind->render)
        render(folder.inputs);
    folder_free(&folder);
}

void fuzz_aseprite(struct bytes input)
{
    inflates_anything = true;
    build(input, source_aseprite.extensions);
}

void fuzz_fonts(struct bytes input)
{
    build(input, ".fnt font.resize.data");
}

void fuzz_sheets(struct bytes input)
{
    build(input, ".plist .json");
}

void fuzz_tiled(struct bytes input)
{
    build(input, ".tmx .tsx .tx .tmj .tsj .tj .json .world");
}

void fuzz_ldtk(struct bytes input)
{
    build(input, ".ldtk .ldtkl");
}

void fuzz_small(struct bytes input)
{
    build(input, ".9.png .road");
}

void fuzz_spine(struct bytes input)
{
    build(input, source_regions.extensions);
}
