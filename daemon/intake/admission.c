#include "intake/admission.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "project/names.h"
#include "project/rulebook.h"

static bool is_under_broken_rules(const struct project *project, const struct map *broken_rules,
                                  const char *name)
{
    bool is_under = false;
    MAP_EACH (entry, broken_rules) {
        const struct rules_place *place = entry->value;
        struct variant variant;
        char *rules = project_name_of(project, place->root, place->path, &variant);
        is_under |= strncmp(name, rules, path_name(rules) - rules) == 0;
        free(rules);
    }
    return is_under;
}

/* A rule for all the files of a folder means neither keys nor what editors leave lying there. */
static void note_naming(void *context, const struct ruleset *ruleset, const struct rule *rule,
                        const char *path, size_t folder_length)
{
    (void)ruleset, (void)folder_length;
    bool *is_named = context;
    if (!rule->glob || !rule->treatment.as || !rule_matches(rule, path))
        return;
    const char *pattern = path_name(rule->glob);
    bool is_dotfile = path_name(path)[0] == '.';
    if (name_is_temporary(path_name(path)) && source_kind_for(path)->is_taken_on_request)
        *is_named |= name_is_temporary(pattern); /* `*.kra` does not mean Krita's autosaves. */
    else if (name_is_litter(path_name(path)))
        *is_named |= strcasecmp(pattern, path_name(path)) == 0;
    else
        *is_named |= is_dotfile ? pattern[0] == '.' : pattern[strspn(pattern, "*.")] != '\0';
}

struct admission admission_of(const struct project *project, const struct map *broken_rules,
                              int root, const char *path, const char *location)
{
    enum skip skip = skip_by_name(path);
    if (!skip && strcmp(path_name(path), path_name(location)) != 0)
        skip = skip_by_name(location);

    struct variant variant;
    char *name = project_name_of(project, root, path, &variant);
    struct treatment treatment = rulebook_decide(project, name);
    bool is_asked_for = treatment.as == AS_FILE || treatment.as == AS_BOTH;
    bool is_named = false;
    if (is_asked_for)
        rulebook_visit(project, name, note_naming, &is_named);
    bool must_be_named =
        skip == SKIP_HIDDEN || skip == SKIP_TEMPORARY || skip == SKIP_KEY || skip == SKIP_BUILT;

    struct admission admission = { skip ? ACCESS_NONE : ACCESS_SCREENED, .skip = skip };
    enum skip held_back = treatment.ignore == CHOICE_YES ? SKIP_IGNORED : SKIP_BROKEN_RULES;
    if (is_under_broken_rules(project, broken_rules, name))
        admission = (struct admission){ ACCESS_NONE, .skip = skip ? skip : held_back };
    else if (treatment.ignore == CHOICE_YES)
        admission =
            (struct admission){ project_is_needed(project, name) ? admission.access : ACCESS_NONE,
                                .skip = SKIP_IGNORED };
    else if (is_asked_for && (is_named || !must_be_named))
        admission = (struct admission){ treatment.as == AS_FILE ? ACCESS_AS_FILE : ACCESS_ASKED,
                                        .is_named = is_named };
    admission.is_packed = admission.access && source_kind_for(path)->is_taken_on_request &&
                          (treatment.as == AS_FRAME || treatment.as == AS_BOTH);
    free(name);
    return admission;
}

const struct source_kind *admission_kind(struct admission admission, const char *path)
{
    const struct source_kind *kind = source_kind_for(path);
    return kind->is_taken_on_request && !admission.is_packed ? &source_plain : kind;
}

struct problem *admission_refusal(const struct project *project, int root, const char *path,
                                  enum skip skip)
{
    /* No rule is offered for what may be a secret, or is nobody's work. */
    if (skip != SKIP_EDITOR && skip != SKIP_CODE)
        return problem_new(SEVERITY_SKIPPED, path, 0, "%s", skip_message(skip));
    bool can_be_packed = skip == SKIP_EDITOR && source_kind_for(path)->is_taken_on_request;
    struct variant variant;
    char *name = project_name_of(project, root, path, &variant);
    char *glob = rule_glob_for(name);
    char *rule = xformat("glob=%s:as=%s", glob, can_be_packed ? "frame" : "file");
    struct problem *problem = problem_new(
        SEVERITY_SKIPPED, path, 0, "%s%s%s", skip_message(skip),
        can_be_packed ? SKIP_ADVICE "to pack it, add the rule " : "", can_be_packed ? rule : "");
    problem->rule = rule;
    free(glob);
    free(name);
    return problem;
}
