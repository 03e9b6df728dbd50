#include "project/ignoring.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "project/lines.h"

#define STEM "ignor"

enum { MOST_BRACES = 4 }; /* In the texts of one rule, as in "{dir}". */

bool ignoring_is_spoken_of(const char *text)
{
    return strcasestr(text, STEM);
}

bool ignoring_is_at_fault(const char *message)
{
    return strstr(message, "the nearest is \"ignore\"");
}

static struct bytes bytes_of(const char *text)
{
    return (struct bytes){ (const uint8_t *)text, strlen(text) };
}

/* Takes the glob and `ignore` from the one rule of `read`, if it has any. */
static bool copy_ignoring(struct ruleset *rules, const struct ruleset *read, int line)
{
    const struct rule *from = read->rules;
    if (!read->count || !from->treatment.ignore ||
        (from->into && from->treatment.ignore == CHOICE_NO))
        return true;
    struct error err;
    struct rule *rule = ruleset_add(rules, line, &err);
    return rule && (!from->glob || rule_set(rule, "glob", from->glob, &err)) &&
           (!from->is_for_pictures || rule_set(rule, "only", "pictures", &err)) &&
           rule_set(rule, "ignore", from->treatment.ignore == CHOICE_YES ? "yes" : "no", &err);
}

bool ignoring_salvage_lines(struct ruleset *rules, const char *text)
{
    struct error err;
    char *copy = lines_copy(bytes_of(text), &err);
    bool ok = copy;
    int number = 0;
    for (char *rest = copy, *line; ok && (line = lines_take(&rest));) {
        struct ruleset *read = ruleset_parse(rules->path, bytes_of(line), &err);
        number++;
        ok = read ? copy_ignoring(rules, read, number)
                  : !ignoring_is_spoken_of(line) && !ignoring_is_at_fault(err.message);
        release(read);
    }
    free(copy);
    return ok;
}

/* Reads the rule that starts at `start`, if it reaches past `word`. Gives its end, or NULL. */
static const char *salvage_object(struct ruleset *rules, struct bytes start, const char *word,
                                  int line)
{
    const char *text = (const char *)start.data;
    json_error_t syntax;
    json_t *members = json_loadb(text, start.size, JSON_DISABLE_EOF_CHECK, &syntax);
    if (!members)
        return NULL;
    const char *end = text + syntax.position;
    struct error err;
    struct document document = { .root = members, .at = text, .end = end, .key = "", .err = &err };
    struct ruleset *read = ruleset_new(rules->path);
    bool ok = end > word && config_read_rule(&document, members, read) &&
              copy_ignoring(rules, read, line);
    release(read);
    json_decref(members);
    return ok ? end : NULL;
}

/* The whole need not be JSON, so each rule is found from the word in it. */
bool ignoring_salvage_config(struct config *config, const char *name, const char *text)
{
    const char *text_end = text + strlen(text), *counted = text;
    config->rules = config->rules ? config->rules : ruleset_new(name);
    digest_mix_text(&config->digest, text);
    int line = 1;
    for (const char *rest = text, *word; (word = strcasestr(rest, STEM));) {
        for (; counted < word; counted++)
            line += *counted == '\n';
        const char *end = NULL;
        int braces = 0;
        for (const char *start = word; !end && start > rest && braces <= MOST_BRACES;) {
            if (*--start != '{')
                continue;
            braces++;
            struct bytes from = { (const uint8_t *)start, text_end - start };
            end = salvage_object(config->rules, from, word, line);
        }
        if (!end)
            return false;
        rest = end;
    }
    return true;
}

static bool ignores_anything(const struct config *config)
{
    for (size_t i = 0; config->rules && i < config->rules->count; i++)
        if (config->rules->rules[i].treatment.ignore == CHOICE_YES)
            return true;
    return false;
}

/* One of the config's roots that the root is in or around, unless it is one of them itself. */
static const char *overlapped_root(const struct config *config, const char *root)
{
    const char *overlapped = NULL;
    for (size_t i = 0; i < config->roots.count; i++) {
        const char *own = config->roots.items[i];
        bool is_in = folder_holds(own, root), is_around = folder_holds(root, own);
        if (is_in && is_around)
            return NULL;
        if (is_in || is_around)
            overlapped = own;
    }
    return overlapped;
}

/* Whether the glob spells out these folders, which are above the files of the root. */
static bool leads_through(const struct rule *rule, const char *folders)
{
    char *any_file = xformat("%s/*", folders);
    const char *glob = rule->glob + (rule->glob[0] == '/');
    bool leads = strncasecmp(glob, any_file, strlen(folders) + 1) == 0 ||
                 (rule_matches(rule, any_file) && !rule_matches(rule, "*"));
    free(any_file);
    return leads;
}

/* With no "roots" to go by: a glob that was written for a folder between the config and the root.
 */
static const char *glob_from_above(const struct config *config, const char *config_path,
                                   const char *root)
{
    size_t length = path_name(config_path) - config_path;
    if (strncmp(root, config_path, length) != 0)
        return NULL;
    for (const char *slash = root + length - 1; slash; slash = strchr(slash + 1, '/')) {
        for (size_t i = 0; i < config->rules->count; i++) {
            const struct rule *rule = &config->rules->rules[i];
            if (rule->treatment.ignore == CHOICE_YES && rule->glob &&
                leads_through(rule, slash + 1))
                return rule->glob;
        }
    }
    return NULL;
}

bool ignoring_suits_roots(const struct config *config, const char *config_path,
                          const char *const *roots, size_t root_count, struct error *err)
{
    for (size_t i = 0; i < root_count && ignores_anything(config); i++) {
        const char *own = overlapped_root(config, roots[i]);
        if (own)
            return error_set(err, 0,
                             "its globs start at %s, and would miss the files that it ignores; "
                             "pass that folder, or none, in place of %s",
                             path_shown(own).text, path_shown(roots[i]).text);
        const char *glob =
            config->roots.count ? NULL : glob_from_above(config, config_path, roots[i]);
        if (glob)
            return error_set(err, 0,
                             "the glob \"%s\" starts above the root, and would miss the files that "
                             "it ignores; pass the folder that it starts at in place of %s, or "
                             "state \"roots\"",
                             glob, path_shown(roots[i]).text);
    }
    return true;
}

struct problem *ignoring_unused_config(const char *path, const char *location, struct bytes text)
{
    struct error err;
    struct config *config = config_parse(location, text, &err);
    bool ignores =
        config ? ignores_anything(config) : ignoring_is_spoken_of((const char *)text.data);
    bool has_rules = config && config->rules && config->rules->count;
    release(config);
    if (ignores)
        return problem_new(
            SEVERITY_ERROR, path, 0,
            "ignores files but is not the config in use, so its folder is held "
            "back; pass that folder as the root, or move its rules to a resize.data");
    return has_rules ? problem_new(SEVERITY_WARNING, path, 0,
                                   "is not the config in use, so its rules do not count")
                     : NULL;
}
