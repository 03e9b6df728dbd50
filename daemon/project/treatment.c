#include "project/treatment.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/path.h"
#include "project/fields.h"
#include "project/ranges.h"
#include "protocol/profile.h"

/* Each reader fills its field, and gives NULL or what the value should have been. */
typedef const char *value_reader(const char *value, void *field);

static int index_of(const char *value, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (words[i] && strcasecmp(value, words[i]) == 0)
            return (int)i;
    return -1;
}

static const char *read_choice(const char *value, void *field)
{
    static const char *const words[] = { "yes", "no", "true", "false" };
    int index = index_of(value, words, ARRAY_LEN(words));
    *(enum choice *)field = index % 2 ? CHOICE_NO : CHOICE_YES;
    return index < 0 ? "yes or no" : NULL;
}

/* What follows a comma was for the original scripts' texture tools. */
static const char *read_compression(const char *value, void *field)
{
    char *answer = xformat("%.*s", (int)strcspn(value, ", \t"), value);
    const char *expected = read_choice(answer, field);
    free(answer);
    return expected;
}

static const char *read_name(const char *value, void *field)
{
    if (!*value || strlen(value) >= RULE_NAME_SIZE)
        return "a name of 1 to 127 bytes";
    memcpy(field, value, strlen(value) + 1);
    return NULL;
}

static bool are_whole_between(const double *numbers, int count, int low, int high)
{
    for (int i = 0; i < count; i++)
        if (numbers[i] < low || numbers[i] > high || numbers[i] != (int)numbers[i])
            return false;
    return true;
}

static bool read_whole(const char *value, int *field, int low, int high)
{
    double number = atlasd_parse_number(value);
    bool ok = are_whole_between(&number, 1, low, high);
    *field = ok ? (int)number : 0;
    return ok;
}

static const char *read_strip(const char *value, void *field)
{
    return read_whole(value, field, 0, 255) ? NULL : "a number of folders from 0 to 255";
}

static const char *read_threshold(const char *value, void *field)
{
    return read_whole(value, field, 1, 255) ? NULL : "an alpha from 1 to 255";
}

static const char *read_prefix(const char *value, void *field)
{
    if (strlen(value) >= RULE_NAME_SIZE)
        return "a text of up to 127 bytes, such as hero/";
    memcpy(field, value, strlen(value) + 1);
    return NULL;
}

static const char *read_resize(const char *value, void *field)
{
    struct resize *resize = field;
    double numbers[2];
    *resize = (struct resize){ .mode = RESIZE_NO };
    if (strcasecmp(value, "no") == 0)
        return NULL;
    if (fields_read_numbers(value, "xX", numbers, 2) == 2 &&
        are_whole_between(numbers, 2, 1, PROFILE_MAX_PAGE)) {
        *resize =
            (struct resize){ .mode = RESIZE_EXACTLY, .size = { (int)numbers[0], (int)numbers[1] } };
        return NULL;
    }
    bool is_of_height = path_has_extension(value, "h");
    char *ratio = xformat("%.*s", (int)strlen(value) - is_of_height, value);
    *resize = (struct resize){ .mode = is_of_height ? RESIZE_TO_HEIGHT : RESIZE_TO_WIDTH,
                               .ratio = atlasd_parse_number(ratio) };
    free(ratio);
    return resize->ratio > 0 && resize->ratio <= PROFILE_MAX_SCALE
               ? NULL
               : "a share of the screen's width (.25) or height (.25h) up to 16, a size (64x32), "
                 "or no";
}

static const char *read_scale(const char *value, void *field)
{
    double scale = *(double *)field = atlasd_parse_number(value);
    return scale > 0 && scale <= PROFILE_MAX_SCALE ? NULL : "a number above 0, up to 16";
}

static const char *read_fps(const char *value, void *field)
{
    double fps = *(double *)field = atlasd_parse_number(value);
    return fps_is_valid(fps) ? NULL : "a number from 0.01 to 1000";
}

static const char *read_animations(const char *value, void *field)
{
    if (strlen(value) >= RULE_ANIMATIONS_SIZE)
        return "within the limit of 1023 bytes";
    memcpy(field, value, strlen(value) + 1);
    struct ranges ranges;
    const char *expected = ranges_read(value, &ranges);
    ranges_free(&ranges);
    return expected;
}

static const char *read_word(const char *value, void *field, const char *const *words, size_t count,
                             const char *expected)
{
    int index = *(int *)field = index_of(value, words, count);
    return index < 0 ? expected : NULL;
}

static const char *read_filter(const char *value, void *field)
{
    static const char *const words[] = { [FILTER_MITCHELL] = "mitchell",
                                         [FILTER_LANCZOS] = "lanczos",
                                         [FILTER_BOX] = "box",
                                         [FILTER_NEAREST] = "nearest",
                                         [FILTER_PIXEL] = "pixel" };
    return read_word(value, field, words, ARRAY_LEN(words),
                     "mitchell, lanczos, box, nearest or pixel");
}

static const char *read_wrap(const char *value, void *field)
{
    static const char *const words[] = { [WRAP_CLAMP] = "clamp", [WRAP_REPEAT] = "repeat" };
    return read_word(value, field, words, ARRAY_LEN(words), "repeat or clamp");
}

static const char *read_naming(const char *value, void *field)
{
    static const char *const words[] = { [NAME_PATH] = "path", [NAME_FILE] = "file" };
    return read_word(value, field, words, ARRAY_LEN(words), "path or file");
}

static const char *read_as(const char *value, void *field)
{
    static const char *const words[] = {
        [AS_FRAME] = "frame", [AS_FILE] = "file", [AS_BOTH] = "both"
    };
    return read_word(value, field, words, ARRAY_LEN(words), "frame, file or both");
}

static const char *read_icc(const char *value, void *field)
{
    static const char *const words[] = { [ICC_CONVERT] = "convert", [ICC_IGNORE] = "ignore" };
    return read_word(value, field, words, ARRAY_LEN(words), "convert or ignore");
}

static const char *read_layers(const char *value, void *field)
{
    static const char *const words[] = {
        [LAYERS_FLAT] = "flat", [LAYERS_TOP] = "top", [LAYERS_ALL] = "all"
    };
    return read_word(value, field, words, ARRAY_LEN(words), "flat, top or all");
}

static const char *read_grid(const char *value, void *field)
{
    double n[4] = { 0 };
    if (fields_read_numbers(value, "xX,", n, 4) < 2 ||
        !are_whole_between(n, 2, 1, IMAGE_MAX_SIDE) ||
        !are_whole_between(n + 2, 2, 0, IMAGE_MAX_SIDE))
        return "WxH or WxH,margin,spacing in whole pixels, such as 16x16,0,1";
    *(struct grid *)field = (struct grid){ { (int)n[0], (int)n[1] }, (int)n[2], (int)n[3] };
    return NULL;
}

static const char *read_maps(const char *value, void *field)
{
    struct maps_rule *maps = field;
    *maps = (struct maps_rule){ .is_off = strcasecmp(value, "no") == 0 ||
                                          strcasecmp(value, "false") == 0 };
    return maps->is_off || atlasd_map_suffixes_parse(value, &maps->suffixes)
               ? NULL
               : "no, or " MAP_SUFFIXES_SYNTAX;
}

static int read_measures(const char *value, struct measures *measures)
{
    *measures = (struct measures){ 0 };
    return measures->count =
               fields_read_numbers(value, ",", measures->values, ARRAY_LEN(measures->values));
}

static const char *read_pivot(const char *value, void *field)
{
    struct measures *pivot = field;
    if (read_measures(value, pivot) != 2)
        return "x,y from the top left, such as 0.5,1";
    /* `0,5` is a half in much of the world, and `16,32` is in pixels. */
    bool is_outside = MAX(pivot->values[0], pivot->values[1]) > 1;
    return is_outside && !strchr(value, '.')
               ? "x,y as shares of the size, with a point before decimals, such as 0.5,1 (or "
                 "0.0,2.0 outside the frame)"
               : NULL;
}

static const char *read_slice(const char *value, void *field)
{
    struct measures *slice = field;
    const char *last = strrchr(value, ',');
    double n[4];
    if (last && strpbrk(last, "xX") && fields_read_numbers(value, ",xX", n, 4) == 4 &&
        are_whole_between(n, 4, 0, IMAGE_MAX_SIDE)) {
        *slice = (struct measures){ SLICE_BY_MIDDLE, { n[0], n[1], 0, 0, n[2], n[3] } };
        return NULL;
    }
    if (read_measures(value, slice) == 1)
        *slice = (struct measures){
            4, { slice->values[0], slice->values[0], slice->values[0], slice->values[0] }
        };
    /* Where art is denser than its units, a border may lie between two of them. */
    bool ok = slice->count == 4;
    for (int i = 0; ok && i < 4; i++)
        ok = slice->values[i] >= 0 && slice->values[i] <= IMAGE_MAX_SIDE;
    return ok ? NULL
              : "left,top,right,bottom in pixels, one number for all four, or left,top,WxH "
                "of the middle";
}

static const char *read_realrect(const char *value, void *field)
{
    struct measures *box = field;
    if (read_measures(value, box) == 4) {
        box->values[4] = box->values[5] = 1;
        box->count = 6;
    }
    return box->count == 6 ? NULL : "[Name,]left,top,right,bottom[,x factor,y factor]";
}

#define FIELD(name) offsetof(struct treatment, name), sizeof((struct treatment *)0)->name

static const struct key {
    const char *name;
    value_reader *read;
    size_t offset, size;
} keys[] = {
    [KEY_REALRECT] = { "realrect", read_realrect, FIELD(realrect) },
    { "atl", read_name, FIELD(atlas) },
    { "atlas", read_name, FIELD(atlas) },
    { "resize", read_resize, FIELD(resize) },
    { "compression", read_compression, FIELD(compression) },
    { "alternates", read_name, FIELD(alternates) },
    { "scale", read_scale, FIELD(scale) },
    { "trim", read_choice, FIELD(trim) },
    { "trim_threshold", read_threshold, FIELD(trim_threshold) },
    { "pivot", read_pivot, FIELD(pivot) },
    { "slice", read_slice, FIELD(slice) },
    { "filter", read_filter, FIELD(filter) },
    { "grid", read_grid, FIELD(grid) },
    { "wrap", read_wrap, FIELD(wrap) },
    { "data", read_choice, FIELD(data) },
    { "name", read_naming, FIELD(naming) },
    { "extension", read_choice, FIELD(extension) },
    { "strip", read_strip, FIELD(strip) },
    { "prefix", read_prefix, FIELD(prefix) },
    { "animation", read_choice, FIELD(animation) },
    { "animations", read_animations, FIELD(animations) },
    { "fps", read_fps, FIELD(fps) },
    { "ignore", read_choice, FIELD(ignore) },
    { "as", read_as, FIELD(as) },
    { "icc", read_icc, FIELD(icc) },
    { "maps", read_maps, FIELD(maps) },
    { "layers", read_layers, FIELD(layers) },
};
static_assert(ARRAY_LEN(keys) <= TREATMENT_MOST_KEYS, "a set of keys is one number");

const char *treatment_key_name(int key)
{
    return (size_t)key < ARRAY_LEN(keys) ? keys[key].name : NULL;
}

unsigned treatment_key_bit(const char *name)
{
    size_t key = 0;
    while (key < ARRAY_LEN(keys) && strcmp(keys[key].name, name) != 0)
        key++;
    assert(key < ARRAY_LEN(keys));
    return 1U << key;
}

bool treatment_set(struct treatment *treatment, int key, const char *value, struct error *err)
{
    const char *expected = keys[key].read(value, (char *)treatment + keys[key].offset);
    return !expected ||
           error_set(err, 0, "%s must be %s; not \"%s\"", keys[key].name, expected, value);
}

void treatment_copy(struct treatment *to, const struct treatment *from, unsigned key_set)
{
    for (size_t i = 0; i < ARRAY_LEN(keys); i++)
        if (key_set & 1U << i)
            memcpy((char *)to + keys[i].offset, (const char *)from + keys[i].offset, keys[i].size);
}
