#include "command/report.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/log.h"
#include "base/path.h"
#include "cost/budgeting.h"

bool report_goes_to_output(const struct arguments *arguments)
{
    return arguments->report && strcmp(arguments->report, REPORT_TO_OUTPUT) == 0;
}

/* As it was asked for, with none of a format's overrides. False if the config has since lost it. */
static bool asked_profile(const struct config *config, const char *asked, struct profile *profile)
{
    return asked && config_profile(config, asked, profile, &(struct error){ 0 });
}

bool report_is_needed(const struct arguments *arguments, const struct config *config)
{
    bool is_needed = arguments->report || arguments->take_report;
    struct profile profile;
    for (size_t i = 0; i < arguments->profile_count; i++)
        if (asked_profile(config, arguments->profiles[i], &profile))
            for (size_t j = 0; j < config->budgets.count; j++)
                is_needed = is_needed || budget_applies(&config->budgets.items[j], &profile);
    return is_needed;
}

size_t report_hold_to_budgets(json_t *report, const struct config *config)
{
    struct map *problems = NULL;
    size_t i;
    json_t *costs;
    struct profile profile;
    json_array_foreach (json_object_get(report, "profiles"), i, costs)
        if (asked_profile(config, json_string_value(json_object_get(costs, "name")), &profile))
            budgeting_apply(&config->budgets, &profile, costs, &problems);
    MAP_EACH (entry, problems)
        problem_log(entry->value);
    size_t count = map_count(problems);
    release(problems);
    return count;
}

static bool write_text(const char *path, const char *text, struct error *err)
{
    if (!path)
        return (fputs(text, stdout) >= 0 && fflush(stdout) == 0) ||
               error_set(err, errno, "cannot be written");
    /* The rename would put a file in the place of a device or a pipe. */
    struct fs_info info;
    if (fs_info_at(FS_CWD, path, 0, &info) && info.type != FS_TYPE_FILE)
        return error_set(
            err, 0, "is not a regular file; name one, or " REPORT_TO_OUTPUT " for standard output");
    return file_write(path, (struct bytes){ (const uint8_t *)text, strlen(text) }, err);
}

bool report_write(const json_t *report, const struct arguments *arguments,
                  const struct settings *settings)
{
    if (arguments->take_report)
        arguments->take_report(report);
    if (!arguments->report)
        return true;
    char *json = json_dumps(report, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    if (!json)
        out_of_memory();
    char *text = xformat("%s\n", json);
    struct error err;
    bool ok = write_text(settings->report, text, &err);
    if (!ok)
        log_error("--report %s: %s", arguments->report, err.message);
    free(text);
    free(json);
    return ok;
}
