#include "project/edits.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "project/config.h"
#include "project/lines.h"
#include "project/names.h"

const char *const edit_key_names[] = { "pivot", "slice", "fps", NULL };

struct edit_target edit_target_of(const struct rule *rule)
{
    return (struct edit_target){ rule->file, rule->frame, rule->in, rule->speed_of };
}

json_t *edit_target_describe(struct edit_target target)
{
    return json_pack("{ss* ss* ss* ss*}", "file", target.file, "frame", target.frame, "in",
                     target.in, "speed_of", target.speed_of);
}

char *edit_target_key(struct edit_target target)
{
    if (target.in && target.speed_of)
        return xformat("s%s" KEY_JOIN "%s" KEY_JOIN, target.in, target.speed_of);
    /* With its length in front, frame 10 sorts after frame 9. */
    return xformat("f%s" KEY_JOIN "%04zu%s" KEY_JOIN, target.file ? target.file : "",
                   target.frame ? strlen(target.frame) + 1 : 0, target.frame ? target.frame : "");
}

/* The file is in the order of these. */
static char *change_key(struct edit_target target, enum edit_key key)
{
    char *start = edit_target_key(target);
    char *whole = xformat("%s%d", start, key);
    free(start);
    return whole;
}

char *edits_path_for(const char *config_path)
{
    char *folder = path_folder(config_path);
    char *path = path_join(folder, EDITS_NAME);
    free(folder);
    return path;
}

/* With no more digits than an answer has, so that an undo finds the value that it expects. */
static char *line_of(const json_t *rule)
{
    char *line = json_dumps(rule, JSON_REAL_PRECISION(12));
    if (!line)
        out_of_memory();
    return line;
}

char *edit_change_rule(const struct edit_change *change)
{
    json_t *rule = json_copy(change->target);
    json_object_set(rule, edit_key_names[change->key], change->value);
    char *line = line_of(rule);
    json_decref(rule);
    return line;
}

static bool is_edit(const struct rule *rule, struct error *err)
{
    unsigned others = rule->stated;
    for (enum edit_key key = 0; key < EDIT_KEY_COUNT; key++)
        others &= ~treatment_key_bit(edit_key_names[key]);
    return (!others && !rule->into) ||
           error_set(err, 0,
                     "an edit sets only pivot, slice and fps; put other rules in the config");
}

/* Adds the line's rule to the set, and gives its members. NULL on failure. */
static json_t *read_rule(const char *line, struct ruleset *ruleset, struct error *err)
{
    struct document document;
    if (has_prefix(line, "<<<<<<<") || has_prefix(line, "=======") || has_prefix(line, ">>>>>>>")) {
        error_set(err, 0,
                  "has the marks of a merge conflict; keep the lines that you want, and "
                  "delete the marks");
        return NULL;
    }
    if (!document_open(&document, (struct bytes){ (const uint8_t *)line, strlen(line) }, err))
        return NULL;
    if (config_read_rule(&document, document.root, ruleset) &&
        is_edit(&ruleset->rules[ruleset->count - 1], err))
        return document.root;
    json_decref(document.root);
    return NULL;
}

static void change_clear(void *block)
{
    struct edit_change *change = block;
    json_decref(change->target);
    json_decref(change->value);
    json_decref(change->expected);
    json_decref(change->found);
}

bool edits_add_change(struct map **changes, struct edit_target target, enum edit_key key,
                      json_t *value, json_t *expected, struct error *err)
{
    if (!target.file && !target.speed_of)
        return error_set(err, 0, "a rule must have file, or in and speed_of");
    struct edit_change *change = shared_new(sizeof *change, change_clear);
    *change = (struct edit_change){ edit_target_describe(target), key, json_incref(value),
                                    json_incref(expected), json_null() };
    /* It is checked as the very line that would be written; one that takes away, with any value. */
    json_t *sample = key == EDIT_PIVOT ? json_string("0,0") : json_integer(1);
    char *line = edit_change_rule(&(struct edit_change){
        change->target, key, .value = json_is_null(value) ? sample : value });
    struct ruleset *read = ruleset_new(EDITS_NAME);
    json_t *members = read_rule(line, read, err);
    if (members) {
        /* As it will be found again, which may be with fewer digits. */
        if (!json_is_null(value)) {
            json_decref(change->value);
            change->value = json_incref(json_object_get(members, edit_key_names[key]));
        }
        char *place = change_key(edit_target_of(read->rules), key);
        map_set(changes, place, change);
        free(place);
    }
    json_decref(members);
    release(read);
    free(line);
    json_decref(sample);
    release(change);
    return members != NULL;
}

struct line {
    const char *text;
    json_t *members; /* NULL for a comment or a blank line. */
    char *place;     /* Of a rule with exact names: its first value's change_key. */
    size_t rule;     /* In the ruleset. */
    bool has_changed, is_empty;
};

struct sheet {
    char *text;
    struct line *lines;
    size_t count;
    struct ruleset *rules;
};

static void sheet_free(struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->count; i++) {
        json_decref(sheet->lines[i].members);
        free(sheet->lines[i].place);
    }
    free(sheet->lines);
    free(sheet->text);
    release(sheet->rules);
}

static bool sheet_read(struct sheet *sheet, struct bytes text, struct error *err)
{
    *sheet = (struct sheet){ .text = lines_copy(text, err), .rules = ruleset_new(EDITS_NAME) };
    for (char *rest = sheet->text, *start; rest && (start = lines_take(&rest));) {
        struct line line = { .text = start, .rule = sheet->rules->count };
        int number = (int)sheet->count + 1;
        start += strspn(start, " \t");
        if (*start && *start != '#' && !(line.members = read_rule(start, sheet->rules, err))) {
            err->line = number;
            return false;
        }
        if (line.members)
            sheet->rules->rules[line.rule].line = number;
        ARRAY_PUSH(sheet->lines, sheet->count, line);
    }
    return sheet->text != NULL;
}

struct ruleset *edits_parse(struct bytes text, struct error *err)
{
    struct sheet sheet;
    struct ruleset *rules = sheet_read(&sheet, text, err) ? retain(sheet.rules) : NULL;
    if (rules)
        ruleset_index(rules);
    sheet_free(&sheet);
    return rules;
}

/* Of digests, by the file that they are for, or by KEY_JOIN for all those that may be for any. */
static struct map *digests_by_file(const struct ruleset *rules)
{
    struct map *digests = NULL;
    for (size_t i = 0; rules && i < rules->count; i++) {
        const struct rule *rule = &rules->rules[i];
        if (rule->speed_of)
            continue;
        const char *key = rule->file ? rule->file : KEY_JOIN;
        if (!map_find(digests, key))
            map_give(&digests, key, shared_new(sizeof(struct digest), NULL));
        digest_mix_text(map_get(digests, key), rule->text);
    }
    return digests;
}

static void note_difference(void *names, const char *name, void *old, void *new)
{
    if (!old || !new || !digest_equal(*(struct digest *)old, *(struct digest *)new))
        map_set(names, name, NULL);
}

bool edits_list_changed(const struct ruleset *old, const struct ruleset *new, struct map **names)
{
    struct map *before = digests_by_file(old), *after = digests_by_file(new);
    map_diff(before, after, note_difference, (void *)names);
    release(before);
    release(after);
    bool is_whole = !map_find(*names, KEY_JOIN);
    map_remove(names, KEY_JOIN);
    return is_whole;
}

/* Keys may be in any case. As a rule reads them, the last counts. */
static const char *member_named(json_t *members, const char *name)
{
    const char *key, *found = NULL;
    json_t *value;
    json_object_foreach (members, key, value)
        found = strcasecmp(key, name) == 0 ? key : found;
    return found;
}

/* Lines are taken from the last up. The first to have a value is the one that counts, and gets the
 * change; those above it lose theirs. */
static void change_line(struct line *line, const struct rule *rule, const struct map *changes,
                        struct map **unplaced)
{
    line->is_empty = true;
    for (enum edit_key key = 0; key < EDIT_KEY_COUNT; key++) {
        const char *name = member_named(line->members, edit_key_names[key]);
        if (!name)
            continue;
        char *place = change_key(edit_target_of(rule), key);
        struct edit_change *change = map_get(changes, place);
        bool counts = map_find(*unplaced, place) != NULL;
        if (counts) {
            change->found = json_incref(json_object_get(line->members, name));
            map_remove(unplaced, place);
        }
        bool stays = !change || (counts && !json_is_null(change->value));
        line->has_changed |= change && !(counts && json_equal(change->found, change->value));
        if (change && stays)
            json_object_set(line->members, name, change->value);
        for (; !stays && name; name = member_named(line->members, edit_key_names[key]))
            json_object_del(line->members, name);
        line->is_empty &= !stays;
        if (line->place)
            free(place);
        else
            line->place = place;
    }
}

static bool are_as_expected(const struct map *changes, struct error *err)
{
    MAP_EACH (entry, changes) {
        const struct edit_change *change = entry->value;
        if (!change->expected || json_equal(change->found, change->expected) ||
            json_equal(change->found, change->value))
            continue;
        const json_t *file = json_object_get(change->target, "file");
        return error_set(
            err, 0, "the %s of %s has been changed since, so nothing was done",
            edit_key_names[change->key],
            json_string_value(file ? file : json_object_get(change->target, "speed_of")));
    }
    return true;
}

struct writer {
    struct buffer *out;
    const char *line_end;
    struct map *unplaced;
};

static void write_text(const struct writer *writer, const void *text, size_t size)
{
    struct error err;
    if (size && !buffer_append(writer->out, text, size, &err))
        out_of_memory();
}

static void write_line(const struct writer *writer, const char *line)
{
    write_text(writer, line, strlen(line));
    write_text(writer, writer->line_end, strlen(writer->line_end));
}

/* Those that sort before a place, or all that are left if it is NULL. */
static void write_new_rules(struct writer *writer, const char *place)
{
    for (const struct map *next; (next = map_next(writer->unplaced, "", NULL)) &&
                                 (!place || strcmp(next->key, place) < 0);) {
        const struct edit_change *change = next->value;
        char *line = edit_change_rule(change), *key = xstrdup(next->key);
        if (!json_is_null(change->value))
            write_line(writer, line);
        map_remove(&writer->unplaced, key);
        free(key);
        free(line);
    }
}

/* A comment stays with the rule below it, but for those at the top. */
static void write_sheet(struct writer *writer, const struct sheet *sheet)
{
    size_t written = 0;
    for (; written < sheet->count && !sheet->lines[written].members; written++)
        write_line(writer, sheet->lines[written].text);
    for (size_t i = written; i < sheet->count; i++) {
        const struct line *line = &sheet->lines[i];
        if (line->place)
            write_new_rules(writer, line->place);
        if (!line->members && i + 1 < sheet->count)
            continue;
        for (; written < i; written++)
            write_line(writer, sheet->lines[written].text);
        written++;
        char *changed = line->has_changed ? line_of(line->members) : NULL;
        if (!changed || !line->is_empty)
            write_line(writer, changed ? changed : line->text);
        free(changed);
    }
    write_new_rules(writer, NULL);
}

static bool has_room(const struct sheet *sheet, const struct map *unplaced, struct error *err)
{
    size_t count = sheet->rules->count;
    MAP_EACH (entry, unplaced)
        count += !json_is_null(((struct edit_change *)entry->value)->value);
    return count <= MOST_RULES ||
           error_set(err, 0, "there would be more edits than the limit of %d", MOST_RULES);
}

enum edits_outcome edits_rewrite(struct bytes text, const struct map *changes, struct buffer *out,
                                 struct error *err)
{
    struct sheet sheet;
    if (!sheet_read(&sheet, text, err)) {
        sheet_free(&sheet);
        return EDITS_BROKEN;
    }
    bool has_crlf = text.size && memmem(text.data, text.size, "\r\n", 2);
    struct writer writer = { out, has_crlf ? "\r\n" : "\n", retain(changes) };
    for (size_t i = sheet.count; i--;) {
        struct line *line = &sheet.lines[i];
        const struct rule *rule = line->members ? &sheet.rules->rules[line->rule] : NULL;
        if (rule && (rule->file || rule->speed_of))
            change_line(line, rule, changes, &writer.unplaced);
    }
    enum edits_outcome outcome = !are_as_expected(changes, err)            ? EDITS_CONFLICT
                                 : !has_room(&sheet, writer.unplaced, err) ? EDITS_TOO_MANY
                                                                           : EDITS_APPLIED;
    if (outcome == EDITS_APPLIED) {
        write_text(&writer, text.data, text.size - without_bom(text).size);
        write_sheet(&writer, &sheet);
    }
    release(writer.unplaced);
    sheet_free(&sheet);
    return outcome;
}
