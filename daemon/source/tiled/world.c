/* Tiled's worlds: JSON that places maps side by side, in pixels. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/glob.h"
#include "base/path.h"
#include "source/json_text.h"
#include "source/tiled/grid.h"
#include "source/tiled/rescale.h"

/* For the caller to free. */
static char *text_in(const struct span *object, const char *key)
{
    char *text = span_string(span_member(object, key));
    return text ? text : xstrdup("");
}

/* Simulators and some games have a `.world` of their own. */
static bool looks_like_a_world(const char *text)
{
    return text[strspn(text, " \t\r\n")] == '{' &&
           (strstr(text, "\"fileName\"") || strstr(text, "\"regexp\""));
}

static void add_links(const struct span *world, struct facts *facts)
{
    SPAN_EACH (entry, span_member(world, "maps")) {
        char *name = text_in(entry, "fileName");
        if (*name)
            facts_add_link(facts, name, tiled_may_be_named(name) ? LINK_READS : LINK_AS_IS);
        free(name);
    }
    struct map *globs = NULL;
    SPAN_EACH (entry, span_member(world, "patterns")) {
        char *pattern = text_in(entry, "regexp");
        if (strstr(pattern, "json"))
            map_set(&globs, "*.json", NULL);
        map_set(&globs, "*.tmj", NULL);
        map_set(&globs, "*.tmx", NULL);
        free(pattern);
    }
    MAP_EACH (glob, globs)
        facts_add_link(facts, glob->key, LINK_BESIDE);
    release(globs);
}

static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    struct json_text text;
    bool ok = json_text_parse(bytes, &text, err);
    bool is_world = !bytes.size || (looks_like_a_world((const char *)text.bytes.data) &&
                                    (path_has_extension(path, ".world") ||
                                     span_says(span_member(text.root, "type"), "world")));
    if (is_world)
        add_links(text.root, facts);
    else
        facts->kind = &source_plain;
    json_text_free(&text);
    return ok || !is_world;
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

static double length_in(const struct span *object, const char *key)
{
    return fmax(fmin(span_number(span_member(object, key)), INT32_MAX), INT32_MIN);
}

/* Tiled reads these as whole numbers. One that is absent stays so. */
static void set_length(struct edits *edits, const struct span *object, const char *key,
                       double length)
{
    edits_set_number(edits, span_member(object, key),
                     round(fmax(fmin(length, INT32_MAX), INT32_MIN)));
}

static void scale_pair(struct edits *edits, const struct span *object, const char *x, const char *y,
                       struct ratio by)
{
    set_length(edits, object, x, length_in(object, x) * by.x);
    set_length(edits, object, y, length_in(object, y) * by.y);
}

/* Where a map lies along one axis. */
struct place {
    const struct span *entry;
    size_t index;
    double start, length, by;
};

static int compare_places(const void *first, const void *second)
{
    const struct place *a = first, *b = second;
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
static void move_places(struct edits *edits, struct place *places, size_t count, const char *start,
                        const char *length)
{
    struct map *edges = NULL;
    qsort(places, count, sizeof *places, compare_places);
    for (const struct place *old = places; old < places + count; old++) {
        double place = place_edge(&edges, old->start, old->start * old->by);
        place_edge(&edges, old->start + old->length, place + old->length * old->by);
        set_length(edits, old->entry, start, place);
        set_length(edits, old->entry, length, round(place + old->length * old->by) - round(place));
    }
    release(edges);
}

/* *by gets the ratio of the last map. */
static bool rescale_maps(struct edits *edits, const struct source_input *input,
                         const struct span *maps, const struct order *order, struct ratio *by,
                         struct error *err)
{
    size_t count = 0;
    SPAN_EACH (entry, maps)
        count++;
    struct place *across = xcalloc(2 * count + 1, sizeof *across), *down = across + count;
    bool ok = true;
    const struct span *entry = NULL;
    for (size_t i = 0; ok && i < count; i++) {
        entry = span_next(maps, entry);
        char *written = text_in(entry, "fileName");
        const char *reference;
        const struct source_input *map = source_follow(input, written, &reference, err);
        ok = map && (!order_is_scaled(order) || ratio_of_map(map, order, by) ||
                     error_set(err, 0, "needs \"%s\", which is not one of Tiled's maps", written));
        if (ok)
            edits_set_string(edits, span_member(entry, "fileName"), reference);
        free(written);
        across[i] =
            (struct place){ entry, i, length_in(entry, "x"), length_in(entry, "width"), by->x };
        down[i] =
            (struct place){ entry, i, length_in(entry, "y"), length_in(entry, "height"), by->y };
    }
    if (ok) {
        move_places(edits, across, count, "x", "width");
        move_places(edits, down, count, "y", "height");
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

static bool rescale_world(struct edits *edits, const struct source_input *input,
                          const struct span *world, const struct order *order, struct error *err)
{
    struct ratio by = ratio_of(order);
    if (!rescale_maps(edits, input, span_member(world, "maps"), order, &by, err))
        return false;
    SPAN_EACH (pattern, span_member(world, "patterns")) {
        char *regexp = text_in(pattern, "regexp");
        find_pattern_ratio(input, regexp, order, &by);
        free(regexp);
        scale_pair(edits, pattern, "multiplierX", "multiplierY", by);
        scale_pair(edits, pattern, "offsetX", "offsetY", by);
        scale_pair(edits, pattern, "mapWidth", "mapHeight", by);
    }
    scale_pair(edits, world, "gridWidth", "gridHeight", by);
    return true;
}

static bool render(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err)
{
    struct json_text text;
    bool ok = json_text_parse(input->bytes, &text, err);
    for (size_t i = 0; ok && i < count; i++) {
        struct edits edits = { 0 };
        ok = rescale_world(&edits, input, text.root, &orders[i], err) &&
             product_add_edited(&products[i], NULL, input->bytes, &text, &edits, err);
        edits_free(&edits);
    }
    json_text_free(&text);
    return ok;
}

const struct source_kind source_tiled_world = { .name = "tiled world",
                                                .extensions = ".world",
                                                .yield = YIELDS_FILES,
                                                .max_mebibytes = 16,
                                                .passes_on_larger = true,
                                                .inspect = inspect,
                                                .render = render };
