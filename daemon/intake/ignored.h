/* Finds the ignored files that a shipped file names, and that a game would therefore miss. Pure. */
#ifndef INTAKE_IGNORED_H
#define INTAKE_IGNORED_H
#include "project/project.h"

/* The keys of `ignored` are a name, KEY_JOIN, and anything. Gives problems by name, for the caller
 * to release. */
struct map *ignored_problems(const struct project *project, const struct map *ignored);

#endif
