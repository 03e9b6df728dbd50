#include "project/rule.h"

#include <stdlib.h>
#include <string.h>

#include "base/glob.h"
#include "base/memory.h"
#include "base/path.h"
#include "project/fields.h"
#include "project/names.h"

#define ANY_FOLDERS "**/"

enum { MOST_ANY_FOLDERS = 4 }; /* Each doubles the cost of matching. */
enum { FEWEST_WORTH_INDEXING = 64 };

static void ruleset_clear(void *block)
{
    struct ruleset *ruleset = block;
    for (size_t i = 0; i < ruleset->count; i++) {
        free(ruleset->rules[i].text);
        free(ruleset->rules[i].glob);
        free(ruleset->rules[i].folded_glob);
        free(ruleset->rules[i].realrect_name);
        free(ruleset->rules[i].into);
        free(ruleset->rules[i].file);
        free(ruleset->rules[i].frame);
        free(ruleset->rules[i].in);
        free(ruleset->rules[i].speed_of);
    }
    rule_index_clear(&ruleset->index);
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

static void index_rule(struct rule_index *index, size_t number, const struct rule *rule)
{
    if (rule->realrect_name)
        rule_index_add_text(index, number, rule->realrect_name);
    if (rule->folded_glob)
        rule_index_add_glob(index, number, rule->folded_glob);
    bool is_one_box = rule->realrect_name && rule->stated == 1U << KEY_REALRECT && !rule->into;
    if (rule->glob)
        rule_index_add_glob(index, number, rule->glob);
    else if (rule->file || !(rule->speed_of || is_one_box))
        rule_index_add_text(index, number, rule->file ? rule->file : "");
}

void ruleset_index(struct ruleset *ruleset)
{
    if (ruleset->count < FEWEST_WORTH_INDEXING)
        return;
    for (size_t i = 0; i < ruleset->count; i++)
        index_rule(&ruleset->index, i, &ruleset->rules[i]);
    rule_index_finish(&ruleset->index, ruleset->count);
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

char *rule_glob_for(const char *name)
{
    char *glob = xcalloc(strlen(name) + 1, 2), *end = glob;
    if (!strchr(name, '/'))
        *end++ = '/';
    for (; *name; name++) {
        if (*name == '[')
            *end++ = '\\';
        /* These have no escape. */
        *end++ = strchr("*:#\\\n", *name) ? '?' : *name;
    }
    return glob;
}

static bool set_glob(struct rule *rule, const char *value, struct error *err)
{
    free(rule->glob);
    rule->glob = plain_glob(value);
    if (!rule->glob || !*rule->glob)
        return error_set(err, 0, "glob must be a pattern, such as *.png");
    free(rule->folded_glob);
    rule->folded_glob = name_is_ascii(rule->glob) ? NULL : path_fold(rule->glob);
    int count = 0;
    for (const char *rest = rule->glob; (rest = strstr(rest, ANY_FOLDERS)); rest++)
        count++;
    return count <= MOST_ANY_FOLDERS ||
           error_set(err, 0, "a glob has " ANY_FOLDERS " at most %d times", MOST_ANY_FOLDERS);
}

static bool set_into(struct rule *rule, const char *value, struct error *err)
{
    free(rule->into);
    rule->into = name_normalize(value);
    return (rule->into && *value && strlen(value) < RULE_NAME_SIZE && !strchr(value, '/')) ||
           error_set(err, 0, "into must be an atlas's name of 1 to 127 bytes, with no slash");
}

static bool set_only(struct rule *rule, const char *value, struct error *err)
{
    rule->is_for_pictures = strcasecmp(value, "pictures") == 0;
    return rule->is_for_pictures || error_set(err, 0, "only must be pictures; not \"%s\"", value);
}

static bool set_exact(char **name, const char *value, struct error *err)
{
    free(*name);
    *name = name_normalize(value);
    return *name || error_set(err, 0, "a name must be UTF-8");
}

static bool set_file(struct rule *rule, const char *value, struct error *err)
{
    return set_exact(&rule->file, value, err);
}

static bool set_frame(struct rule *rule, const char *value, struct error *err)
{
    return set_exact(&rule->frame, value, err);
}

static bool set_in(struct rule *rule, const char *value, struct error *err)
{
    return set_exact(&rule->in, value, err);
}

static bool set_speed_of(struct rule *rule, const char *value, struct error *err)
{
    return set_exact(&rule->speed_of, value, err);
}

/* The keys that say what a rule is for. */
static const struct {
    const char *name;
    bool (*set)(struct rule *rule, const char *value, struct error *err);
    bool is_exact;
} selectors[] = {
    { "glob", set_glob, false },        { "into", set_into, false },  { "only", set_only, false },
    { "file", set_file, true },         { "frame", set_frame, true }, { "in", set_in, true },
    { "speed_of", set_speed_of, true },
};

bool rule_takes_exact_name(const char *key)
{
    for (size_t i = 0; i < ARRAY_LEN(selectors); i++)
        if (strcasecmp(key, selectors[i].name) == 0)
            return selectors[i].is_exact;
    return false;
}

bool rule_check(const struct rule *rule, struct error *err)
{
    if (!rule->file && !rule->frame && !rule->in && !rule->speed_of)
        return true;
    const unsigned marks = treatment_key_bit("pivot") | treatment_key_bit("slice");
    const unsigned fps = treatment_key_bit("fps");
    bool picks_files = rule->glob || rule->is_for_pictures;
    if (rule->in || rule->speed_of)
        return (rule->in && rule->speed_of && rule->stated == fps && !picks_files && !rule->file &&
                !rule->frame && !rule->into) ||
               error_set(err, 0, "a rule for one animation has in, speed_of and fps, and no more");
    if (rule->frame && rule->stated & ~marks)
        return error_set(err, 0, "a rule with frame sets only pivot and slice");
    return !rule->file || (!picks_files && !(rule->stated & ~(marks | fps))) ||
           error_set(err, 0, "a rule with file sets only pivot, slice and fps, and has no glob");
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
    const char *names[TREATMENT_MOST_KEYS + ARRAY_LEN(selectors) + 1] = { 0 };
    int key_count = 0;
    while ((names[key_count] = treatment_key_name(key_count)))
        key_count++;
    for (size_t i = 0; i < ARRAY_LEN(selectors); i++)
        names[key_count + i] = selectors[i].name;
    char *text =
        xformat("%s%s%s=%s", rule->text ? rule->text : "", rule->text ? ":" : "", name, value);
    free(rule->text);
    rule->text = text;

    int index = fields_find_key(name, names, err);
    if (index < 0 || index >= key_count)
        return index >= 0 && selectors[index - key_count].set(rule, value, err);

    rule->stated |= 1U << index;
    return treatment_set(&rule->treatment, index,
                         index == KEY_REALRECT ? take_realrect_name(rule, value) : value, err);
}

static bool take_line(void *ruleset, const struct field_line *line, struct error *err)
{
    struct rule *rule = ruleset_add(ruleset, line->number, err);
    if (!rule)
        return false;
    for (size_t i = 0; i < line->count; i++)
        if (!rule_set(rule, line->fields[i].key, line->fields[i].value, err))
            return false;
    if (!rule->stated && rule->glob && strchr(rule->glob, '='))
        return error_set(err, 0, "all of \"%s\" reads as the glob; put a colon between fields",
                         rule->glob);
    return rule_check(rule, err);
}

struct ruleset *ruleset_parse(const char *path, struct bytes text, struct error *err)
{
    struct ruleset *ruleset = ruleset_new(path);
    if (fields_read(text, take_line, ruleset, err)) {
        ruleset_index(ruleset);
        return ruleset;
    }
    release(ruleset);
    return NULL;
}

/* `*` crosses folders, so all that is left for a doubled star and its slash is to match no folder.
 * Each of them from the offset on is tried both ways. */
static bool path_matches(const char *glob, size_t offset, const char *path)
{
    const char *stars = strstr(glob + offset, ANY_FOLDERS);
    if (!stars)
        return glob_matches_any_case(glob, path);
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

static bool picks(const char *glob, const char *path)
{
    bool has_slash = strchr(glob, '/');
    glob += glob[0] == '/';
    return path_matches(glob, 0, has_slash ? path : path_name(path)) ||
           is_in_folder(path, glob, !has_slash);
}

bool rule_matches(const struct rule *rule, const char *path)
{
    if (rule->file || rule->speed_of)
        return rule->file && strcmp(rule->file, path) == 0;
    if (rule->is_for_pictures && !name_is_picture(path))
        return false;
    if (!rule->glob || picks(rule->glob, path))
        return true;
    char *folded = rule->folded_glob ? path_fold(path) : NULL;
    bool matches = folded && picks(rule->folded_glob, folded);
    free(folded);
    return matches;
}

static bool is_name_or_stem(const char *wanted, const char *name)
{
    size_t length = strlen(wanted);
    return strncasecmp(name, wanted, length) == 0 &&
           (!name[length] || name + length == path_extension(name));
}

bool rule_names_for_realrect(const struct rule *rule, const char *path)
{
    const char *wanted = rule->realrect_name;
    if (!wanted || name_is_ascii(wanted))
        return wanted && is_name_or_stem(wanted, path_name(path));
    if (name_is_ascii(path_name(path)))
        return false;
    char *folded = path_fold(wanted), *name = path_fold(path_name(path));
    bool names = is_name_or_stem(folded, name);
    free(name);
    free(folded);
    return names;
}

bool rule_apply(const struct rule *rule, const char *path, struct treatment *treatment)
{
    const unsigned realrect = 1U << KEY_REALRECT;
    unsigned stated = rule_matches(rule, path) ? rule->stated : 0;
    if (rule->realrect_name)
        stated = rule_names_for_realrect(rule, path) ? stated | realrect : stated & ~realrect;
    if (rule->frame)
        treatment->has_rules_by_frame |= stated != 0;
    else
        treatment_copy(treatment, &rule->treatment, stated);
    return stated != 0;
}
