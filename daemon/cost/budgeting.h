/* Holding a profile's costs (costs.h) to the config's budgets. Pure. */
#ifndef COST_BUDGETING_H
#define COST_BUDGETING_H
#include "project/budgets.h"
#include "project/problem.h"

/* Fills the "budgets" of the costs with those that apply to the profile. Unless `problems` is NULL,
 * it gets an error for each that is exceeded, and for each glob that matches no atlas. */
void budgeting_apply(const struct budgets *budgets, const struct profile *profile, json_t *costs,
                     struct map **problems);

#endif
