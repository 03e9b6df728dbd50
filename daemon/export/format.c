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

bool format_profile(const struct format *format, const struct config *config, const char *asked,
                    struct profile *profile, struct error *err)
{
    if (!config_profile(config, asked, profile, err))
        return false;
    if (!format || !format->loader)
        return true;
    char *for_loader = loader_overrides(format->loader, profile, err);
    if (!for_loader)
        return error_set(err, 0, "the format %s cannot have this profile: %s", format->name,
                         err->message);
    bool ok = apply_overrides(format->overrides, config, profile, err) &&
              apply_overrides(for_loader, config, profile, err);
    free(for_loader);
    return ok;
}
