#include "project/config.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/path.h"
#include "project/fields.h"
#include "project/locations.h"
#include "project/names.h"
#include "project/portability.h"

/* What can be checked only when all of the config has been read. */
struct mention {
    enum { OF_PROFILE, OF_VARIANT } kind;
    char *text;
    int line;
};

struct reading {
    struct config config; /* First, so that a field at offset 0 is handed the whole reading. */
    const char *path;
    struct mention *mentions;
    size_t mention_count;
};

static void config_clear(void *block)
{
    struct config *config = block;
    texts_free(&config->roots);
    texts_free(&config->warm);
    texts_free(&config->origins);
    free(config->store);
    free(config->listen);
    free(config->log_level);
    free(config->profiles.bases);
    atlas_settings_free(&config->atlases);
    budgets_free(&config->budgets);
    free(config->variants.added);
    release(config->rules);
    release(config->warnings);
    release(config->unusable_root);
    release(config->unusable_store);
}

static const struct config defaults = { .memory_budget = 512 * MEBIBYTE,
                                        .store_budget = 4096 * MEBIBYTE,
                                        .idle_profile_time = 600 * SECOND };

struct config *config_default(void)
{
    return memcpy(shared_new(sizeof defaults, config_clear), &defaults, sizeof defaults);
}

/* A base's fidelity may go unused by one who asks for that base in another container. */
static bool has_idle_fidelity(const struct config *config, const struct profile *profile)
{
    if (profile->fidelity <= 0 || atlasd_containers[profile->container].is_searched ||
        (strstr(profile->name, ",container=") && !strstr(profile->name, ",fidelity=")))
        return false;
    return !atlas_settings_name_searched_container(&config->atlases);
}

bool config_profile(const struct config *config, const char *text, struct profile *profile,
                    struct error *err)
{
    err->code = err->line = 0;
    if (!atlasd_profile_parse(&config->profiles, text, profile, err->message, sizeof err->message))
        return false;
    return !has_idle_fidelity(config, profile) ||
           error_set(err, 0,
                     "fidelity is for the containers png8, webp, avif and auto; add one, such as "
                     "container=auto");
}

static void mention(struct reading *reading, const struct document *document, int kind,
                    const char *text)
{
    ARRAY_PUSH(reading->mentions, reading->mention_count,
               (struct mention){ kind, xstrdup(text), document->line });
}

static void locate(const struct reading *reading, const struct document *document, char **path,
                   struct problem **unusable)
{
    if (!*unusable && location_is_foreign(reading->path, *path))
        *unusable = problem_new(SEVERITY_ERROR, path_name(reading->path), document->line,
                                "\"%s\" has %s, an absolute path that only Windows has; write it "
                                "relative to this file, so that it works on every system",
                                document->key, *path);
    char *location = location_from_config(reading->path, *path);
    free(*path);
    *path = location;
}

static bool read_roots(struct document *document, json_t *value, void *context)
{
    struct reading *reading = context;
    struct config *config = &reading->config;
    bool ok = document_read_texts(document, value, &config->roots);
    for (size_t i = 0; ok && i < config->roots.count; i++)
        locate(reading, document, &config->roots.items[i], &config->unusable_root);
    return ok;
}

static bool read_store(struct document *document, json_t *value, void *context)
{
    struct reading *reading = context;
    bool ok = document_read_text(document, value, &reading->config.store);
    if (ok)
        locate(reading, document, &reading->config.store, &reading->config.unusable_store);
    return ok;
}

static bool read_warm(struct document *document, json_t *value, void *context)
{
    struct reading *reading = context;
    bool ok = document_read_texts(document, value, &reading->config.warm);
    for (size_t i = 0; i < reading->config.warm.count; i++)
        mention(reading, document, OF_PROFILE, reading->config.warm.items[i]);
    return ok;
}

static bool read_screen(struct document *document, json_t *value, void *target)
{
    char *text = document_spell(value);
    double sides[2];
    bool ok = text && fields_read_numbers(text, "xX,", sides, 2) == 2;
    for (int axis = 0; ok && axis < 2; axis++) {
        ok = sides[axis] >= 1 && sides[axis] <= PROFILE_MAX_SCREEN &&
             sides[axis] == (int)sides[axis];
        ((int *)target)[axis] = ok ? (int)sides[axis] : 0;
    }
    free(text);
    return ok || document_expected(document, "[width, height], each from 1 to 16384");
}

static bool read_factor(struct document *document, json_t *value, void *target)
{
    double factor = *(double *)target = json_number_value(value);
    return (factor >= 1.0 / PROFILE_MAX_SCALE && factor <= PROFILE_MAX_SCALE) ||
           document_expected(document, "a number from 0.0625 to 16");
}

static bool read_mebibytes(struct document *document, json_t *value, void *target)
{
    double number = json_number_value(value);
    if (number < 1 || number > 1e9)
        return document_expected(document, "a number of MiB, at least 1");
    *(int64_t *)target = (int64_t)(number * MEBIBYTE);
    return true;
}

static bool read_seconds(struct document *document, json_t *value, void *target)
{
    double number = json_number_value(value);
    if (number < 0.1 || number > 1e9)
        return document_expected(document, "a number of seconds, at least 0.1");
    *(int64_t *)target = (int64_t)(number * SECOND);
    return true;
}

/* It goes into URLs and file names as it is. */
static bool copy_name(struct document *document, const char *text, char name[PROFILE_NAME_SIZE])
{
    bool ok = isalpha((unsigned char)text[0]) && strlen(text) < PROFILE_NAME_SIZE;
    for (const char *c = text; ok && *c; c++)
        ok = isalnum((unsigned char)*c) || *c == '_' || *c == '-';
    if (!ok)
        return error_at(
            document->err, document->line,
            "the name \"%s\" must be a letter and then up to 30 letters, digits, - or _", text);
    memcpy(name, text, strlen(text) + 1);
    return true;
}

static bool read_variants(struct document *document, json_t *value, void *target)
{
    struct variant_rules *rules = target;
    rules->are_off = json_is_false(value);
    if (!json_is_boolean(value) && !json_is_object(value))
        return document_expected(document, "false, or names with their densities: {\"tv\": 3}");
    const char *name;
    json_t *density;
    json_object_foreach (value, name, density) {
        document_enter(document, name);
        struct variant variant = { 0 };
        if (!copy_name(document, name, variant.name) ||
            !read_factor(document, density, &variant.density))
            return false;
        ARRAY_PUSH(rules->added, rules->added_count, variant);
    }
    return true;
}

static bool read_variant_order(struct document *document, json_t *value, struct reading *reading,
                               struct variant_order *order)
{
    struct texts names = { 0 };
    bool ok =
        document_read_texts(document, value, &names) &&
        (names.count <= PROFILE_MAX_VARIANTS || document_expected(document, "at most 8 names"));
    *order = (struct variant_order){ 0 };
    for (size_t i = 0; ok && i < names.count; i++) {
        snprintf(order->names[i], sizeof order->names[i], "%s", names.items[i]);
        mention(reading, document, OF_VARIANT, names.items[i]);
    }
    texts_free(&names);
    return ok;
}

/* Whether a container or a fidelity suits depends on the other overrides, so that waits for all of
 * them. */
static bool check_override(struct document *document, struct reading *reading, const char *key,
                           const char *text, const struct profile_base *base)
{
    if (strcmp(key, "container") == 0) {
        mention(reading, document, OF_PROFILE, base->name);
        return true;
    }
    if (strcmp(key, "fidelity") == 0)
        mention(reading, document, OF_PROFILE, base->name);
    char *alone = xformat("full,%s=%s", key, text);
    struct profile profile;
    *document->err = (struct error){ .line = document->line };
    bool ok = atlasd_profile_parse(&(struct profile_space){ 0 }, alone, &profile,
                                   document->err->message, sizeof document->err->message);
    free(alone);
    return ok;
}

static bool add_override(struct document *document, struct reading *reading, const char *key,
                         json_t *value, struct profile_base *base)
{
    char *spelled = document_spell(value);
    const char *text = spelled && !strchr(spelled, ',') ? spelled : "";
    size_t used = strlen(base->overrides);
    size_t room = sizeof base->overrides - used;
    int length = snprintf(base->overrides + used, room, "%s%s=%s", used ? "," : "", key, text);
    bool ok = check_override(document, reading, key, text, base) &&
              ((size_t)length < room ||
               error_at(document->err, document->line, "a profile has at most %d characters",
                        PROFILE_TEXT_SIZE - 1));
    free(spelled);
    return ok;
}

static bool read_atlas(struct document *document, json_t *members, struct atlas_setting *setting)
{
    if (!json_is_object(members))
        return document_expected(document, "an object, such as {\"max\": 1024}");
    const char *keys[32] = { 0 }, *key;
    for (size_t i = 0; atlasd_profile_key_at(i); i++)
        keys[i] = atlasd_profile_key_at(i);
    json_t *value;
    json_object_foreach (members, key, value) {
        document_enter(document, key);
        int index = fields_find_key(key, keys, document->err);
        char *text = document_spell(value);
        bool ok =
            index >= 0 && atlas_setting_add(setting, keys[index],
                                            text && !strchr(text, ',') ? text : "", document->err);
        document->err->line = document->line;
        free(text);
        if (!ok)
            return false;
    }
    return true;
}

static bool read_atlases_of(struct document *document, json_t *value, const char *base,
                            struct atlas_settings *settings)
{
    if (!json_is_object(value))
        return document_expected(document,
                                 "overrides by atlas, such as {\"ui*\": {\"max\": 1024}}");
    const char *glob;
    json_t *members;
    json_object_foreach (value, glob, members) {
        document_enter(document, glob);
        if (settings->count == MOST_ATLAS_SETTINGS)
            return error_at(document->err, document->line,
                            "\"atlases\" has more entries than the limit of %d",
                            MOST_ATLAS_SETTINGS);
        struct atlas_setting setting = { .line = document->line };
        snprintf(setting.base, sizeof setting.base, "%s", base);
        if (!read_atlas(document, members, &setting))
            return false;
        setting.glob = name_normalize(glob);
        ARRAY_PUSH(settings->items, settings->count, setting);
    }
    return true;
}

static bool read_atlases(struct document *document, json_t *value, void *target)
{
    return read_atlases_of(document, value, "", target);
}

static bool read_base_member(struct document *document, json_t *value, struct reading *reading,
                             struct profile_base *base)
{
    enum { SCREEN, DENSITY, VARIANTS, ATLASES, OWN_KEYS };
    const char *keys[32] = {
        [SCREEN] = "screen", [DENSITY] = "density", [VARIANTS] = "variants", [ATLASES] = "atlases"
    };
    for (size_t i = 0; atlasd_profile_key_at(i); i++)
        keys[OWN_KEYS + i] = atlasd_profile_key_at(i);
    int index = fields_find_key(document->key, keys, document->err);
    document->err->line = document->line;

    if (index == SCREEN)
        return read_screen(document, value, base->screen);
    if (index == ATLASES)
        return read_atlases_of(document, value, base->name, &reading->config.atlases);
    if (index == VARIANTS)
        return read_variant_order(document, value, reading, &base->variants);
    if (index == DENSITY || (index >= 0 && strcmp(keys[index], "scale") == 0)) {
        base->scale = base->density = 0;
        if (index == DENSITY)
            mention(reading, document, OF_PROFILE, base->name);
        return read_factor(document, value, index == DENSITY ? &base->density : &base->scale);
    }
    return index >= 0 && add_override(document, reading, keys[index], value, base);
}

/* A build names files and folders after its profiles. */
static void warn_of_name(struct reading *reading, const struct document *document, const char *name)
{
    struct error err;
    bool is_good = portability_check_name(name, &err);
    const struct profile_base *other;
    for (size_t i = 0; is_good && (other = atlasd_profile_base_at(&reading->config.profiles, i));
         i++)
        if (strcasecmp(other->name, name) == 0 && strcmp(other->name, name) != 0)
            is_good = error_set(&err, 0, "it differs only in case from \"%s\"", other->name);
    if (is_good)
        return;
    char *key = xformat(KEY_JOIN "profile" KEY_JOIN "%s", name);
    map_give(&reading->config.warnings, key,
             problem_new(SEVERITY_WARNING, path_name(reading->path), document->line,
                         "a build names files after the profile \"%s\", but %s; rename it", name,
                         err.message));
    free(key);
}

static bool read_bases(struct document *document, json_t *value, void *context)
{
    struct reading *reading = context;
    struct profile_space *space = &reading->config.profiles;
    if (!json_is_object(value))
        return document_expected(document, "an object of profiles by name");
    const char *name, *key;
    json_t *members, *member;
    json_object_foreach (value, name, members) {
        document_enter(document, name);
        const struct profile_base *built_in = atlasd_profile_base_named(space, name);
        struct profile_base base = built_in ? *built_in : (struct profile_base){ .scale = 0 };
        if (!copy_name(document, name, base.name))
            return false;
        warn_of_name(reading, document, name);
        if (!json_is_object(members))
            return document_expected(document, "an object, such as {\"screen\": [1280, 720]}");
        json_object_foreach (members, key, member) {
            document_enter(document, key);
            if (!read_base_member(document, member, reading, &base))
                return false;
        }
        ARRAY_PUSH(space->bases, space->base_count, base);
    }
    return true;
}

bool config_read_rule(struct document *document, json_t *members, struct ruleset *ruleset)
{
    struct rule *rule = ruleset_add(ruleset, 0, document->err);
    if (!rule)
        return false;
    const char *key;
    json_t *value;
    json_object_foreach (members, key, value) {
        document_enter(document, key);
        rule->line = rule->line ? rule->line : document->line;
        char *text = document_spell(value);
        bool ok = json_is_null(value) ? document_expected(document, "given a value, or left out")
                  : rule_takes_exact_name(key)
                      ? rule_set(rule, key, text ? text : "", document->err)
                      : document_check_escapes(document, value) &&
                            rule_set(rule, key, text ? fields_trim(text) : "", document->err);
        document->err->line = document->line;
        free(text);
        if (!ok)
            return false;
    }
    bool ok = rule_check(rule, document->err);
    document->err->line = rule->line;
    return ok;
}

static bool read_rules(struct document *document, json_t *value, void *context)
{
    struct reading *reading = context;
    bool is_list = json_is_array(value);
    for (size_t i = 0; i < json_array_size(value); i++)
        is_list = is_list && json_is_object(json_array_get(value, i));
    if (!is_list)
        return document_expected(
            document, "a list of objects, such as [{\"glob\": \"*.png\", \"trim\": false}]");

    release(reading->config.rules);
    reading->config.rules = ruleset_new(path_name(reading->path));
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!config_read_rule(document, json_array_get(value, i), reading->config.rules))
            return false;
    ruleset_index(reading->config.rules);
    return true;
}

static bool read_log_level(struct document *document, json_t *value, void *target)
{
    enum log_level level;
    if (!json_is_string(value) || !log_level_named(json_string_value(value), &level))
        return document_expected(document, LOG_LEVEL_NAMES);
    return document_read_text(document, value, target);
}

static const struct field settings[] = {
    { "$schema", NULL, 0 },
    { "roots", read_roots, 0 },
    { "store", read_store, 0 },
    { "listen", document_read_text, offsetof(struct config, listen) },
    { "poll", document_read_switch, offsetof(struct config, poll) },
    { "require_token", document_read_switch, offsetof(struct config, require_token) },
    { "edit", document_read_switch, offsetof(struct config, edit) },
    { "origins", document_read_texts, offsetof(struct config, origins) },
    { "warm", read_warm, 0 },
    { "memory_budget", read_mebibytes, offsetof(struct config, memory_budget) },
    { "store_budget", read_mebibytes, offsetof(struct config, store_budget) },
    { "idle_profile_seconds", read_seconds, offsetof(struct config, idle_profile_time) },
    { "log_level", read_log_level, offsetof(struct config, log_level) },
    { "art_screen", read_screen, offsetof(struct config, profiles.art_screen) },
    { "art_density", read_factor, offsetof(struct config, profiles.art_density) },
    { "profiles", read_bases, 0 },
    { "atlases", read_atlases, offsetof(struct config, atlases) },
    { "budgets", budgets_read, offsetof(struct config, budgets) },
    { "variants", read_variants, offsetof(struct config, variants) },
    { "rules", read_rules, 0 },
    { NULL, NULL, 0 },
};

static bool check_mention(const struct config *config, const struct mention *mention,
                          struct error *err)
{
    struct profile profile;
    struct variant variant;
    bool ok =
        mention->kind == OF_PROFILE
            ? config_profile(config, mention->text, &profile, err)
            : variant_named(&config->variants, mention->text, strlen(mention->text), &variant) ||
                  error_set(err, 0,
                            "unknown variant \"%s\"; use iphone, iphonehd, ipad, ipadhd or "
                            "@Nx, or add it to \"variants\"",
                            mention->text);
    err->line = mention->line;
    return ok;
}

struct config *config_parse(const char *path, struct bytes text, struct error *err)
{
    struct document document;
    if (!document_open(&document, text, err))
        return NULL;
    struct reading reading = { .config = defaults, .path = path };
    reading.config.digest = digest_of(text.data, text.size);
    bool ok = document_read_object(&document, document.root, settings, &reading);
    json_decref(document.root);
    for (size_t i = 0; i < reading.mention_count; i++) {
        ok = ok && check_mention(&reading.config, &reading.mentions[i], err);
        free(reading.mentions[i].text);
    }
    free(reading.mentions);
    for (size_t i = 0; ok && i < reading.config.budgets.count; i++) {
        const struct budget *budget = &reading.config.budgets.items[i];
        ok = check_mention(&reading.config,
                           &(struct mention){ OF_PROFILE, budget->profile, budget->line }, err);
    }
    if (!ok) {
        config_clear(&reading.config);
        return NULL;
    }

    struct config *config = config_default();
    *config = reading.config;
    return config;
}
