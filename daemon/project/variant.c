#include "project/variant.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "project/names.h"

#define FOLDER_PREFIX "resources-"

static const struct spelling {
    const char *text;
    struct variant variant;
    bool is_suffix; /* The others are too common at the end of ordinary names. */
} spellings[] = {
    { "iphone", { "iphone", 1 }, false },    { "phone", { "iphone", 1 }, false },
    { "sd", { "iphone", 1 }, false },        { "iphonehd", { "iphonehd", 2 }, true },
    { "hd", { "iphonehd", 2 }, true },       { "phonehd", { "iphonehd", 2 }, false },
    { "iphone4", { "iphonehd", 2 }, false }, { "iphone5hd", { "iphonehd", 2 }, true },
    { "ipad", { "ipad", 2 }, true },         { "tablet", { "ipad", 2 }, false },
    { "ipadhd", { "ipadhd", 4 }, true },     { "tablethd", { "ipadhd", 4 }, false },
};

static bool spells(const char *text, size_t length, const char *word)
{
    return strncasecmp(text, word, length) == 0 && !word[length];
}

static bool read_times(const char *text, size_t length, struct variant *variant)
{
    char number[8];
    if (length < 3 || length - 2 >= sizeof number || text[0] != '@' ||
        !strchr("xX", text[length - 1]))
        return false;
    snprintf(number, sizeof number, "%.*s", (int)length - 2, text + 1);
    double density = atlasd_parse_number(number);
    if (density < 1.0 / PROFILE_MAX_SCALE || density > PROFILE_MAX_SCALE)
        return false;
    *variant = (struct variant){ .density = density };
    snprintf(variant->name, sizeof variant->name, "@%gx", density);
    return true;
}

static bool find(const struct variant_rules *rules, const char *text, size_t length, bool as_suffix,
                 struct variant *variant)
{
    for (size_t i = 0; i < rules->added_count; i++) {
        if (spells(text, length, rules->added[i].name)) {
            *variant = rules->added[i];
            return true;
        }
    }
    for (size_t i = 0; i < ARRAY_LEN(spellings); i++) {
        if (spells(text, length, spellings[i].text) && (spellings[i].is_suffix || !as_suffix)) {
            *variant = spellings[i].variant;
            return true;
        }
    }
    return read_times(text, length, variant);
}

bool variant_named(const struct variant_rules *rules, const char *name, size_t length,
                   struct variant *variant)
{
    return find(rules, name, length, false, variant);
}

static void strip_suffix(const struct variant_rules *rules, char *name, struct variant *variant)
{
    char *end = name + (name_end_of_stem(name) - name);
    for (char *start = end - 1; start > name; start--) {
        bool is_dash = *start == '-';
        if ((is_dash || *start == '@') &&
            find(rules, start + is_dash, end - start - is_dash, true, variant)) {
            memmove(start, end, strlen(end) + 1);
            return;
        }
    }
}

char *variant_strip(const struct variant_rules *rules, const char *path, bool has_device_folders,
                    struct variant *variant)
{
    *variant = (struct variant){ 0 };
    char *name = xstrdup(path);
    if (rules->are_off)
        return name;

    const size_t prefix = strlen(FOLDER_PREFIX);
    char *part = name;
    for (char *slash; (slash = strchr(part, '/')); has_device_folders = false) {
        size_t length = slash - part;
        if ((has_device_folders && variant_named(rules, part, length, variant)) ||
            (strncasecmp(part, FOLDER_PREFIX, prefix) == 0 &&
             variant_named(rules, part + prefix, length - prefix, variant)))
            memmove(part, slash + 1, strlen(slash));
        else
            part = slash + 1;
    }
    strip_suffix(rules, part, variant);
    return name;
}
