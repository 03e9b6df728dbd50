/* What one profile costs a player, as the JSON that docs/budgets.md describes. Any thread.
 * A build's report and the live route differ only in the bill that they bring. */
#ifndef COST_COSTS_H
#define COST_COSTS_H
#include "cost/bill.h"

/* `name` is the profile as it was asked for. Its "budgets" are left empty. */
json_t *costs_describe(const char *name, const char *format, const struct snapshot *snapshot,
                       const struct bill *bill);

#endif
