#include "protocol/profile.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const struct profile_base bases[] = {
    { "full", 1 },
    { "half", 0.5 },
    { "quarter", 0.25 },
};

enum value_type { VALUE_SCALE, VALUE_PAGE_SIDE, VALUE_PADDING, VALUE_SWITCH };

static const struct override {
    const char *key;
    enum value_type type;
    size_t offset;
} overrides[] = {
    { "scale", VALUE_SCALE, offsetof(struct profile, scale) },
    { "max", VALUE_PAGE_SIDE, offsetof(struct profile, max) },
    { "padding", VALUE_PADDING, offsetof(struct profile, padding) },
    { "trim", VALUE_SWITCH, offsetof(struct profile, trim) },
    { "pot", VALUE_SWITCH, offsetof(struct profile, pot) },
    { "square", VALUE_SWITCH, offsetof(struct profile, square) },
    { "rotate", VALUE_SWITCH, offsetof(struct profile, rotate) },
    { "premultiply", VALUE_SWITCH, offsetof(struct profile, premultiply) },
};

struct complaint {
    char *text;
    size_t size;
};

/* Adds to the complaint, and gives false. */
__attribute__((format(printf, 2, 3))) static bool complain(struct complaint why, const char *format,
                                                           ...)
{
    size_t used = strlen(why.text);
    va_list args;
    va_start(args, format);
    vsnprintf(why.text + used, why.size - used, format, args);
    va_end(args);
    return false;
}

/* Not strtod, which follows the game's locale and takes `inf`. Gives -1 for what is no number. */
static double read_number(const char *text)
{
    double digits = 0;
    double divisor = 1;
    const char *point = strchr(text, '.');
    for (const char *c = text; *c; c++) {
        if (c == point)
            continue;
        if (*c < '0' || *c > '9')
            return -1;
        digits = digits * 10 + (*c - '0');
        divisor *= point && c > point ? 10 : 1;
    }
    return strlen(text) > (point != NULL) ? digits / divisor : -1;
}

static bool is_whole_between(double number, int low, int high)
{
    return number >= low && number <= high && number == (int)number;
}

static bool set_value(struct profile *profile, const struct override *override, const char *value,
                      struct complaint why)
{
    void *field = (char *)profile + override->offset;
    double number = read_number(value);
    switch (override->type) {
    case VALUE_SCALE:
        *(double *)field = number;
        return (number > 0 && number <= PROFILE_MAX_SCALE) ||
               complain(why, "scale must be above 0 and at most %d", PROFILE_MAX_SCALE);
    case VALUE_PAGE_SIDE:
        if (!is_whole_between(number, PROFILE_MIN_PAGE, PROFILE_MAX_PAGE))
            return complain(why, "max must be a whole number from %d to %d", PROFILE_MIN_PAGE,
                            PROFILE_MAX_PAGE);
        *(int *)field = (int)number;
        profile->max_is_limit = true;
        return true;
    case VALUE_PADDING:
        if (!is_whole_between(number, 0, PROFILE_MAX_PADDING) || (int)number % 2)
            return complain(why, "padding must be an even number from 0 to %d",
                            PROFILE_MAX_PADDING);
        *(int *)field = (int)number;
        return true;
    case VALUE_SWITCH:
        *(bool *)field = strcmp(value, "yes") == 0;
        return *(bool *)field || strcmp(value, "no") == 0 ||
               complain(why, "%s must be yes or no", override->key);
    }
    return false;
}

static bool apply_override(struct profile *profile, char *field, struct complaint why)
{
    char *value = field + strcspn(field, "=");
    if (*value)
        *value++ = 0;
    for (size_t i = 0; i < COUNT(overrides); i++)
        if (strcmp(field, overrides[i].key) == 0)
            return set_value(profile, &overrides[i], value, why) ||
                   complain(why, ", not \"%s\"", value);

    complain(why, "unknown key \"%s\" in the profile; the keys are ", field);
    for (size_t i = 0; i < COUNT(overrides); i++)
        complain(why, "%s%s", i ? ", " : "", overrides[i].key);
    return false;
}

const struct profile_base *atlasd_profile_base(size_t index)
{
    return index < COUNT(bases) ? &bases[index] : NULL;
}

static bool apply_base(struct profile *profile, const char *name, struct complaint why)
{
    for (size_t i = 0; i < COUNT(bases); i++) {
        if (strcmp(name, bases[i].name) != 0)
            continue;
        profile->scale = bases[i].scale;
        profile->screen[0] = (int)(1920 * profile->scale);
        profile->screen[1] = (int)(1080 * profile->scale);
        return true;
    }
    complain(why, "unknown profile \"%s\"; the profiles are ", name);
    for (size_t i = 0; i < COUNT(bases); i++)
        complain(why, "%s%s", i ? ", " : "", bases[i].name);
    return false;
}

/* Ends the field that starts at *rest, and moves *rest to the next one or to NULL. */
static char *next_field(char **rest)
{
    char *field = *rest;
    *rest = strchr(field, ',');
    if (*rest)
        *(*rest)++ = 0;
    return field;
}

bool atlasd_profile_parse(const char *text, struct profile *profile, char *why_text,
                          size_t why_size)
{
    struct complaint why = { why_text, why_size };
    why_text[0] = 0;
    char fields[PROFILE_TEXT_SIZE];
    if (strlen(text) >= sizeof fields)
        return complain(why, "a profile has at most %d characters", PROFILE_TEXT_SIZE - 1);

    *profile = (struct profile){ .max = 2048, .padding = 2, .trim = true };
    memcpy(profile->name, text, strlen(text) + 1);
    char *rest = memcpy(fields, text, strlen(text) + 1);
    bool ok = apply_base(profile, next_field(&rest), why);
    while (ok && rest)
        ok = apply_override(profile, next_field(&rest), why);
    return ok;
}
