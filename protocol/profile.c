#include "protocol/profile.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const struct profile_base built_in_bases[] = {
    { .name = "full", .scale = 1 },
    { .name = "half", .scale = 0.5 },
    { .name = "quarter", .scale = 0.25 },
    { .name = "android",
      .screen = { 480, 800 },
      .overrides = "compressed=etc1,pot=yes,square=yes,max=1024" },
    { .name = "iphone",
      .screen = { 640, 960 },
      .overrides = "compressed=pvrtc4,pot=yes,square=yes,max=1024" },
    { .name = "standard", .screen = { 320, 480 }, .density = 1, .variants = { { "iphone" } } },
    { .name = "hd", .screen = { 640, 960 }, .density = 2, .variants = { { "iphonehd" } } },
    { .name = "ipad",
      .screen = { 768, 1024 },
      .density = 2,
      .variants = { { "ipad", "iphonehd" } } },
    { .name = "ipadhd",
      .screen = { 1536, 2048 },
      .density = 4,
      .variants = { { "ipadhd", "ipad", "iphonehd" } } },
};

enum value_type {
    VALUE_SCALE,
    VALUE_SIDE,
    VALUE_PADDING,
    VALUE_LEVELS,
    VALUE_FIDELITY,
    VALUE_VERTICES,
    VALUE_SWITCH,
    VALUE_TEXTURE,
    VALUE_CONTAINER
};

static const struct override {
    const char *key;
    enum value_type type;
    size_t offset;
} overrides[] = {
    { "scale", VALUE_SCALE, offsetof(struct profile, scale) },
    { "compressed", VALUE_TEXTURE, offsetof(struct profile, compressed) },
    { "texture", VALUE_TEXTURE, offsetof(struct profile, texture) },
    { "container", VALUE_CONTAINER, offsetof(struct profile, container) },
    { "fidelity", VALUE_FIDELITY, offsetof(struct profile, fidelity) },
    { "webp", VALUE_SWITCH, offsetof(struct profile, webp) },
    { "avif", VALUE_SWITCH, offsetof(struct profile, avif) },
    { "mipmaps", VALUE_LEVELS, offsetof(struct profile, mip_levels) },
    { "max", VALUE_SIDE, offsetof(struct profile, max) },
    { "limit", VALUE_SIDE, offsetof(struct profile, limit) },
    { "padding", VALUE_PADDING, offsetof(struct profile, padding) },
    { "trim", VALUE_SWITCH, offsetof(struct profile, trim) },
    { "pot", VALUE_SWITCH, offsetof(struct profile, pot) },
    { "square", VALUE_SWITCH, offsetof(struct profile, square) },
    { "rotate", VALUE_SWITCH, offsetof(struct profile, rotate) },
    { "premultiply", VALUE_SWITCH, offsetof(struct profile, premultiply) },
    { "enlarge", VALUE_SWITCH, offsetof(struct profile, enlarge) },
    { "mesh", VALUE_VERTICES, offsetof(struct profile, mesh) },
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

double atlasd_parse_number(const char *text)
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

static const char *answer_at(int index)
{
    return index ? "yes" : "no";
}

static const char *texture_at(int index)
{
    return atlasd_textures[index].missing ? NULL : atlasd_textures[index].name;
}

static const char *container_at(int index)
{
    return atlasd_containers[index].missing ? NULL : atlasd_containers[index].name;
}

/* Gives -1 for a value that is none of the names. */
static int choose_name(const char *key, const char *value, const char *(*name_at)(int), int count,
                       struct complaint why)
{
    for (int i = 0; i < count; i++)
        if (name_at(i) && strcmp(value, name_at(i)) == 0)
            return i;
    complain(why, "%s must be one of", key);
    for (int i = 0; i < count; i++)
        if (name_at(i))
            complain(why, " %s%s", name_at(i), i + 1 < count ? "," : "");
    return -1;
}

static bool set_value(struct profile *profile, const struct override *override, const char *value,
                      struct complaint why)
{
    void *field = (char *)profile + override->offset;
    double number = atlasd_parse_number(value);
    int choice = -1;
    switch (override->type) {
    case VALUE_SCALE:
        *(double *)field = number;
        return (number > 0 && number <= PROFILE_MAX_SCALE) ||
               complain(why, "scale must be above 0 and at most %d", PROFILE_MAX_SCALE);
    case VALUE_SIDE:
        if (!is_whole_between(number, PROFILE_MIN_PAGE, PROFILE_MAX_PAGE))
            return complain(why, "%s must be a whole number from %d to %d", override->key,
                            PROFILE_MIN_PAGE, PROFILE_MAX_PAGE);
        *(int *)field = (int)number;
        return true;
    case VALUE_PADDING:
        if (!is_whole_between(number, 0, PROFILE_MAX_PADDING) || (int)number % 2)
            return complain(why, "padding must be an even number from 0 to %d",
                            PROFILE_MAX_PADDING);
        *(int *)field = (int)number;
        return true;
    case VALUE_LEVELS:
        number = strcmp(value, "yes") == 0 ? 2 : strcmp(value, "no") == 0 ? 0 : number;
        if (!is_whole_between(number, 0, TEXTURE_MAX_MIP_LEVELS))
            return complain(why, "mipmaps must be yes, no, or up to %d levels",
                            TEXTURE_MAX_MIP_LEVELS);
        *(int *)field = (int)number;
        return true;
    case VALUE_FIDELITY:
        if (strcmp(value, "lossless") == 0)
            number = PROFILE_LOSSLESS;
        else if (number < PROFILE_MIN_FIDELITY || number > PROFILE_MAX_FIDELITY)
            return complain(why, "fidelity must be lossless, or a PSNR from %d to %d dB",
                            PROFILE_MIN_FIDELITY, PROFILE_MAX_FIDELITY);
        *(double *)field = number;
        return true;
    case VALUE_VERTICES:
        if (strcmp(value, "no") == 0 || strcmp(value, "none") == 0)
            number = 0;
        else if (!is_whole_between(number, PROFILE_MIN_MESH, PROFILE_MAX_MESH))
            return complain(why, "mesh must be none, or a number of vertices from %d to %d",
                            PROFILE_MIN_MESH, PROFILE_MAX_MESH);
        *(int *)field = (int)number;
        return true;
    case VALUE_SWITCH:
        choice = choose_name(override->key, value, answer_at, 2, why);
        *(bool *)field = choice > 0;
        break;
    case VALUE_TEXTURE:
        /* One that this build lacks is not offered, but check_texture says why it is refused. */
        choice = atlasd_texture_named(value, strlen(value));
        if (choice == TEXTURE_COUNT)
            choice = choose_name(override->key, value, texture_at, TEXTURE_COUNT, why);
        *(enum texture *)field = choice;
        break;
    case VALUE_CONTAINER:
        choice = choose_name(override->key, value, container_at, CONTAINER_COUNT, why);
        *(enum container *)field = choice;
        break;
    }
    return choice >= 0;
}

bool atlasd_profile_same_settings(const struct profile *a, const struct profile *b)
{
    for (size_t i = 0; i < COUNT(overrides); i++) {
        enum value_type type = overrides[i].type;
        size_t size = type == VALUE_SCALE || type == VALUE_FIDELITY ? sizeof(double)
                      : type == VALUE_SWITCH                        ? sizeof(bool)
                                                                    : sizeof(int);
        if (memcmp((const char *)a + overrides[i].offset, (const char *)b + overrides[i].offset,
                   size) != 0)
            return false;
    }
    return true;
}

const char *atlasd_profile_key_at(size_t index)
{
    return index < COUNT(overrides) ? overrides[index].key : NULL;
}

/* Cuts the text at the first `separator`, and gives what follows it, or NULL. */
static char *cut_at(char *text, char separator)
{
    char *rest = strchr(text, separator);
    if (rest)
        *rest++ = 0;
    return rest;
}

static bool apply_override(struct profile *profile, char *key, struct complaint why)
{
    const char *value = cut_at(key, '=');
    value = value ? value : "";
    for (int i = CONTAINER_PNG; strcmp(key, "container") == 0 && i < CONTAINER_COUNT; i++)
        if (atlasd_containers[i].missing && strcmp(value, atlasd_containers[i].name) == 0)
            return complain(why, "%s", atlasd_containers[i].missing);
    for (size_t i = 0; i < COUNT(overrides); i++)
        if (strcmp(key, overrides[i].key) == 0)
            return set_value(profile, &overrides[i], value, why) ||
                   complain(why, "; not \"%s\"", value);

    complain(why, "unknown key \"%s\" in the profile; the keys are ", key);
    for (size_t i = 0; i < COUNT(overrides); i++)
        complain(why, "%s%s", i ? ", " : "", overrides[i].key);
    return false;
}

/* Gives a pin's override, and leaves in `item` what it is for. NULL if the item is no pin. */
static char *cut_pin(char *item)
{
    size_t length = strcspn(item, ".=");
    bool is_scope = strncmp(item, PROFILE_PIN_ALL ".", length + 1) == 0 ||
                    atlasd_texture_named(item, length) < TEXTURE_COUNT;
    return item[length] == '.' && is_scope ? cut_at(item, '.') : NULL;
}

static bool apply_overrides(struct profile *profile, char *list, struct complaint why)
{
    for (char *next; list; list = next) {
        next = cut_at(list, ',');
        struct profile unused;
        char *pinned = cut_pin(list);
        if (!apply_override(pinned ? &unused : profile, pinned ? pinned : list, why))
            return false;
        if (pinned && strcmp(pinned, "scale") == 0)
            return complain(why, "scale cannot differ by atlas");
    }
    return true;
}

bool atlasd_profile_override(struct profile *profile, const char *list, char *why_text,
                             size_t why_size)
{
    struct complaint why = { why_text, why_size };
    why_text[0] = 0;
    char copy[PROFILE_TEXT_SIZE];
    if (strlen(list) >= sizeof copy)
        return complain(why, "a profile has at most %d characters", PROFILE_TEXT_SIZE - 1);
    return !*list || apply_overrides(profile, memcpy(copy, list, strlen(list) + 1), why);
}

void atlasd_profile_apply_pins(struct profile *profile)
{
    /* Twice, since a pin may change the texture to one that an earlier pin is for. */
    for (int pass = 0; pass < 2; pass++) {
        char copy[PROFILE_TEXT_SIZE], unused[1] = "";
        for (char *item = memcpy(copy, profile->name, sizeof copy), *next; item; item = next) {
            next = cut_at(item, ',');
            char *pinned = cut_pin(item);
            if (pinned && (strcmp(item, PROFILE_PIN_ALL) == 0 ||
                           strcmp(item, atlasd_textures[profile->texture].name) == 0))
                apply_override(profile, pinned, (struct complaint){ unused, sizeof unused });
        }
    }
}

static const struct profile_base *find_base(const struct profile_base *bases, size_t count,
                                            const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, bases[i].name) == 0)
            return &bases[i];
    return NULL;
}

const struct profile_base *atlasd_profile_base_named(const struct profile_space *space,
                                                     const char *name)
{
    const struct profile_base *base = find_base(space->bases, space->base_count, name);
    return base ? base : find_base(built_in_bases, COUNT(built_in_bases), name);
}

const struct profile_base *atlasd_profile_base_at(const struct profile_space *space, size_t index)
{
    if (index < COUNT(built_in_bases))
        return atlasd_profile_base_named(space, built_in_bases[index].name);
    index -= COUNT(built_in_bases);
    for (size_t i = 0; i < space->base_count; i++)
        if (!find_base(built_in_bases, COUNT(built_in_bases), space->bases[i].name) && index-- == 0)
            return &space->bases[i];
    return NULL;
}

/* A few steps, so that the many sizes of phone share a few builds. */
static double scale_for_screen(const struct profile_space *space, const int screen[2])
{
    static const double steps[] = { 0.25, 0.375, 0.5, 0.75, 1, 1.5, 2, 3, 4 };
    const int *art = space->art_screen;
    if (!art[0])
        return 1;
    int side = screen[screen[1] < screen[0]];
    size_t step = 0;
    while (step + 1 < COUNT(steps) && steps[step] * art[art[1] < art[0]] < side)
        step++;
    return steps[step];
}

static bool apply_base(const struct profile_space *space, struct profile_base base,
                       struct profile *profile, struct complaint why)
{
    profile->scale = base.scale;
    if (base.density > 0)
        profile->scale = base.density / (space->art_density > 0 ? space->art_density : 1);
    if (profile->scale <= 0)
        profile->scale = base.screen[0] ? scale_for_screen(space, base.screen) : 1;
    memcpy(profile->screen, base.screen, sizeof base.screen);
    profile->variants = base.variants;
    return apply_overrides(profile, base.overrides[0] ? base.overrides : NULL, why);
}

static bool apply_named_base(const struct profile_space *space, char *name, struct profile *profile,
                             struct complaint why)
{
    const struct profile_base *base = atlasd_profile_base_named(space, name);
    if (base)
        return apply_base(space, *base, profile, why);

    if (name[0] >= '0' && name[0] <= '9' && strchr(name, 'x')) {
        double height = atlasd_parse_number(cut_at(name, 'x'));
        double width = atlasd_parse_number(name);
        if (!is_whole_between(width, 1, PROFILE_MAX_SCREEN) ||
            !is_whole_between(height, 1, PROFILE_MAX_SCREEN))
            return complain(why, "a screen is WxH, each a whole number from 1 to %d",
                            PROFILE_MAX_SCREEN);
        return apply_base(space, (struct profile_base){ .screen = { (int)width, (int)height } },
                          profile, why);
    }
    complain(why, "unknown profile \"%s\"; the profiles are ", name);
    for (size_t i = 0; (base = atlasd_profile_base_at(space, i)); i++)
        complain(why, "%s, ", base->name);
    return complain(why, "and any WxH such as 1170x2532");
}

static void derive_screen(const struct profile_space *space, struct profile *profile)
{
    static const int usual_screen[] = { 1920, 1080 };
    const int *art = space->art_screen[0] ? space->art_screen : usual_screen;
    for (int axis = 0; axis < 2; axis++) {
        int scaled = (int)(art[axis] * profile->scale + 0.5);
        profile->screen[axis] = scaled ? scaled : 1;
    }
}

static bool check_texture(const struct profile *profile, enum texture texture, struct complaint why)
{
    const struct texture_format *format = &atlasd_textures[texture];
    if (format->missing)
        return complain(why, "%s", format->missing);
    /* Its clear texels keep their neighbours' colour, which premultiplied blending would show. */
    if (profile->premultiply && format->blends_blocks)
        return complain(why, "%s cannot be premultiplied without halos; use premultiply=no",
                        format->name);
    return true;
}

/* Atlases that a rule keeps from the profile's format get their usual container, so one of the two
 * formats is enough. */
static bool check_container(const struct profile *profile, struct complaint why)
{
    enum container wanted = profile->container;
    bool has_mipmaps = profile->mip_levels > 0;
    if (!wanted || atlasd_texture_container(profile->texture, wanted, has_mipmaps) == wanted ||
        (profile->compressed &&
         atlasd_texture_container(profile->compressed, wanted, has_mipmaps) == wanted))
        return true;
    complain(why, "the container %s cannot hold %s%s; use one of", atlasd_containers[wanted].name,
             atlasd_textures[profile->texture].name, has_mipmaps ? " with mipmaps" : "");
    for (enum container other = CONTAINER_PNG; other < CONTAINER_COUNT; other++)
        if (container_at(other) &&
            atlasd_texture_container(profile->texture, other, has_mipmaps) == other)
            complain(why, " %s", atlasd_containers[other].name);
    return false;
}

bool atlasd_profile_parse(const struct profile_space *space, const char *text,
                          struct profile *profile, char *why_text, size_t why_size)
{
    struct complaint why = { why_text, why_size };
    why_text[0] = 0;
    char base[PROFILE_TEXT_SIZE];
    if (strlen(text) >= sizeof base)
        return complain(why, "a profile has at most %d characters", PROFILE_TEXT_SIZE - 1);

    *profile = (struct profile){ .padding = 2, .trim = true, .webp = true, .avif = true };
    memcpy(profile->name, text, strlen(text) + 1);
    char *list = cut_at(memcpy(base, text, strlen(text) + 1), ',');
    if (!apply_named_base(space, base, profile, why) || !apply_overrides(profile, list, why))
        return false;
    if (profile->scale > PROFILE_MAX_SCALE)
        return complain(why, "the density of %s over art_density is a scale of %g; the limit is %d",
                        base, profile->scale, PROFILE_MAX_SCALE);

    if (!profile->screen[0])
        derive_screen(space, profile);
    if (!profile->limit)
        profile->limit = profile->max;
    if (!profile->max)
        profile->max = 2048;
    if (profile->limit && profile->max > profile->limit)
        profile->max = profile->limit;
    return check_texture(profile, profile->texture, why) &&
           check_texture(profile, profile->compressed, why) && check_container(profile, why);
}
