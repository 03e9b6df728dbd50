#include "cost/budgeting.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "project/atlases.h"
#include "project/names.h"

enum { LARGEST_NAMED = 3 };

static const struct {
    const char *name, *key, *use;
} resources[RESOURCE_COUNT] = {
    [RESOURCE_GPU] = { "gpu", "gpu_bytes", "of GPU memory" },
    [RESOURCE_DOWNLOAD] = { "download", "download_bytes", "to download" },
};

struct amount {
    char text[32];
};

static struct amount amount(int64_t bytes)
{
    struct amount amount;
    if (bytes < 1024)
        snprintf(amount.text, sizeof amount.text, "%" PRId64 " byte%s", bytes,
                 bytes == 1 ? "" : "s");
    else if (bytes < MEBIBYTE)
        snprintf(amount.text, sizeof amount.text, "%.1f KiB", (double)bytes / 1024);
    else
        snprintf(amount.text, sizeof amount.text, "%.2f MiB", (double)bytes / MEBIBYTE);
    return amount;
}

/* Its keys sort the largest first. */
static void add_part(struct map **parts, const char *kind, const char *name, const json_t *bytes)
{
    int64_t size = json_integer_value(bytes);
    char *key = xformat("%019" PRId64 "%s%s", INT64_MAX - size, kind, name);
    char *text = xformat("%s%s (%s)", kind, name, amount(size).text);
    if (size)
        map_give(parts, key, shared_text(text));
    free(text);
    free(key);
}

static void add_members(struct map **parts, const char *kind, json_t *members, const char *key)
{
    const char *name;
    json_t *member;
    json_object_foreach (members, name, member)
        add_part(parts, kind, name, key ? json_object_get(member, key) : member);
}

/* Of a profile or an atlas. */
static struct map *parts_of(const json_t *costs, enum resource resource)
{
    const char *key = resources[resource].key;
    struct map *parts = NULL;
    add_members(&parts, "the atlas ", json_object_get(costs, "atlases"), key);
    add_members(&parts, "the file ", json_object_get(costs, "files"), key);
    if (resource == RESOURCE_DOWNLOAD)
        add_members(&parts, "", json_object_get(costs, "downloads"), NULL);
    const json_t *pages = json_object_get(costs, "pages");
    for (size_t i = 0; i < json_array_size(pages); i++) {
        char *number = xformat("%zu", i);
        add_part(&parts, "page ", number, json_object_get(json_array_get(pages, i), key));
        free(number);
    }
    return parts;
}

/* Of an atlas, or of all of a profile's. */
static void add_sprites(struct map **parts, const json_t *costs)
{
    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(costs, "sprites"), i, item)
        add_part(parts, "", json_string_value(json_object_get(item, "name")),
                 json_object_get(item, "gpu_bytes"));
    const char *name;
    json_object_foreach (json_object_get(costs, "atlases"), name, item)
        add_sprites(parts, item);
}

/* For the caller to free. It is empty if there are no parts, and takes them over. */
static char *name_largest(const char *heading, struct map *parts)
{
    char *list = xstrdup("");
    int count = 0;
    MAP_EACH (entry, parts) {
        char *longer = xformat("%s%s%s", list, count ? ", " : heading, (const char *)entry->value);
        free(list);
        list = longer;
        if (++count == LARGEST_NAMED)
            break;
    }
    release(parts);
    return list;
}

struct review {
    json_t *costs;
    const struct budget *budget;
    struct map **problems;
};

/* Takes over the message. */
static void complain(const struct review *review, char *message)
{
    char *key = xformat("%09d%s", review->budget->line, message);
    if (review->problems)
        map_give(review->problems, key,
                 problem_new(SEVERITY_ERROR, CONFIG_NAME, review->budget->line, "%s", message));
    free(key);
    free(message);
}

static void complain_of_excess(const struct review *review, const char *atlas, const json_t *costs,
                               int64_t used)
{
    const struct budget *budget = review->budget;
    struct map *sprites = NULL;
    add_sprites(&sprites, costs);
    char *largest = name_largest("; largest: ", parts_of(costs, budget->resource));
    char *costliest = name_largest("; sprites with the most GPU memory: ", sprites);
    char *subject = atlas ? xformat("the atlas \"%s\" of ", atlas) : xstrdup("");
    complain(review, xformat("%s%s (%s) is %s over its budget: it takes %s %s, and may take %s%s%s",
                             subject, json_string_value(json_object_get(review->costs, "name")),
                             json_string_value(json_object_get(review->costs, "format")),
                             amount(used - budget->bytes).text, amount(used).text,
                             resources[budget->resource].use, amount(budget->bytes).text, largest,
                             costliest));
    free(subject);
    free(costliest);
    free(largest);
}

/* `costs` are those of the atlas, or with none, of the profile. */
static void hold(const struct review *review, const char *atlas, const json_t *costs)
{
    const struct budget *budget = review->budget;
    assert(budget->resource < RESOURCE_COUNT);
    json_t *used = json_object_get(costs, resources[budget->resource].key);
    bool is_over = json_integer_value(used) > budget->bytes;
    json_array_append_new(json_object_get(review->costs, "budgets"),
                          json_pack("{ss ss? ss? ss sI sO so}", "profile", budget->profile, "glob",
                                    budget->atlases, "atlas", atlas, "resource",
                                    resources[budget->resource].name, "limit_bytes",
                                    (json_int_t)budget->bytes, "used_bytes", used, "over",
                                    json_is_null(used) ? json_null() : json_boolean(is_over)));
    if (is_over && review->problems)
        complain_of_excess(review, atlas, costs, json_integer_value(used));
}

static void hold_atlases(const struct review *review)
{
    const char *glob = review->budget->atlases, *name;
    struct nearest nearest = { .wanted = glob };
    bool matches = false;
    json_t *atlas;
    json_object_foreach (json_object_get(review->costs, "atlases"), name, atlas) {
        if (atlas_glob_matches(glob, name)) {
            matches = true;
            hold(review, name, atlas);
        } else if (!matches) {
            atlasd_nearest_consider(&nearest, name);
        }
    }
    if (!matches)
        complain(review, xformat("\"%s\" in the budget of \"%s\" matches no atlas%s", glob,
                                 review->budget->profile, atlasd_nearest_hint(&nearest).text));
}

void budgeting_apply(const struct budgets *budgets, const struct profile *profile, json_t *costs,
                     struct map **problems)
{
    json_array_clear(json_object_get(costs, "budgets"));
    for (size_t i = 0; i < budgets->count; i++) {
        struct review review = { costs, &budgets->items[i], problems };
        if (!budget_applies(review.budget, profile))
            continue;
        if (review.budget->atlases)
            hold_atlases(&review);
        else
            hold(&review, NULL, costs);
    }
}
