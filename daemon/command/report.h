/* What a build costs: holding it to the config's budgets, and writing the report. */
#ifndef COMMAND_REPORT_H
#define COMMAND_REPORT_H
#include "command/command.h"

#define REPORT_TO_OUTPUT "-"

bool report_goes_to_output(const struct arguments *arguments);

/* Whether the build has any use for its costs. */
bool report_is_needed(const struct arguments *arguments, const struct config *config);

/* Adds the budgets to a report from billing_report, and logs and counts those that fail. */
size_t report_hold_to_budgets(json_t *report, const struct config *config);

/* To where --report says, if anywhere. It logs a failure. */
bool report_write(const json_t *report, const struct arguments *arguments,
                  const struct settings *settings);

#endif
