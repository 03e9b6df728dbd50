/* Tiled's worlds: JSON that places maps side by side, in pixels. */
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/glob.h"
#include "base/path.h"
#include "project/lines.h"
#include "source/tiled/grid.h"
#include "source/tiled/rescale.h"

static const char *text_in(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static json_t *parse(struct bytes bytes, struct error *err)
{
    json_error_t syntax;
    json_t *world = json_loads((const char *)without_bom(bytes).data, 0, &syntax);
    if (!world)
        error_fill(err, 0, syntax.line, "%s", syntax.text);
    return world;
}

/* Simulators and some games have a `.world` of their own. */
static bool looks_like_a_world(const char *text)
{
    return text[strspn(text, " \t\r\n")] == '{' &&
           (strstr(text, "\"fileName\"") || strstr(text, "\"regexp\""));
}

static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    if (!bytes.size)
        return error_set(err, 0, "the file is empty");
    if (!looks_like_a_world((const char *)without_bom(bytes).data)) {
        facts->kind = &source_plain;
        return true;
    }
    json_t *world = parse(bytes, err), *entry;
    if (!world)
        return false;
    size_t i;
    json_array_foreach (json_object_get(world, "maps"), i, entry) {
        const char *name = text_in(entry, "fileName");
        if (*name)
            facts_add_link(facts, name, path_has_extension(name, ".tmx") ? LINK_READS : LINK_AS_IS);
    }
    bool has_tmx_pattern = false;
    json_array_foreach (json_object_get(world, "patterns"), i, entry) {
        const char *pattern = text_in(entry, "regexp");
        if (strstr(pattern, ".tmj") || strstr(pattern, ".json"))
            facts_add_link(facts, path_name(path), LINK_AS_IS);
        else
            has_tmx_pattern = true;
    }
    if (has_tmx_pattern)
        facts_add_link(facts, "*.tmx", LINK_BESIDE);
    json_decref(world);
    return true;
}

static bool ratio_of_map(const struct source_input *map, const struct order *order,
                         struct ratio *by)
{
    struct map_grid grid;
    if (!map_grid_recall(map->facts, &grid))
        return false;
    *by = map_grid_rescale(&grid, order);
    return true;
}

static double length_in(const json_t *object, const char *key)
{
    return fmax(fmin(json_number_value(json_object_get(object, key)), INT32_MAX), INT32_MIN);
}

/* Tiled reads these as whole numbers. One that is absent stays so. */
static void set_length(json_t *object, const char *key, double length)
{
    if (json_is_number(json_object_get(object, key)))
        json_object_set_new(object, key, json_integer(llround(length)));
}

static void scale_pair(json_t *object, const char *x, const char *y, struct ratio by)
{
    set_length(object, x, length_in(object, x) * by.x);
    set_length(object, y, length_in(object, y) * by.y);
}

/* Where a map lies along one axis. */
struct span {
    json_t *entry;
    size_t index;
    double start, length, by;
};

static int compare_spans(const void *first, const void *second)
{
    const struct span *a = first, *b = second;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

/* The new place of an edge, which the first map to reach it decides. */
static double place_edge(struct map **edges, double old_place, double proposal)
{
    char *key = xformat("%.0f", old_place);
    if (!map_get(*edges, key))
        map_give(edges, key, shared_copy(&proposal, sizeof proposal));
    double place = *(double *)map_get(*edges, key);
    free(key);
    return place;
}

/* Maps whose tiles round differently shrink by different ratios. Each therefore starts where its
 * neighbour now ends, and not at its own ratio of where it was. */
static void place_spans(struct span *spans, size_t count, const char *start, const char *length)
{
    struct map *edges = NULL;
    qsort(spans, count, sizeof *spans, compare_spans);
    for (const struct span *span = spans; span < spans + count; span++) {
        double place = place_edge(&edges, span->start, span->start * span->by);
        place_edge(&edges, span->start + span->length, place + span->length * span->by);
        set_length(span->entry, start, place);
        set_length(span->entry, length, round(place + span->length * span->by) - round(place));
    }
    release(edges);
}

/* *by gets the ratio of the last map. */
static bool rescale_maps(const struct source_input *input, json_t *maps, const struct order *order,
                         struct ratio *by, struct error *err)
{
    size_t count = json_array_size(maps);
    struct span *across = xcalloc(2 * count + 1, sizeof *across), *down = across + count;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        json_t *entry = json_array_get(maps, i);
        const char *written = text_in(entry, "fileName"), *reference;
        const struct source_input *map = source_follow(input, written, &reference, err);
        ok = map && (!order_is_scaled(order) || ratio_of_map(map, order, by) ||
                     error_set(err, 0, "needs \"%s\", which is not a map in Tiled's XML", written));
        if (ok)
            json_object_set_new(entry, "fileName", json_string(reference));
        across[i] =
            (struct span){ entry, i, length_in(entry, "x"), length_in(entry, "width"), by->x };
        down[i] =
            (struct span){ entry, i, length_in(entry, "y"), length_in(entry, "height"), by->y };
    }
    if (ok) {
        place_spans(across, count, "x", "width");
        place_spans(down, count, "y", "height");
    }
    free(across);
    return ok;
}

/* A glob that matches much the same names as a pattern, whose groups are numbers. It only has to
 * tell a world's maps from others in the folder. For the caller to free. */
static char *glob_like(const char *pattern)
{
    static const char number[] = "[-0-9]*";
    char *glob = xcalloc(strlen(pattern) + 2, sizeof number), *out = stpcpy(glob, "*"), *last = out;
    for (const char *at = pattern; *at; at += *at != 0) {
        if (strchr("^$", *at))
            continue;
        if (strchr("*+?{", *at)) {
            out = stpcpy(last, "*");
            at += *at == '{' ? strcspn(at, "}") : 0;
            continue;
        }
        last = out;
        if (*at == '(' || *at == '[') {
            out = stpcpy(out, *at == '(' ? number : "?");
            at += strcspn(at, *at == '(' ? ")" : "]");
        } else {
            bool is_escaped = *at == '\\' && at[1];
            at += is_escaped;
            *out++ = (char)((is_escaped ? isalpha((unsigned char)*at) : *at == '.') ? '?' : *at);
        }
    }
    stpcpy(out, "*");
    return glob;
}

/* A pattern has one step for all its maps, so any of them can speak for the rest. */
static void find_pattern_ratio(const struct source_input *input, const char *pattern,
                               const struct order *order, struct ratio *by)
{
    char *glob = glob_like(pattern);
    for (size_t i = 0; i < input->link_count; i++) {
        const struct source_link *link = &input->links[i];
        if (link->is_found && glob_matches(glob, link->written) &&
            ratio_of_map(input + link->step, order, by))
            break;
    }
    free(glob);
}

static bool rescale_world(const struct source_input *input, json_t *world,
                          const struct order *order, struct error *err)
{
    struct ratio by = ratio_of(order);
    if (!rescale_maps(input, json_object_get(world, "maps"), order, &by, err))
        return false;
    size_t i;
    json_t *pattern;
    json_array_foreach (json_object_get(world, "patterns"), i, pattern) {
        find_pattern_ratio(input, text_in(pattern, "regexp"), order, &by);
        scale_pair(pattern, "multiplierX", "multiplierY", by);
        scale_pair(pattern, "offsetX", "offsetY", by);
        scale_pair(pattern, "mapWidth", "mapHeight", by);
    }
    scale_pair(world, "gridWidth", "gridHeight", by);
    return true;
}

static bool add_world(const struct source_input *input, const json_t *original,
                      const struct order *order, struct product *product, struct error *err)
{
    json_t *world = json_deep_copy(original);
    bool ok = rescale_world(input, world, order, err);
    if (ok && json_equal(world, original)) {
        ok = product_add_copy(product, NULL, input->bytes, err);
    } else if (ok) {
        /* Jansson's versions differ in how many digits they write unasked. */
        char *text = json_dumps(world, JSON_INDENT(4) | JSON_REAL_PRECISION(17));
        ok = text ? product_add_copy(product, NULL,
                                     (struct bytes){ (const uint8_t *)text, strlen(text) }, err)
                  : error_set(err, ENOMEM, "cannot be written");
        free(text);
    }
    json_decref(world);
    return ok;
}

static bool render(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    json_t *world = parse(input->bytes, err);
    bool ok = world;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_world(input, world, &orders[i], &products[i], err);
    json_decref(world);
    return ok;
}

const struct source_kind source_tiled_world = { .name = "tiled world",
                                                .extensions = ".world",
                                                .yield = YIELDS_FILES,
                                                .max_mebibytes = 16,
                                                .passes_on_larger = true,
                                                .inspect = inspect,
                                                .render = render };
