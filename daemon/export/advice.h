/* What a person should know of a build's containers and names. */
#ifndef EXPORT_ADVICE_H
#define EXPORT_ADVICE_H
#include "export/shipment.h"

/* After shipment_put: appends to an array of texts. */
void advice_add(const struct shipment *shipment, json_t *lines);

#endif
