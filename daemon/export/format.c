#include "export/format.h"

#include <stdlib.h>
#include <string.h>

extern const struct format pixi_format;
extern const struct format phaser_format;
extern const struct format json_format;
extern const struct format libgdx_format;
extern const struct format starling_format;
extern const struct format cocos_format;
extern const struct format cocos2_format;
extern const struct format pkgjson_format;
extern const struct format pkgjson_compact_format;
extern const struct format mkatlas_format;
extern const struct format c_format;

static const struct format *const formats[] = {
    &pixi_format,  &phaser_format, &json_format,    &libgdx_format,          &starling_format,
    &cocos_format, &cocos2_format, &pkgjson_format, &pkgjson_compact_format, &mkatlas_format,
    &c_format,     NULL,
};

const char *format_name_at(size_t index)
{
    const char *name = NATIVE_FORMAT;
    for (size_t i = 0; name && i < index; i++)
        name = formats[i] ? formats[i]->name : NULL;
    return name;
}

bool format_find(const char *name, const struct format **format, struct error *err)
{
    error_set(err, 0, "unknown format \"%.64s\"; the formats are", name);
    for (size_t i = 0; format_name_at(i); i++) {
        if (strcmp(name, format_name_at(i)) == 0) {
            *format = i ? formats[i - 1] : NULL;
            return true;
        }
        error_set(err, 0, "%s%s %s", err->message, i ? "," : "", format_name_at(i));
    }
    return false;
}

static bool apply_overrides(const char *list, const struct config *config, struct profile *profile,
                            struct error *err)
{
    bool ok = true;
    for (const char *rest = list; ok && rest && *rest;) {
        size_t length = strcspn(rest, ",");
        char *text = xformat("%s,%.*s", profile->name, (int)length, rest);
        struct profile changed;
        ok = config_profile(config, text, &changed, err);
        if (ok && !atlasd_profile_same_settings(profile, &changed))
            *profile = changed;
        free(text);
        rest += length + (rest[length] == ',');
    }
    return ok;
}

/* Pins those of the overrides that would change the atlas. */
static bool pin(const char *scope, const char *list, const char *atlas, const struct config *config,
                struct profile *profile, struct error *err)
{
    bool ok = true;
    for (const char *rest = list; ok && rest && *rest;) {
        size_t length = strcspn(rest, ",");
        char *text = xformat("%s,%s.%.*s", profile->name, scope, (int)length, rest);
        struct profile own = atlas_profile(&config->atlases, profile, atlas), changed = own;
        ok = atlasd_profile_override(&changed, text + strlen(text) - length, err->message,
                                     sizeof err->message) &&
             (atlasd_profile_same_settings(&own, &changed) ||
              config_profile(config, text, profile, err));
        free(text);
        rest += length + (rest[length] == ',');
    }
    return ok;
}

/* As loader_overrides, but a container that the loader cannot read gives way to one that it can. */
static char *overrides_in_any_container(const struct loader *loader, struct profile own)
{
    struct error err;
    char *list = loader_overrides(loader, &own, &err);
    for (enum container container = CONTAINER_PNG; !list && container < CONTAINER_COUNT;
         container++) {
        own.container = container;
        list = loader_overrides(loader, &own, &err);
    }
    return list;
}

/* What the format cannot draw beats what the config says of an atlas. */
static bool pin_for_atlas(const struct format *format, const char *atlas,
                          const struct config *config, struct profile *profile, struct error *err)
{
    bool ok = pin(PROFILE_PIN_ALL, format->overrides, atlas, config, profile, err);
    if (atlasd_containers[atlas_profile(&config->atlases, profile, atlas).container].is_searched)
        ok = ok && pin(PROFILE_PIN_ALL, loader_search_overrides(format->loader), atlas, config,
                       profile, err);
    for (bool is_done = false, has_yielded = false; ok && !is_done; has_yielded = true) {
        struct profile own = atlas_profile(&config->atlases, profile, atlas);
        char *list = overrides_in_any_container(format->loader, own);
        is_done = list || has_yielded;
        if (!is_done)
            list = xformat("mipmaps=%d,texture=%s", profile->mip_levels,
                           atlasd_textures[profile->texture].name);
        ok = pin(atlasd_textures[own.texture].name, list, atlas, config, profile, err);
        free(list);
    }
    return ok;
}

bool format_profile(const struct format *format, const struct config *config, const char *asked,
                    struct profile *profile, struct error *err)
{
    if (!config_profile(config, asked, profile, err))
        return false;
    if (!format || !format->loader)
        return true;
    if (profile->container == CONTAINER_AUTO &&
        !apply_overrides(loader_search_overrides(format->loader), config, profile, err))
        return false;
    char *for_loader = loader_overrides(format->loader, profile, err);
    if (!for_loader)
        return error_set(err, 0, "the format %s cannot have this profile: %s", format->name,
                         err->message);
    bool ok = apply_overrides(format->overrides, config, profile, err) &&
              apply_overrides(for_loader, config, profile, err);
    free(for_loader);
    /* A glob stands for the atlases that it matches. */
    for (size_t i = 0; ok && i < config->atlases.count; i++)
        ok = pin_for_atlas(format, config->atlases.items[i].glob, config, profile, err);
    return ok;
}
