/* The folders that a config names. One text means one folder on every system. */
#ifndef PROJECT_LOCATIONS_H
#define PROJECT_LOCATIONS_H
#include <stdbool.h>

/* Absolute, for the caller to free. Where nothing has the name as it is written, a backslash parts
 * folders and case does not matter, as on Windows. */
char *location_from_config(const char *config_path, const char *written);

/* Whether it starts at a drive or a share, and this system has no such thing. */
bool location_is_foreign(const char *config_path, const char *written);

#endif
