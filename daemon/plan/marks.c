#include "plan/marks.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "project/rulebook.h"

/* A shared block. An asset has them by frame_key. */
struct frame_marks {
    struct marks marks;
    char *named_in; /* The file of a rule that names both the frame and its file, or NULL. */
};

static void frame_marks_clear(void *block)
{
    free(((struct frame_marks *)block)->named_in);
}

static struct measures insets_of(const struct asset *asset, struct measures slice, struct size size)
{
    if (slice.count != SLICE_BY_MIDDLE)
        return slice;
    const int sides[] = { size.width, size.height };
    for (int axis = 0; axis < 2; axis++)
        slice.values[2 + axis] = MAX(scaled_side(sides[axis], asset->lengths[axis]) -
                                         slice.values[axis] - slice.values[4 + axis],
                                     0);
    slice.count = 4;
    return slice;
}

static void overlay(struct marks *marks, struct measures pivot, struct measures slice)
{
    if (pivot.count)
        marks->pivot = pivot;
    if (slice.count)
        marks->slice = slice;
}

struct gathering {
    const char *into;
    struct map **marks;
};

static void gather(void *context, const struct ruleset *ruleset, const struct rule *rule,
                   const char *path, size_t folder_length)
{
    (void)folder_length;
    const struct gathering *gathering = context;
    if (!rule->frame || !rule_matches(rule, path) ||
        (rule->into && (!gathering->into || strcmp(rule->into, gathering->into) != 0)))
        return;
    struct frame_marks *own = map_get(*gathering->marks, rule->frame);
    if (!own) {
        own = shared_new(sizeof *own, frame_marks_clear);
        map_give(gathering->marks, rule->frame, own);
    }
    overlay(&own->marks, rule->treatment.pivot, rule->treatment.slice);
    if (rule->file && !own->named_in)
        own->named_in = xstrdup(ruleset->path);
}

void marks_plan(struct asset *asset, const struct project *project,
                const struct treatment *treatment, const char *into)
{
    struct order *order = &asset->recipe.order;
    asset->pivot = treatment->pivot;
    asset->slice = insets_of(asset, treatment->slice,
                             order->grid.cell.width ? order->grid.cell : asset->version->size);
    asset->realrect = treatment->realrect;
    if (treatment->has_rules_by_frame)
        rulebook_visit(project, asset->version->name, gather,
                       &(struct gathering){ into, &asset->marks });
    MAP_EACH (entry, order->trim || order->mesh ? asset->marks : NULL) {
        if (((struct frame_marks *)entry->value)->marks.slice.count) {
            map_set(&order->sliced, entry->key, NULL);
            digest_mix_text(&order->sliced_digest, entry->key);
        }
    }
}

static void mix_measures(struct digest *digest, const struct measures *measures)
{
    digest_mix(digest, digest_of(measures->values, measures->count * sizeof *measures->values));
}

void marks_mix(struct digest *signature, const struct asset *asset)
{
    mix_measures(signature, &asset->pivot);
    mix_measures(signature, &asset->slice);
    mix_measures(signature, &asset->realrect);
    MAP_EACH (entry, asset->marks) {
        const struct frame_marks *own = entry->value;
        digest_mix_text(signature, entry->key);
        digest_mix_text(signature, own->named_in);
        mix_measures(signature, &own->marks.pivot);
        mix_measures(signature, &own->marks.slice);
    }
}

struct marks marks_of(const struct asset *asset, const struct part *part)
{
    struct marks marks = { asset->pivot, asset->slice };
    char *key = asset->marks ? frame_key(part->name) : NULL;
    const struct frame_marks *own = key ? map_get(asset->marks, key) : NULL;
    if (own)
        overlay(&marks, own->marks.pivot, insets_of(asset, own->marks.slice, part->source_size));
    free(key);
    return marks;
}

void marks_review(const struct asset *asset, const struct product *product, const char *asset_key,
                  struct map **problems)
{
    struct map *lacking = asset ? retain(asset->marks) : NULL;
    if (!lacking && !*problems)
        return;
    for (size_t i = 0; lacking && i < product->count; i++) {
        char *key = product->parts[i].role == PART_FRAME ? frame_key(product->parts[i].name) : NULL;
        if (key)
            map_remove(&lacking, key);
        free(key);
    }
    char *prefix =
        xformat(KEY_JOIN "marks" KEY_JOIN "%zu" KEY_JOIN "%s", strlen(asset_key), asset_key);
    struct map *before = retain(*problems);
    MAP_EACH_WITH_PREFIX (entry, before, prefix)
        map_remove(problems, entry->key);
    release(before);
    MAP_EACH (entry, lacking) {
        assert(asset);
        const struct frame_marks *own = entry->value;
        char *key = xformat("%s%s", prefix, entry->key);
        if (own->named_in)
            map_give(problems, key,
                     problem_new(SEVERITY_WARNING, asset->version->path, 0,
                                 "has no frame \"%s\", for which %s has a rule", entry->key,
                                 own->named_in));
        free(key);
    }
    free(prefix);
    release(lacking);
}
