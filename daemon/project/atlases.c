#include "project/atlases.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/geometry.h"
#include "base/glob.h"
#include "project/names.h"

#define IDLE_KEY KEY_JOIN "idle atlas setting" KEY_JOIN

void atlas_settings_free(struct atlas_settings *settings)
{
    for (size_t i = 0; i < settings->count; i++)
        free(settings->items[i].glob);
    free(settings->items);
}

bool atlas_setting_add(struct atlas_setting *setting, const char *key, const char *value,
                       struct error *err)
{
    if (strcmp(key, "scale") == 0)
        return error_set(err, 0,
                         "scale cannot differ by atlas, since a game draws them all at the "
                         "profile's; give the atlas's files a rule with \"scale\"");
    const char *before = setting->overrides;
    char *list = xformat("%s%s%s=%s", before, *before ? "," : "", key, value);
    char *text = xformat("full,%s", list);
    struct profile profile = { 0 };
    *err = (struct error){ 0 };
    /* Unless it states its texture, whether its container suits depends on the profile. */
    bool ok = strstr(list, "texture=")
                  ? atlasd_profile_parse(&(struct profile_space){ 0 }, text, &profile, err->message,
                                         sizeof err->message)
                  : atlasd_profile_override(&profile, list, err->message, sizeof err->message);
    if (ok)
        snprintf(setting->overrides, sizeof setting->overrides, "%s", list);
    free(text);
    free(list);
    return ok;
}

bool atlas_glob_matches(const char *glob, const char *atlas)
{
    return strcmp(glob, atlas) == 0 || glob_matches_any_case(glob, atlas);
}

/* Later turns win: globs and then whole names, first of all profiles and then of this one. */
enum { TURNS = 4, NEVER_ITS_TURN = -1 };

static int turn_of(const struct atlas_setting *setting, const struct profile *profile,
                   const char *atlas)
{
    size_t length = strcspn(profile->name, ",");
    if (*setting->base &&
        (strlen(setting->base) != length || strncmp(setting->base, profile->name, length) != 0))
        return NEVER_ITS_TURN;
    if (!atlas_glob_matches(setting->glob, atlas))
        return NEVER_ITS_TURN;
    return (*setting->base ? 2 : 0) + (strcmp(setting->glob, atlas) == 0);
}

static void apply(const struct atlas_setting *setting, struct profile *profile)
{
    struct profile before = *profile;
    struct error err;
    profile->container = CONTAINER_USUAL;
    atlasd_profile_override(profile, setting->overrides, err.message, sizeof err.message);
    if (!profile->container && profile->texture == before.texture)
        profile->container = before.container;
}

bool atlas_settings_name_searched_container(const struct atlas_settings *settings)
{
    for (size_t i = 0; i < settings->count; i++) {
        struct profile profile = { 0 };
        apply(&settings->items[i], &profile);
        if (atlasd_containers[profile.container].is_searched)
            return true;
    }
    return false;
}

struct profile atlas_profile(const struct atlas_settings *settings, const struct profile *profile,
                             const char *atlas)
{
    struct profile own = *profile;
    signed char turns[MOST_ATLAS_SETTINGS];
    for (size_t i = 0; i < settings->count; i++)
        turns[i] = (signed char)turn_of(&settings->items[i], profile, atlas);
    for (int turn = 0; turn < TURNS; turn++)
        for (size_t i = 0; i < settings->count; i++)
            if (turns[i] == turn)
                apply(&settings->items[i], &own);
    atlasd_profile_apply_pins(&own);

    if (profile->limit)
        own.limit = MIN(own.limit, profile->limit);
    if (own.limit)
        own.max = MIN(own.max, own.limit);
    if (atlasd_textures[own.texture].blends_blocks || atlasd_textures[own.compressed].blends_blocks)
        own.premultiply = false;
    return own;
}

void atlas_settings_review(const struct atlas_settings *settings, const struct map *atlases,
                           struct map **problems)
{
    struct map *idle = NULL, *before = retain(*problems);
    for (size_t i = 0; i < settings->count; i++) {
        const struct atlas_setting *setting = &settings->items[i];
        bool is_used = map_find(atlases, setting->glob);
        MAP_EACH (atlas, is_used ? NULL : atlases)
            is_used = is_used || atlas_glob_matches(setting->glob, atlas->key);
        if (is_used)
            continue;
        char *key = xformat(IDLE_KEY "%zu", i);
        map_set(&idle, key, NULL);
        problems_put(problems, key,
                     problem_new(SEVERITY_WARNING, CONFIG_NAME, setting->line,
                                 "\"%s\" in \"atlases\" matches no atlas%s", setting->glob,
                                 nearest_key(atlases, setting->glob).text));
        free(key);
    }
    MAP_EACH_WITH_PREFIX (entry, before, IDLE_KEY)
        if (!map_find(idle, entry->key))
            map_remove(problems, entry->key);
    release(before);
    release(idle);
}
