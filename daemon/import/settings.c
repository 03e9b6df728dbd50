#include "import/settings.h"

#include <stdlib.h>
#include <string.h>

#include "base/geometry.h"
#include "base/glob.h"
#include "base/path.h"
#include "import/escape.h"
#include "project/atlases.h"
#include "project/document.h"

enum { MOST_VARIANTS = 16 };

/* About what TexturePacker gives a figure at its usual tolerance. */
enum { POLYGON_VERTICES = 14 };

/* Its lower levels of quality have no equal in dB. */
enum { WEBP_LOSSLESS_LEVEL = 101 };

/* TexturePacker's word, as a glob, and atlasd's. A NULL row ends a list. */
struct translation {
    const char *theirs, *ours;
};

static const struct translation formats[] = {
    { "phaser", "phaser" }, { "phaser-json-*", "phaser" }, { "pixijs*", "pixi" },
    { "libgdx", "libgdx" }, { "spine", "libgdx" },         { "sparrow", "starling" },
    { "cocos2d", "cocos" }, { "cocos2d-x", "cocos" },      { "cocos2d-v2", "cocos2" },
    { "json", "json" },     { "json-hash", "json" },       { NULL, NULL },
};

static const struct translation textures[] = {
    { "RGBA8888", "rgba8" },
    { "RGBA4444", "rgba4444" },
    { "RGB565", "rgb565" },
    { "PVRTC4*", "pvrtc4" },
    { "PVRTCI_4BPP*", "pvrtc4" },
    { "ETC1", "etc1" },
    { "ETC1_RGB*", "etc1" },
    { "ETC2*", "etc2" },
    { "DXT1", "bc1" },
    { "DXT5", "bc3" },
    { "ASTC_4x4", "astc4x4" },
    { "ASTC_6x6", "astc6x6" },
    { "ASTC_8x8", "astc8x8" },
    { NULL, NULL },
};

static const struct translation containers[] = {
    { "png", "png" },         { "pvr", "pvr2" }, { "pvr2", "pvr2" }, { "pvr3", "pvr" },
    { "pvr*ccz", "pvr.ccz" }, { "pkm", "pkm" },  { "ktx", "ktx" },   { NULL, NULL },
};

/* Each is left out if it is switched on, not empty, or above `usual`. */
static const struct {
    const char *key, *what;
    double usual;
} unmatched[] = {
    { "replaceList", "its replacements in sprite names, so those frames have other names", 0 },
    { "contentProtection.key", "content protection: pages are not encrypted", 0 },
    { "textureSubPath", "the texture path: pages lie beside their data file", 0 },
    { "forceIdenticalLayout", "identical layouts: each scale is packed by itself", 0 },
    { "commonDivisorX", "the common divisor", 1 },
    { "commonDivisorY", "the common divisor", 1 },
    { "flipPVR", "flipping PVR pages", 0 },
    { "backgroundColor", "the background colour", 0 },
    { "shapeDebug", "shape outlines", 0 },
    { "exporterProperties", "the exporter's own properties", 0 },
    { "algorithmSettings.polygon.alignToGrid", "aligning to a grid", 1 },
    { "algorithmSettings.forceWordAligned", "word-aligned sizes", 0 },
    { "globalSpriteSettings.heuristicMask", "the heuristic mask; give the art an alpha channel",
      0 },
    { "globalSpriteSettings.innerPadding", "inner padding, so frames are smaller", 0 },
};

static const char *translate(const struct translation *row, const char *theirs)
{
    while (row->theirs && !glob_matches_any_case(row->theirs, theirs))
        row++;
    return row->ours;
}

static bool has_text(const struct tps *tps, const char *key, const char *text)
{
    return strcmp(tps_text(tps->settings, key), text) == 0;
}

const char *settings_format(struct tps *tps)
{
    const char *theirs = tps_text(tps->settings, "dataFormat"), *ours = translate(formats, theirs);
    if (!ours)
        tps_note(tps,
                 "atlasd does not write the data format \"%s\"; the command gives json, "
                 "TexturePacker's JSON (Hash)",
                 theirs);
    else if (glob_matches("phaser-json-*", theirs))
        tps_note(tps, "its JSON becomes a multi-atlas, for Phaser 3's load.multiatlas");
    return ours ? ours : "json";
}

bool settings_writes_paddings(const struct tps *tps)
{
    return has_text(tps, "dataFormat", "libgdx");
}

double settings_sprite_scale(const struct tps *tps)
{
    double scale = tps_number(tps->settings, "globalSpriteSettings.scale");
    return scale > 0 ? scale : 1;
}

static bool is_ever_scaled(const struct tps *tps, bool (*counts)(double scale))
{
    const json_t *variants = tps_at(tps->settings, "autoSDSettings");
    bool is_scaled = counts(settings_sprite_scale(tps));
    for (size_t i = 0; i < json_array_size(variants); i++)
        is_scaled |= counts(tps_number(json_array_get(variants, i), "scale"));
    json_t *sprites = tps_at(tps->settings, "individualSpriteSettings"), *sprite;
    const char *path;
    json_object_foreach (sprites, path, sprite)
        is_scaled |= counts(tps_number(sprite, "spriteScale"));
    return is_scaled;
}

static bool resizes(double scale)
{
    return scale > 0 && scale != 1;
}

static bool enlarges(double scale)
{
    return scale > 1;
}

const char *settings_filter(struct tps *tps)
{
    const char *mode = tps_text(tps->settings, "globalSpriteSettings.scaleMode");
    bool is_smooth = !*mode || strcmp(mode, "Smooth") == 0;
    if (!is_smooth && strcmp(mode, "Fast") != 0)
        tps_note(tps, "the scale mode %s becomes filter=nearest", mode);
    if (has_text(tps, "dataFormat", "libgdx") && has_text(tps, "libGdx.filtering.y", "Nearest")) {
        if (!is_ever_scaled(tps, resizes))
            return "pixel";
        tps_note(tps, "its pages say Linear and not Nearest, since filter=pixel would not scale");
    }
    return is_smooth ? NULL : "nearest";
}

struct entry {
    struct tps *tps;
    json_t *members;
    struct atlas_setting trial;
};

/* Takes over the value, and notes one that an atlas cannot have. */
static void put(struct entry *entry, const char *key, json_t *value)
{
    struct error err;
    char *text = document_spell(value);
    if (atlas_setting_add(&entry->trial, key, text, &err))
        json_object_set(entry->members, key, value);
    else
        tps_note(entry->tps, "a setting is left out: %s", err.message);
    free(text);
    json_decref(value);
}

/* The side of the largest square within a size, or 0 where none is set. */
static int side_within(struct tps *tps, const json_t *size)
{
    int width = (int)tps_number(size, "width"), height = (int)tps_number(size, "height");
    if (width <= 0 && height <= 0)
        return 0;
    int side = width <= 0 ? height : height <= 0 ? width : MIN(width, height);
    side = MIN(MAX(side, PROFILE_MIN_PAGE), PROFILE_MAX_PAGE);
    if (side != width || side != height)
        tps_note(tps, "the size %dx%d becomes at most %d each way", width, height, side);
    return side;
}

static void put_layout(struct entry *entry)
{
    struct tps *tps = entry->tps;
    const json_t *settings = tps->settings;
    int fixed = side_within(tps, tps_at(settings, "fixedTextureSize"));
    int max = fixed ? fixed : side_within(tps, tps_at(settings, "maxTextureSize"));
    if (fixed)
        tps_note(tps, "its fixed size becomes the largest, so pages may be smaller");
    if (max)
        put(entry, "max", json_integer(max));

    /* atlasd fills each half of the gap with the edge of the sprite beside it. */
    double gap = tps_number(settings, "shapePadding") +
                 2 * tps_number(settings, "globalSpriteSettings.extrude");
    int padding = ((int)MIN(MAX(gap, 0), PROFILE_MAX_PADDING) + 1) / 2 * 2;
    put(entry, "padding", json_integer(padding));
    if (padding != gap)
        tps_note(tps, "its gap of %g between sprites becomes %d", gap, padding);
    if (2 * tps_number(settings, "borderPadding") > padding)
        tps_note(tps, "its border padding becomes %d, which is half the gap", padding / 2);

    const char *sizes = tps_text(settings, "algorithmSettings.sizeConstraints");
    if (*sizes && strcmp(sizes, "POT") != 0 && strcmp(sizes, "AnySize") != 0 &&
        strcmp(sizes, "NPOT") != 0)
        tps_note(tps, "the size constraint %s becomes any size", sizes);
    put(entry, "pot", json_boolean(strcmp(sizes, "POT") == 0));
    put(entry, "square", json_boolean(tps_is_on(settings, "algorithmSettings.forceSquared")));
    put(entry, "rotate", json_boolean(tps_is_on(settings, "allowRotation")));

    const char *trim = tps_text(settings, "globalSpriteSettings.trimMode");
    put(entry, "trim", json_boolean(strcmp(trim, "None") != 0));
    if (strcmp(trim, "Polygon") == 0) {
        put(entry, "mesh", json_integer(POLYGON_VERTICES));
        tps_note(tps,
                 "its tracer tolerance becomes at most %d vertices a frame, and frames are "
                 "packed as rectangles",
                 POLYGON_VERTICES);
    } else if (*trim && strcmp(trim, "None") != 0 && strcmp(trim, "Trim") != 0) {
        tps_note(tps,
                 "the trim mode %s becomes Trim: frames are rectangles, and keep their "
                 "untrimmed size and place",
                 trim);
    }
    if (is_ever_scaled(tps, enlarges))
        put(entry, "enlarge", json_true());
}

/* These hold rgba8 alone. */
static bool put_smaller_container(struct entry *entry)
{
    struct tps *tps = entry->tps;
    bool is_webp = has_text(tps, "textureFormat", "webp");
    if (!is_webp && !has_text(tps, "textureFormat", "png8"))
        return false;
    put(entry, "container", json_string(is_webp ? "webp" : "png8"));
    if (!is_webp || tps_number(tps->settings, "webpQualityLevel") < WEBP_LOSSLESS_LEVEL) {
        put(entry, "fidelity", json_integer(PROFILE_USUAL_FIDELITY));
        tps_note(tps, "its pages are lossy, at a fidelity of %d dB", PROFILE_USUAL_FIDELITY);
    }
    return true;
}

static void put_texture(struct entry *entry)
{
    struct tps *tps = entry->tps;
    const char *pixels = tps_text(tps->settings, "outputFormat");
    const char *file = tps_text(tps->settings, "textureFormat");
    const char *texture = translate(textures, pixels), *container = translate(containers, file);
    if (*pixels && !texture)
        tps_note(tps, "the pixel format %s becomes rgba8", pixels);
    if (*file && !container)
        tps_note(tps, "the texture format %s is not written; its pages are %s", file,
                 !texture || strcmp(texture, "rgba8") == 0 ? "PNG" : "in their usual container");
    if (container && strcmp(container, "png") == 0 && (!texture || strcmp(texture, "rgba8") == 0))
        container = NULL;
    if (container || (texture && strcmp(texture, "rgba8") != 0))
        put(entry, "texture", json_string(texture ? texture : "rgba8"));
    if (container)
        put(entry, "container", json_string(container));
}

static void put_texturing(struct entry *entry)
{
    struct tps *tps = entry->tps;
    if (!put_smaller_container(entry))
        put_texture(entry);
    if (tps_is_on(tps->settings, "premultiplyAlpha") ||
        has_text(tps, "alphaHandling", "PremultiplyAlpha"))
        put(entry, "premultiply", json_true());
    if (has_text(tps, "dataFormat", "libgdx") &&
        strstr(tps_text(tps->settings, "libGdx.filtering.x"), "MipMap"))
        tps_note(tps, "its mipmap filter is left out; see the override mipmaps");
}

/* Gives the profile for that scale, or NULL. */
static json_t *add_profile(struct tps *tps, double scale, json_t *profiles)
{
    if (scale < 1.0 / PROFILE_MAX_SCALE || scale > PROFILE_MAX_SCALE) {
        tps_note(tps, "its variant at scale %g is left out; a profile's is from 0.0625 to 16",
                 scale);
        return NULL;
    }
    char *name = scale == 1      ? xstrdup("full")
                 : scale == 0.5  ? xstrdup("half")
                 : scale == 0.25 ? xstrdup("quarter")
                                 : xformat("x%g", scale);
    name[strcspn(name, ".")] = strchr(name, '.') ? '_' : 0;
    if (!json_object_get(profiles, name))
        json_object_set_new(profiles, name, json_pack("{sf}", "scale", scale));
    json_t *profile = json_object_get(profiles, name);
    free(name);
    return profile;
}

static void add_variant(struct tps *tps, const json_t *variant, const char *glob, json_t *profiles)
{
    double scale = tps_number(variant, "scale");
    json_t *profile = add_profile(tps, scale, profiles);
    if (!profile)
        return;
    if (*tps_text(variant, "extension"))
        tps_note(tps, "its variants' names are left out: each scale gets a folder, or with "
                      "--suffix a name such as @2x");
    if (*tps_text(variant, "spriteFilter"))
        tps_note(tps, "its variant at scale %g gets every sprite, and not just its filter's",
                 scale);
    int max = side_within(tps, tps_at(variant, "maxTextureSize"));
    json_t *own = max ? json_pack("{s{s{si}}}", "atlases", glob, "max", max) : NULL;
    json_object_update_recursive(profile, own);
    json_decref(own);
}

static void note_file_name(struct tps *tps, const char *path)
{
    const char *name = path_name(path);
    size_t length = strlen(tps->atlas);
    if (*name && (strncmp(name, tps->atlas, length) != 0 || name[length] != '.'))
        tps_note(tps, "%s is not written: its files are named after the atlas \"%s\"", name,
                 tps->atlas);
}

static void note_the_rest(struct tps *tps)
{
    for (size_t i = 0; i < ARRAY_LEN(unmatched); i++) {
        const json_t *value = tps_at(tps->settings, unmatched[i].key);
        if (json_is_true(value) || json_string_length(value) || json_array_size(value) ||
            json_object_size(value) || json_number_value(value) > unmatched[i].usual)
            tps_note(tps, "left out: %s", unmatched[i].what);
    }
    if (tps_is_on(tps->settings, "packNormalMaps") &&
        (*tps_text(tps->settings, "normalMapFilter") ||
         !*tps_text(tps->settings, "normalMapSuffix")))
        tps_note(tps, "normal maps are found only by the suffix in \"maps\", beside their sprites");
    note_file_name(tps, tps_text(tps->settings, "dataFileName"));
    json_t *files = tps_at(tps->settings, "dataFileNames"), *file;
    const char *kind;
    json_object_foreach (files, kind, file)
        note_file_name(tps, tps_text(file, "name"));
}

void settings_add(struct tps *tps, json_t *atlases, json_t *profiles)
{
    struct entry entry = { .tps = tps, .members = json_object() };
    put_layout(&entry);
    put_texturing(&entry);
    char *glob = escape_for_glob(tps->atlas, "");
    json_object_set_new(atlases, glob, entry.members);

    /* Early in version 3, the list has only the variants besides the main one. */
    const json_t *variants = tps_at(tps->settings, "autoSDSettings");
    if (!json_array_size(variants) || tps_at(tps->settings, "mainExtension"))
        add_profile(tps, 1, profiles);
    for (size_t i = 0; i < MIN(json_array_size(variants), (size_t)MOST_VARIANTS); i++)
        add_variant(tps, json_array_get(variants, i), glob, profiles);
    if (json_array_size(variants) > MOST_VARIANTS)
        tps_note(tps, "only its first %d variants are kept", MOST_VARIANTS);
    free(glob);
    note_the_rest(tps);
}
