#include "import/rules.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/glob.h"
#include "base/path.h"
#include "import/escape.h"
#include "import/settings.h"
#include "import/sources.h"
#include "project/document.h"
#include "project/fields.h"
#include "project/rule.h"

enum { MOST_SPRITES = 65536 };
/* Steps, since each start of each ignored pattern is tried on each source. */
#define MOST_MATCHING (INT64_C(1) << 31)

/* Takes over the value, and notes one that a rule cannot have. */
static void put(struct tps *tps, json_t *rule, const char *key, json_t *value)
{
    struct error err;
    struct ruleset *trial = ruleset_new("");
    char *text = document_spell(value);
    struct document document = { .key = key, .err = &err };
    if (document_check_escapes(&document, value) &&
        rule_set(ruleset_add(trial, 0, &err), key, text ? fields_trim(text) : "", &err))
        json_object_set(rule, key, value);
    else
        tps_note(tps, "a setting is left out: %s", err.message);
    free(text);
    release(trial);
    json_decref(value);
}

/* For a path from the root; or with a pattern, for what matches that in the folder. */
static json_t *add_rule(json_t *rules, const char *path, const char *pattern)
{
    char *start = escape_for_glob(path, ""), *rest = escape_for_glob(pattern ? pattern : "", "*?");
    json_t *rule = json_pack("{so}", "glob",
                             json_sprintf("/%s%s%s", start, pattern && *path ? "/" : "", rest));
    json_array_append_new(rules, rule);
    free(rest);
    free(start);
    return rule;
}

/* `atlas` gives these names a meaning of their own. */
static bool needs_into(const struct tps *tps)
{
    return tps->shares_art || strcasecmp(tps->atlas, "none") == 0 || strstr(tps->atlas, "{dir}");
}

/* One that counts only for this project's frames. */
static json_t *add_own_rule(const struct tps *tps, json_t *rules, const char *path,
                            const char *pattern)
{
    json_t *rule = add_rule(rules, path, pattern);
    if (needs_into(tps))
        json_object_set_new(rule, "into", json_string(tps->atlas));
    return rule;
}

/* Unlike a rule, TexturePacker writes exponents. */
static bool read_numbers(const char *text, double *numbers, int count)
{
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || *end != (i + 1 < count ? ',' : 0) || !(fabs(numbers[i]) < 1e6))
            return false;
        text = end + 1;
    }
    return true;
}

static json_t *spell_pivot(const double pivot[2])
{
    char *sides[2];
    for (int axis = 0; axis < 2; axis++) {
        char *text = sides[axis] = xformat("%.6f", pivot[axis]);
        for (size_t end = strlen(text) - 1; text[end] == '0' && text[end - 1] != '.'; end--)
            text[end] = 0;
    }
    json_t *spelled = json_sprintf("%s,%s", sides[0], sides[1]);
    free(sides[0]);
    free(sides[1]);
    return spelled;
}

static bool writes_pivots(const struct tps *tps)
{
    const json_t *choice = tps_at(tps->settings, "globalSpriteSettings.writePivotPoints");
    return !json_is_false(choice);
}

/* Version 3 has a word for it, such as BottomCenter. NULL if there is none. */
static json_t *default_pivot(const struct tps *tps)
{
    const json_t *sprites = tps_at(tps->settings, "globalSpriteSettings");
    const char *word = tps_text(sprites, "pivotPoint");
    double pivot[2];
    if (!read_numbers(tps_text(sprites, "defaultPivotPoint"), pivot, 2) &&
        !read_numbers(word, pivot, 2)) {
        pivot[0] = strstr(word, "Left") ? 0 : strstr(word, "Right") ? 1 : 0.5;
        pivot[1] = strstr(word, "Top") ? 0 : strstr(word, "Bottom") ? 1 : 0.5;
        if (!*word)
            return NULL;
    }
    return writes_pivots(tps) ? spell_pivot(pivot) : NULL;
}

static void put_naming(struct tps *tps, const struct tps_source *source, json_t *rule)
{
    int depth = *source->path != 0;
    for (const char *c = source->path; *c; c++)
        depth += *c == '/';
    if (source->is_folder && tps_is_on(tps->settings, "prependSmartFolderName")) {
        /* By a symlink or in another case, the project may know the folder by another name. */
        const char *name = path_name(source->written);
        name = name[strspn(name, ".")] ? name : path_name(source->location);
        if (depth && strcmp(name, path_name(source->path)) == 0)
            depth--;
        else
            put(tps, rule, "prefix", json_sprintf("%s/", name));
    }
    if (!source->is_folder)
        put(tps, rule, "name", json_string("file"));
    else if (depth)
        put(tps, rule, "strip", json_integer(depth));
    if (tps_is_on(tps->settings, "trimSpriteNames"))
        put(tps, rule, "extension", json_false());
}

static void add_source_rules(struct tps *tps, const struct tps_source *source, json_t *common,
                             json_t *first_rules, json_t *rules)
{
    const char *pattern = source->is_folder ? "*" : NULL;
    json_t *rule = add_rule(first_rules, source->path, pattern);
    if (source->is_folder)
        put(tps, rule, "only", json_string("pictures"));
    put(tps, rule, "ignore", json_false());
    put(tps, rule, "as", json_string("frame"));
    if (tps_is_on(tps->settings, "packNormalMaps")) {
        const char *suffix = tps_text(tps->settings, "normalMapSuffix");
        put(tps, rule, "maps", json_string(*suffix ? suffix : "_n"));
    }
    if (needs_into(tps))
        rule = add_own_rule(tps, rules, source->path, pattern);
    else
        put(tps, rule, "atlas", json_string(tps->atlas));
    put_naming(tps, source, rule);
    json_object_update(rule, common);
}

/* The keys that all its sprites have. */
static json_t *common_keys(struct tps *tps)
{
    json_t *keys = json_object(), *pivot = default_pivot(tps);
    if (pivot)
        put(tps, keys, "pivot", pivot);
    if (settings_sprite_scale(tps) != 1)
        put(tps, keys, "scale", json_real(settings_sprite_scale(tps)));
    const char *filter = settings_filter(tps);
    if (filter)
        put(tps, keys, "filter", json_string(filter));
    int threshold = (int)tps_number(tps->settings, "globalSpriteSettings.trimThreshold");
    if (threshold > 1)
        put(tps, keys, "trim_threshold", json_integer(threshold));
    const json_t *detects = tps_at(tps->settings, "autodetectAnimations");
    if (json_is_false(detects))
        put(tps, keys, "animation", json_false());
    return keys;
}

/* The keys in which one sprite differs from the rest. */
static json_t *sprite_keys(struct tps *tps, const json_t *sprite, const json_t *common)
{
    json_t *keys = json_object();
    double n[4];
    if (writes_pivots(tps) && read_numbers(tps_text(sprite, "pivotPoint"), n, 2))
        put(tps, keys, "pivot", spell_pivot(n));
    if (json_equal(json_object_get(keys, "pivot"), json_object_get(common, "pivot")))
        json_object_del(keys, "pivot");
    if (tps_is_on(sprite, "scale9Enabled") && !tps_is_on(sprite, "scale9FromFile") &&
        read_numbers(tps_text(sprite, "scale9Borders"), n, 4))
        put(tps, keys, "slice", json_sprintf("%.0f,%.0f,%.0fx%.0f", n[0], n[1], n[2], n[3]));
    double scale = tps_number(sprite, "spriteScale");
    if (scale > 0 && scale != 1)
        put(tps, keys, "scale", json_real(scale * settings_sprite_scale(tps)));
    return keys;
}

static void index_source(struct map **sources, const char *path, size_t index)
{
    char *folded = path_fold(path);
    map_give(sources, folded, shared_copy(&index, sizeof index));
    free(folded);
}

/* The path from the root of what lies in one of the sources, for the caller to free; or NULL. */
static char *path_within(const struct tps *tps, const struct map *sources, const char *path)
{
    const struct map *entry = source_holding(sources, path);
    if (!entry)
        return NULL;
    /* Folding may change a path's length, but not its slashes. */
    const char *rest = path + strcspn(path, "/");
    for (const char *c = entry->key; *rest && (c = strchr(c, '/')); c++)
        rest += 1 + strcspn(rest + 1, "/");
    return path_join(tps->sources[*(size_t *)entry->value].path, rest + (*rest == '/'));
}

static char *path_from_root(const struct tps *tps, const struct map *sources, const char *text)
{
    char *written = source_respell(text);
    char *path = strstr(written, "../") ? NULL : path_within(tps, sources, written);
    char *location = path ? NULL : source_locate(tps, written);
    path = path ? path : path_within(tps, sources, location);
    free(location);
    free(written);
    return path;
}

/* A project remembers sprites that it no longer has, and they get no rule. */
static void add_sprite_rules(struct tps *tps, const struct map *sources, const json_t *common,
                             json_t *rules)
{
    json_t *sprites = tps_at(tps->settings, "individualSpriteSettings"), *sprite;
    const char *written;
    json_object_foreach (sprites, written, sprite) {
        json_t *keys = sprite_keys(tps, sprite, common);
        char *path = json_object_size(keys) ? path_from_root(tps, sources, written) : NULL;
        if (path && *path)
            json_object_update(add_own_rule(tps, rules, path, NULL), keys);
        if (path && json_object_get(keys, "slice") && settings_writes_paddings(tps))
            tps_note(tps, "the paddings of its nine-slices are left out; a .9.png keeps them");
        free(path);
        json_decref(keys);
    }
}

static void add_ignoring(struct tps *tps, json_t *rules, const char *path, const char *pattern)
{
    put(tps, add_own_rule(tps, rules, path, pattern), "ignore", json_true());
}

static bool starts_match(const char *pattern, size_t length, const char *text)
{
    char *start = xformat("%.*s", (int)length, pattern), *glob = escape_for_glob(start, "*?");
    bool matches = glob_matches_any_case(glob, text);
    free(glob);
    free(start);
    return matches;
}

/* A pattern is for whole paths, so any start of it may be used up by the folder's own. What is left
 * after a star covers all that is left before it. */
static void ignore_in_folder(struct tps *tps, const struct tps_source *source, const char *pattern,
                             json_t *rules)
{
    char *folder = xformat("/%s/", source->written);
    for (size_t used = strlen(pattern); used > 0; used--) {
        bool is_star = pattern[used - 1] == '*';
        if ((!is_star && (!pattern[used] || !strchr("/?", pattern[used - 1]))) ||
            !starts_match(pattern, used, folder))
            continue;
        add_ignoring(tps, rules, source->path, pattern + used - is_star);
        if (is_star)
            break;
    }
    free(folder);
}

static void add_ignored(struct tps *tps, const struct map *sources, const char *text, json_t *rules)
{
    char *written = source_respell(text);
    bool is_pattern = strpbrk(written, "*?") || !strchr(written, '/');
    char *pattern = xformat("%s%s",
                            *written == '*'        ? ""
                            : strchr(written, '/') ? "/"
                                                   : "*/",
                            written);
    char *path = strpbrk(written, "*?") ? NULL : path_from_root(tps, sources, written);
    if (path)
        add_ignoring(tps, rules, path, *path ? NULL : "*");
    char *inside = xformat("%s/*", pattern);
    for (size_t i = 0; !path && i < tps->source_count; i++) {
        const struct tps_source *source = &tps->sources[i];
        char *whole = xformat("/%s", source->written);
        if (starts_match(pattern, strlen(pattern), whole) ||
            starts_match(inside, strlen(inside), whole))
            add_ignoring(tps, rules, source->path, source->is_folder ? "*" : NULL);
        else if (source->is_folder && is_pattern)
            ignore_in_folder(tps, source, pattern, rules);
        free(whole);
    }
    free(inside);
    free(path);
    free(pattern);
    free(written);
}

static bool is_within_limits(const struct tps *tps, const json_t *ignored, struct error *err)
{
    int64_t patterns = 0, sources = 0;
    for (size_t i = 0; i < json_array_size(ignored); i++) {
        int64_t length = (int64_t)json_string_length(json_array_get(ignored, i)) + 1;
        patterns += length * length;
    }
    for (size_t i = 0; i < tps->source_count; i++)
        sources += (int64_t)strlen(tps->sources[i].written) + 1;
    if (sources && patterns > MOST_MATCHING / sources)
        return error_too_large(err, "has too long an ignore list for so many sources");
    return json_object_size(tps_at(tps->settings, "individualSpriteSettings")) <= MOST_SPRITES ||
           error_too_large(err, "has settings for more sprites than the limit of %d", MOST_SPRITES);
}

bool rules_add(struct tps *tps, json_t *first_rules, json_t *rules, struct error *err)
{
    const json_t *ignored = tps_at(tps->settings, "ignoreFileList");
    if (!is_within_limits(tps, ignored, err))
        return false;
    json_t *common = common_keys(tps);
    struct map *sources = NULL; /* Their indices, by how they are written and where they lie. */
    for (size_t i = 0; i < tps->source_count; i++) {
        add_source_rules(tps, &tps->sources[i], common, first_rules, rules);
        index_source(&sources, tps->sources[i].location, i);
        if (!strstr(tps->sources[i].written, ".."))
            index_source(&sources, tps->sources[i].written, i);
    }
    add_sprite_rules(tps, sources, common, rules);
    for (size_t i = 0; i < json_array_size(ignored) && json_array_size(rules) <= MOST_RULES; i++)
        if (json_string_length(json_array_get(ignored, i)))
            add_ignored(tps, sources, json_string_value(json_array_get(ignored, i)), rules);
    release(sources);
    json_decref(common);
    return json_array_size(first_rules) + json_array_size(rules) <= MOST_RULES ||
           error_too_large(err,
                           "takes the config past the limit of %d rules; import fewer "
                           "projects into one",
                           MOST_RULES);
}
