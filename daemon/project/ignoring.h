/* Keeps `ignore` rules from being lost: to a slip elsewhere in their file, to a root that their
 * globs were not written for, or with a config that is not in use. */
#ifndef PROJECT_IGNORING_H
#define PROJECT_IGNORING_H
#include "project/config.h"
#include "project/problem.h"

bool ignoring_is_spoken_of(const char *text);
bool ignoring_is_at_fault(const char *message); /* Whether an error is about a misspelt `ignore`. */

/* Each adds what a broken text says about ignoring to rules that nobody else holds yet. False if
 * some of that cannot be read. */
bool ignoring_salvage_lines(struct ruleset *rules, const char *text);
bool ignoring_salvage_config(struct config *config, const char *name, const char *text);

/* False if the config's globs would miss, from one of these roots, files that it ignores. */
bool ignoring_suits_roots(const struct config *config, const char *config_path,
                          const char *const *roots, size_t root_count, struct error *err);

/* For a config that lies in a root and is not in use: an error if it may ignore anything, a warning
 * if it has other rules, else NULL. */
struct problem *ignoring_unused_config(const char *path, const char *location, struct bytes text);

#endif
