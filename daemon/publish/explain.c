#include "publish/explain.h"

#include <stdlib.h>
#include <string.h>

#include "plan/copies.h"
#include "project/rulebook.h"
#include "publish/describe.h"

struct inquiry {
    const struct snapshot *snapshot;
    const char *const *roots;
    const char *name;
    char *prefix; /* Of its versions' keys. */
    const struct version *winner;
};

static json_t *describe_try(const struct inquiry *inquiry, int root, const char *variant,
                            const struct version *version)
{
    const char *result = !version ? "absent" : version == inquiry->winner ? "used" : "passed over";
    return json_pack("{so ss ss* ss}", "root", describe_text(inquiry->roots[root]), "variant",
                     *variant ? variant : "plain", "path", version ? version->path : NULL, "result",
                     result);
}

/* Lists the root's versions of that variant, or of any if it is NULL, that are not listed yet. */
static bool list_versions(const struct inquiry *inquiry, int root, const char *variant,
                          struct map **listed, json_t *tried)
{
    bool has_any = false;
    MAP_EACH_WITH_PREFIX (entry, inquiry->snapshot->project.versions, inquiry->prefix) {
        const struct version *version = entry->value;
        if (version->root != root || (variant && strcmp(variant, version->variant.name) != 0))
            continue;
        has_any = true;
        if (!map_find(*listed, entry->key))
            json_array_append_new(tried,
                                  describe_try(inquiry, root, version->variant.name, version));
        map_set(listed, entry->key, NULL);
    }
    return has_any;
}

static json_t *describe_tries(const struct inquiry *inquiry, size_t root_count)
{
    const struct variant_order *order = &inquiry->snapshot->profile.variants;
    json_t *tried = json_array();
    struct map *listed = NULL;
    for (int root = 0; root < (int)root_count; root++) {
        /* The empty name that ends the order stands for the plain file. */
        for (int i = 0; i == 0 || order->names[i - 1][0]; i++) {
            struct variant variant = { 0 };
            variant_named(&inquiry->snapshot->project.config->variants, order->names[i],
                          strlen(order->names[i]), &variant);
            if (!list_versions(inquiry, root, variant.name, &listed, tried))
                json_array_append_new(tried, describe_try(inquiry, root, variant.name, NULL));
        }
        list_versions(inquiry, root, NULL, &listed, tried);
    }
    release(listed);
    return tried;
}

static void list_rule(void *rules, const struct ruleset *ruleset, const struct rule *rule,
                      const char *path, size_t folder_length)
{
    (void)folder_length;
    if (rule_apply(rule, path, &(struct treatment){ .scale = 0 }))
        json_array_append_new(rules, json_pack("{ss si ss}", "path", ruleset->path, "line",
                                               rule->line, "text", rule->text));
}

/* The paths of the files behind those of some linkers that have the prefix, each once. */
static json_t *describe_linkers(const struct project *project, const struct map *linkers,
                                const char *prefix, bool with_mentions)
{
    struct map *sorted = NULL;
    MAP_EACH_WITH_PREFIX (entry, linkers, prefix) {
        const struct linker *linker = entry->value;
        const struct version *from = map_get(project->versions, linker->from_key);
        if (with_mentions || linker->role != LINK_MENTIONS)
            map_set(&sorted, from->path, NULL);
    }
    json_t *paths = json_array();
    MAP_EACH (entry, sorted)
        json_array_append_new(paths, json_string(entry->key));
    release(sorted);
    return paths;
}

static json_t *describe_askers(const struct inquiry *inquiry)
{
    const struct project *project = &inquiry->snapshot->project;
    struct treatment treatment = rulebook_decide(project, inquiry->name);
    struct map *asked =
        copies_asked_for(project, &inquiry->snapshot->profile, inquiry->name, &treatment);
    json_t *paths = describe_linkers(project, asked, "", true);
    release(asked);
    return paths;
}

static json_t *describe_outcome(const struct inquiry *inquiry)
{
    const struct snapshot *snapshot = inquiry->snapshot;
    const struct asset *asset = map_get(snapshot->assets, inquiry->name);
    if (!asset) {
        const char *why_not;
        release(plan_assets(&snapshot->project, &snapshot->profile, inquiry->name, &why_not));
        return json_pack("{ss*}", "left_out", why_not);
    }

    const struct error *failure = asset->rendition->failure;
    json_t *outcome =
        json_pack("{ss* ss s{ss sI} so*}", "atlas", *asset->atlas ? asset->atlas : NULL,
                  *asset->atlas ? "frame" : "file", asset->known_as, "rebuilt", "reason",
                  asset->reason, "at", (json_int_t)(asset->planned_at / 1000), "error",
                  failure ? describe_text(failure->message) : NULL);
    const struct map *copy =
        *asset->atlas ? map_next(snapshot->assets, inquiry->prefix, NULL) : NULL;
    if (copy && *((struct asset *)copy->value)->atlas)
        copy = NULL;
    json_object_set_new(outcome, "as",
                        json_string(copy            ? "both"
                                    : *asset->atlas ? "frame"
                                                    : "file"));
    if (copy)
        json_object_set_new(outcome, "file", json_string(((struct asset *)copy->value)->known_as));
    const double *factor = asset->recipe.order.factor;
    if (asset->recipe.making != MAKE_NOTHING)
        json_object_set_new(outcome, "resized_by", json_pack("[ff]", factor[0], factor[1]));
    return outcome;
}

static const char *name_for(const struct snapshot *snapshot, size_t root_count, const char *asked)
{
    const struct project *project = &snapshot->project;
    const struct version *version = project_reference(project, asked);
    const struct asset *asset = version ? NULL : snapshot_find_asset(snapshot, asked);
    if (asset)
        version = asset->version;
    for (int root = 0; !version && root < (int)root_count; root++) {
        struct variant variant;
        char *name = project_name_of(project, root, asked, &variant);
        version = project_reference(project, name);
        free(name);
    }
    return version ? version->name : NULL;
}

json_t *explain(const struct snapshot *snapshot, const char *const *roots, size_t root_count,
                const char *asked)
{
    const char *name = name_for(snapshot, root_count, asked);
    if (!name)
        return NULL;
    const struct version *winner = project_choose(&snapshot->project, name, &snapshot->profile);
    struct inquiry inquiry = { snapshot, roots, name, xformat("%s" KEY_JOIN, name), winner };
    json_t *rules = json_array();
    rulebook_visit(&snapshot->project, name, list_rule, rules);

    json_t *answer = json_pack(
        "{ss ss s{so ss ss ss} so so so so}", "name", name, "profile", snapshot->profile.name,
        "source", "root", describe_text(roots[winner->root]), "path", winner->path, "variant",
        winner->variant.density ? winner->variant.name : "plain", "kind",
        ((const struct art_file *)winner->file)->row.facts.kind->name, "tried",
        describe_tries(&inquiry, root_count), "rules", rules, "used_by",
        describe_linkers(&snapshot->project, snapshot->project.linkers, inquiry.prefix, false),
        "named_by", describe_askers(&inquiry));
    json_object_update_new(answer, describe_outcome(&inquiry));
    free(inquiry.prefix);
    return answer;
}
