#include "project/budgets.h"

#include <stdlib.h>
#include <string.h>

#include "base/geometry.h"
#include "base/memory.h"
#include "project/names.h"

/* The object that is being read. */
struct scope {
    struct budgets *budgets;
    const char *profile, *atlases;
};

static bool read_limit(struct document *document, json_t *value, const struct scope *scope,
                       enum resource resource)
{
    double mebibytes = json_number_value(value);
    if (!json_is_number(value) || mebibytes < 0 || mebibytes > 1e9)
        return document_expected(document, "a number of MiB, such as 64 or 0.5");
    struct budgets *budgets = scope->budgets;
    if (budgets->count == MOST_BUDGETS)
        return error_at(document->err, document->line,
                        "\"budgets\" has more figures than the limit of %d", MOST_BUDGETS);
    ARRAY_PUSH(budgets->items, budgets->count,
               (struct budget){ document->line, xstrdup(scope->profile),
                                scope->atlases ? name_normalize(scope->atlases) : NULL, resource,
                                (int64_t)(mebibytes * MEBIBYTE) });
    return true;
}

static bool read_gpu(struct document *document, json_t *value, void *scope)
{
    return read_limit(document, value, scope, RESOURCE_GPU);
}

static bool read_download(struct document *document, json_t *value, void *scope)
{
    return read_limit(document, value, scope, RESOURCE_DOWNLOAD);
}

/* An empty one could never fail. */
static bool check_has_members(struct document *document, const json_t *value, const char *example)
{
    return json_object_size(value) ||
           error_at(document->err, document->line, "\"%s\" must be an object such as %s",
                    document->key, example);
}

static bool read_atlases(struct document *document, json_t *value, void *context);

/* An atlas takes all but the first. */
static const struct field fields[] = {
    { "atlases", read_atlases, 0 },
    { "gpu_mib", read_gpu, 0 },
    { "download_mib", read_download, 0 },
    { NULL, NULL, 0 },
};

static bool read_scope(struct document *document, json_t *members, struct scope scope)
{
    document_enter(document, scope.atlases ? scope.atlases : scope.profile);
    return check_has_members(document, members, "{\"gpu_mib\": 64, \"download_mib\": 8}") &&
           document_read_object(document, members, scope.atlases ? fields + 1 : fields, &scope);
}

static bool read_atlases(struct document *document, json_t *value, void *context)
{
    const struct scope *outer = context;
    const char *glob;
    json_t *members;
    json_object_foreach (value, glob, members)
        if (!read_scope(document, members, (struct scope){ outer->budgets, outer->profile, glob }))
            return false;
    return check_has_members(document, value, "{\"ui*\": {\"gpu_mib\": 4}}");
}

bool budgets_read(struct document *document, json_t *value, void *budgets)
{
    const char *profile;
    json_t *members;
    json_object_foreach (value, profile, members)
        if (!read_scope(document, members, (struct scope){ budgets, profile, NULL }))
            return false;
    return json_is_object(value) ||
           document_expected(document, "by profile, such as {\"half\": {\"gpu_mib\": 64}}");
}

void budgets_free(struct budgets *budgets)
{
    for (size_t i = 0; i < budgets->count; i++) {
        free(budgets->items[i].profile);
        free(budgets->items[i].atlases);
    }
    free(budgets->items);
}

bool budget_applies(const struct budget *budget, const struct profile *profile)
{
    size_t length = strcspn(budget->profile, ",");
    if (strcspn(profile->name, ",") != length ||
        strncmp(budget->profile, profile->name, length) != 0)
        return false;
    if (!budget->profile[length])
        return true;
    struct profile stated = *profile;
    struct error err;
    atlasd_profile_override(&stated, budget->profile + length + 1, err.message, sizeof err.message);
    if (stated.limit) /* As the profile's own was, when that was parsed. */
        stated.max = MIN(stated.max, stated.limit);
    return atlasd_profile_same_settings(profile, &stated);
}
