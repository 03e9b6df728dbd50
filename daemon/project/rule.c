#include "project/rule.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/path.h"
#include "project/fields.h"
#include "project/names.h"
#include "protocol/profile.h"

#define ANY_FOLDERS "**/"

enum { MOST_RULES = 16384 };   /* Each is tried on every file below. */
enum { MOST_ANY_FOLDERS = 4 }; /* Each doubles the cost of matching. */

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
    return fps >= 0.01 && fps <= 1000 ? NULL : "a number from 0.01 to 1000";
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
    if (read_measures(value, slice) == 1)
        *slice = (struct measures){
            4, { slice->values[0], slice->values[0], slice->values[0], slice->values[0] }
        };
    return slice->count == 4 && are_whole_between(slice->values, 4, 0, IMAGE_MAX_SIDE)
               ? NULL
               : "left,top,right,bottom in whole pixels, or one number for all four";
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

enum { KEY_REALRECT };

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
    { "pivot", read_pivot, FIELD(pivot) },
    { "slice", read_slice, FIELD(slice) },
    { "filter", read_filter, FIELD(filter) },
    { "grid", read_grid, FIELD(grid) },
    { "wrap", read_wrap, FIELD(wrap) },
    { "data", read_choice, FIELD(data) },
    { "name", read_naming, FIELD(naming) },
    { "animation", read_choice, FIELD(animation) },
    { "fps", read_fps, FIELD(fps) },
    { "ignore", read_choice, FIELD(ignore) },
    { "as", read_as, FIELD(as) },
    { "icc", read_icc, FIELD(icc) },
};

static void ruleset_clear(void *block)
{
    struct ruleset *ruleset = block;
    for (size_t i = 0; i < ruleset->count; i++) {
        free(ruleset->rules[i].text);
        free(ruleset->rules[i].glob);
        free(ruleset->rules[i].realrect_name);
    }
    free(ruleset->rules);
    free(ruleset->path);
}

struct ruleset *ruleset_new(const char *path)
{
    struct ruleset *ruleset = shared_new(sizeof *ruleset, ruleset_clear);
    ruleset->path = xstrdup(path);
    return ruleset;
}

struct rule *ruleset_add(struct ruleset *ruleset, int line, struct error *err)
{
    if (ruleset->count == MOST_RULES) {
        error_set(err, 0, "has more rules than the limit of %d", MOST_RULES);
        return NULL;
    }
    ARRAY_PUSH(ruleset->rules, ruleset->count, (struct rule){ .line = line });
    return &ruleset->rules[ruleset->count - 1];
}

/* As people write folders: `private/`, `/private/name` and `private\name`. */
static char *plain_glob(const char *value)
{
    char *glob = xformat("%s*", value);
    size_t length = strlen(value);
    for (char *c = glob; (c = strchr(c, '\\')); c++)
        if (c[1] != '[' && c[1] != ']')
            *c = '/';
    if (!length || glob[length - 1] != '/')
        glob[length] = 0;
    char *composed = name_normalize(glob + (strncmp(glob, "./", 2) == 0 ? 2 : 0));
    free(glob);
    return composed;
}

static bool set_glob(struct rule *rule, const char *value, struct error *err)
{
    free(rule->glob);
    rule->glob = plain_glob(value);
    if (!rule->glob || !*rule->glob)
        return error_set(err, 0, "glob must be a pattern, such as *.png");
    int count = 0;
    for (const char *rest = rule->glob; (rest = strstr(rest, ANY_FOLDERS)); rest++)
        count++;
    return count <= MOST_ANY_FOLDERS ||
           error_set(err, 0, "a glob has " ANY_FOLDERS " at most %d times", MOST_ANY_FOLDERS);
}

/* Four or six numbers make an even count of values, so an odd count starts with a name. */
static const char *take_realrect_name(struct rule *rule, const char *value)
{
    size_t commas = 0;
    for (const char *c = value; *c; c++)
        commas += *c == ',';
    if (commas == 0 || commas % 2)
        return value;
    size_t length = strcspn(value, ",");
    const char *rest = value + length + 1;
    while (length && value[length - 1] == ' ')
        length--;
    free(rule->realrect_name);
    char *name = xformat("%.*s", (int)length, value);
    char *composed = name_normalize(name);
    rule->realrect_name = composed ? composed : xstrdup(name);
    free(name);
    return rest;
}

bool rule_set(struct rule *rule, const char *name, const char *value, struct error *err)
{
    const char *names[ARRAY_LEN(keys) + 2] = { [ARRAY_LEN(keys)] = "glob" };
    for (size_t i = 0; i < ARRAY_LEN(keys); i++)
        names[i] = keys[i].name;
    char *text =
        xformat("%s%s%s=%s", rule->text ? rule->text : "", rule->text ? ":" : "", name, value);
    free(rule->text);
    rule->text = text;

    int index = fields_find_key(name, names, err);
    if (index < 0 || index == ARRAY_LEN(keys))
        return index >= 0 && set_glob(rule, value, err);

    const struct key *key = &keys[index];
    const char *expected =
        key->read(index == KEY_REALRECT ? take_realrect_name(rule, value) : value,
                  (char *)&rule->treatment + key->offset);
    rule->stated |= 1U << index;
    return !expected || error_set(err, 0, "%s must be %s; not \"%s\"", key->name, expected, value);
}

static bool take_line(void *ruleset, const struct field_line *line, struct error *err)
{
    struct rule *rule = ruleset_add(ruleset, line->number, err);
    if (!rule)
        return false;
    for (size_t i = 0; i < line->count; i++)
        if (!rule_set(rule, line->fields[i].key, line->fields[i].value, err))
            return false;
    if (!rule->stated && strchr(rule->glob, '='))
        return error_set(err, 0, "all of \"%s\" reads as the glob; put a colon between fields",
                         rule->glob);
    return true;
}

struct ruleset *ruleset_parse(const char *path, struct bytes text, struct error *err)
{
    struct ruleset *ruleset = ruleset_new(path);
    if (fields_read(text, take_line, ruleset, err))
        return ruleset;
    release(ruleset);
    return NULL;
}

/* `*` crosses folders, so all that is left for a doubled star and its slash is to match no folder.
 * Each of them from the offset on is tried both ways. */
static bool path_matches(const char *glob, size_t offset, const char *path)
{
    const char *stars = strstr(glob + offset, ANY_FOLDERS);
    if (!stars)
        return fnmatch(glob, path, FNM_CASEFOLD) == 0;
    offset = stars - glob;
    char *shorter = xformat("%.*s%s", (int)offset, glob, stars + strlen(ANY_FOLDERS));
    bool matches = path_matches(shorter, offset, path) ||
                   path_matches(glob, offset + strlen(ANY_FOLDERS), path);
    free(shorter);
    return matches;
}

/* A glob without wildcards may be a folder's path, or the name of a folder at any depth. */
static bool is_in_folder(const char *path, const char *folder, bool at_any_depth)
{
    size_t length = strlen(folder);
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1) {
        if (strncasecmp(path, folder, length) == 0 && path[length] == '/')
            return true;
        if (!at_any_depth)
            break;
    }
    return false;
}

bool rule_matches(const struct rule *rule, const char *path)
{
    if (!rule->glob)
        return true;
    bool has_slash = strchr(rule->glob, '/');
    const char *glob = rule->glob + (rule->glob[0] == '/');
    return path_matches(glob, 0, has_slash ? path : path_name(path)) ||
           is_in_folder(path, glob, !has_slash);
}

bool rule_names_for_realrect(const struct rule *rule, const char *path)
{
    const char *wanted = rule->realrect_name;
    if (!wanted)
        return false;
    const char *name = path_name(path);
    size_t length = strlen(wanted);
    return strncasecmp(name, wanted, length) == 0 &&
           (!name[length] || name + length == path_extension(name));
}

bool rule_apply(const struct rule *rule, const char *path, struct treatment *treatment)
{
    const unsigned realrect = 1U << KEY_REALRECT;
    unsigned stated = rule_matches(rule, path) ? rule->stated : 0;
    if (rule->realrect_name)
        stated = rule_names_for_realrect(rule, path) ? stated | realrect : stated & ~realrect;
    for (size_t i = 0; i < ARRAY_LEN(keys); i++)
        if (stated & 1U << i)
            memcpy((char *)treatment + keys[i].offset,
                   (const char *)&rule->treatment + keys[i].offset, keys[i].size);
    return stated != 0;
}
