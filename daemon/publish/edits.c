#include "publish/edits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/decimal.h"
#include "plan/marks.h"
#include "project/names.h"

static json_t *pivot_value(const double pivot[2])
{
    struct decimal x = decimal_of(pivot[0]), y = decimal_of(pivot[1]);
    /* Without a point, one outside the frame would be refused as pixels. */
    bool needs_point = MAX(pivot[0], pivot[1]) > 1 && !strchr(x.text, '.') && !strchr(y.text, '.');
    return json_sprintf(needs_point ? "%s.0,%s.0" : "%s,%s", x.text, y.text);
}

/* The shortest length for a rule that comes to so many stored pixels. */
static double length_of(double stored, double stored_per_length)
{
    double length = 0;
    for (int steps = 1; steps <= 1000000; steps *= 10) {
        length = round(stored / stored_per_length * steps) / steps;
        if (fabs(length * stored_per_length - stored) < 0.25)
            break;
    }
    return length;
}

static json_t *slice_value(const struct frame *frame, const double wanted[4])
{
    const struct part *part = frame->part;
    const int source[] = { part->source_size.width, part->source_size.height };
    struct measures ruled = marks_of(frame->asset, part).slice;
    const json_t *noted = json_object_get(part->notes, "slice");
    struct decimal sides[4];
    for (int i = 0; i < 4; i++) {
        double lengths = frame->asset->lengths[i % 2];
        /* A border that was not moved keeps the detail that a small profile does not show. */
        bool is_kept =
            frame->wire.has_slice && frame->wire.slice[i] == wanted[i] &&
            frame->wire.slice[i % 2] + frame->wire.slice[i % 2 + 2] + 1 < frame->wire.size[i % 2];
        sides[i] = decimal_of(
            !is_kept ? length_of(wanted[i], frame->wire.size[i % 2] / (source[i % 2] * lengths))
            : ruled.count ? ruled.values[i]
                          : json_number_value(json_array_get(noted, i)) * lengths);
    }
    return json_sprintf("%s,%s,%s,%s", sides[0].text, sides[1].text, sides[2].text, sides[3].text);
}

/* Takes over the value. */
static bool add(struct map **changes, struct edit_target target, enum edit_key key, json_t *value,
                struct error *err)
{
    bool ok = edits_add_change(changes, target, key, value, NULL, err) &&
              edit_request_check_count(map_count(*changes), err);
    json_decref(value);
    return ok;
}

static bool report_lack(const char *kind, const char *name, const struct map *those,
                        struct error *err)
{
    error_set(err, 0, "there is no %s \"%s\"%s", kind, name, nearest_key(those, name).text);
    err->code = ENOENT;
    return false;
}

/* For the caller to free. NULL for a file's only frame, which needs no more than the file's name.
 */
static char *frame_in_file(const struct frame *frame)
{
    const struct asset *asset = frame->asset;
    bool is_whole =
        !frame->part->name && asset->rendition->product.count == 1 && !map_find(asset->marks, "");
    return is_whole ? NULL : frame_key(frame->part->name);
}

static bool add_for_frame(struct map **changes, const struct atlas *atlas, const char *name,
                          const struct edit_wish *wish, struct error *err)
{
    const struct frame *frame = map_get(atlas->frames, name);
    if (!frame)
        return report_lack("frame", name, atlas->frames, err);
    const double *numbers = wish->numbers;
    const int *size = frame->wire.size;
    if (wish->key == EDIT_SLICE && !wish->takes_away &&
        (numbers[0] + numbers[2] >= size[0] || numbers[1] + numbers[3] >= size[1]))
        return error_set(err, 0, "those borders leave no middle in \"%s\", which is %dx%d", name,
                         size[0], size[1]);
    json_t *value = wish->takes_away          ? json_null()
                    : wish->key == EDIT_PIVOT ? pivot_value(numbers)
                                              : slice_value(frame, numbers);
    char *key = frame_in_file(frame);
    struct edit_target target = { .file = frame->asset->version->name, .frame = key };
    bool ok = add(changes, target, wish->key, value, err);
    free(key);
    return ok;
}

bool edits_for_wish(struct map **changes, const struct snapshot *snapshot,
                    const struct edit_wish *wish, struct error *err)
{
    const struct atlas *atlas = map_get(snapshot->atlases, wish->atlas);
    if (!atlas)
        return report_lack("atlas", wish->atlas, snapshot->atlases, err);
    if (wish->frame)
        return add_for_frame(changes, atlas, wish->frame, wish, err);
    const struct animation *animation = map_get(atlas->animations, wish->animation);
    if (!animation)
        return report_lack("animation", wish->animation, atlas->animations, err);
    if (wish->key == EDIT_FPS)
        return add(changes, (struct edit_target){ .in = wish->atlas, .speed_of = wish->animation },
                   EDIT_FPS,
                   wish->takes_away
                       ? json_null()
                       : json_loads(decimal_of(wish->numbers[0]).text, JSON_DECODE_ANY, NULL),
                   err);
    const json_t *frames = json_object_get(animation->wire, "frames");
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(frames); i++)
        ok = add_for_frame(changes, atlas, json_string_value(json_array_get(frames, i)), wish, err);
    return ok;
}

struct listing {
    const struct ruleset *rules;
    struct map *numbers; /* Of rules, by their target's key and then that number. */
    bool *is_listed;
    json_t *list;
};

/* Takes over `subject`, whose members each entry gets. */
static void list_rule(const struct listing *listing, size_t number, json_t *subject)
{
    const struct rule *rule = &listing->rules->rules[number];
    const struct treatment *said = &rule->treatment;
    listing->is_listed[number] = true;
    for (enum edit_key key = 0; key < EDIT_KEY_COUNT; key++) {
        if (!(rule->stated & treatment_key_bit(edit_key_names[key])))
            continue;
        const struct measures *measures = key == EDIT_PIVOT ? &said->pivot : &said->slice;
        json_t *entry = json_pack(
            "{si so ss so}", "line", rule->line, "rule", edit_target_describe(edit_target_of(rule)),
            "key", edit_key_names[key], "value",
            key == EDIT_FPS ? json_real(said->fps)
                            : atlasd_wire_numbers_write(measures->values, measures->count));
        json_object_update(entry, subject);
        json_array_append_new(listing->list, entry);
    }
    json_decref(subject);
}

static void list_target(const struct listing *listing, struct edit_target target, const char *atlas,
                        const char *kind, const char *name)
{
    char *prefix = edit_target_key(target);
    MAP_EACH_WITH_PREFIX (entry, listing->numbers, prefix)
        list_rule(listing, *(size_t *)entry->value,
                  json_pack("{ss ss}", "atlas", atlas, kind, name));
    free(prefix);
}

static void list_atlas(const struct listing *listing, const char *name, const struct atlas *atlas)
{
    MAP_EACH (entry, atlas->frames) {
        const struct frame *frame = entry->value;
        char *key = frame_in_file(frame);
        struct edit_target target = { .file = frame->asset->version->name, .frame = key };
        list_target(listing, target, name, "frame", entry->key);
        free(key);
    }
    MAP_EACH (entry, atlas->animations)
        list_target(listing, (struct edit_target){ .in = name, .speed_of = entry->key }, name,
                    "animation", entry->key);
}

/* A file that this profile leaves out, or whose frames all have the rule, is still there. */
static bool is_gone(const struct snapshot *snapshot, const struct rule *rule)
{
    return rule->speed_of || !project_reference(&snapshot->project, rule->file) ||
           (rule->frame && map_find(snapshot->assets, rule->file));
}

json_t *edits_describe(const struct snapshot *snapshot)
{
    const struct ruleset *rules = snapshot->project.edits;
    if (!rules || !rules->count)
        return json_array();
    struct listing listing = { rules, NULL, xcalloc(rules->count, sizeof(bool)), json_array() };
    for (size_t i = 0; i < rules->count; i++) {
        char *start = edit_target_key(edit_target_of(&rules->rules[i]));
        char *key = xformat("%s%08zx", start, i);
        map_give(&listing.numbers, key, shared_copy(&i, sizeof i));
        free(key);
        free(start);
    }
    MAP_EACH (entry, snapshot->atlases)
        list_atlas(&listing, entry->key, entry->value);
    for (size_t i = 0; i < rules->count; i++) {
        const struct rule *rule = &rules->rules[i];
        if (!listing.is_listed[i] && (rule->file || rule->speed_of))
            list_rule(&listing, i,
                      is_gone(snapshot, rule) ? json_pack("{sb}", "gone", true) : json_object());
    }
    release(listing.numbers);
    free(listing.is_listed);
    return listing.list;
}
