/* The rules that give a project's sprites their names, pivots and slices. */
#ifndef IMPORT_RULES_H
#define IMPORT_RULES_H
#include "import/tps.h"

/* Adds to two lists. The rules that take art in must come before all others, so that they undo no
 * project's ignoring. The project's sources have their paths. */
bool rules_add(struct tps *tps, json_t *first_rules, json_t *rules, struct error *err);

#endif
