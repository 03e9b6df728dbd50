/* Shell patterns, matched byte by byte and alike on every system: `*`, `?`, `\` to escape, and sets
 * such as `[a-f]`, `[!0-9]` and `[[:digit:]]`. Neither `/` nor a leading dot is special. */
#ifndef BASE_GLOB_H
#define BASE_GLOB_H
#include <stdbool.h>

bool glob_matches(const char *glob, const char *text);
bool glob_matches_any_case(const char *glob, const char *text); /* Of ASCII's letters. */

#endif
