/* Where the config is looked for. The root decides, so that it gets the same rules wherever the
 * command runs; the working directory counts only for a root that has no config of its own. */
#ifndef COMMAND_CONFIG_SEARCH_H
#define COMMAND_CONFIG_SEARCH_H
#include "command/command.h"

/* Fills in the settings' config, and its path, name and folders. Where there is none, the config
 * is the default one, and its path is the first that is looked at. */
bool config_search(const struct arguments *arguments, struct settings *settings, struct error *err);

#endif
