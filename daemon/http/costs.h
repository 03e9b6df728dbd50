/* What a live profile costs, against its budgets. Private to http/. */
#ifndef HTTP_COSTS_H
#define HTTP_COSTS_H
#include "http/request.h"

enum outcome route_costs(struct request *request, const char *rest);

#endif
