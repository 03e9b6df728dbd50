/* What a build has put into its folder, as costs. */
#ifndef EXPORT_BILLING_H
#define EXPORT_BILLING_H
#include "export/shipment.h"

/* After folder_commit, on the owner thread: the report of docs/budgets.md, with no budgets yet.
 * NULL on failure. A folder that only checks must have been told to measure. */
json_t *billing_report(const struct shipment *shipment, struct error *err);

#endif
