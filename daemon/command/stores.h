/* Stores as folders: where the default ones lie, and when one is cleared away. */
#ifndef COMMAND_STORES_H
#define COMMAND_STORES_H
#include "command/command.h"

/* For these roots and this output folder. The caller frees it; NULL on failure. */
char *stores_default(const struct settings *settings, struct error *err);
/* Likewise, the first that is free of a series that is never the default. */
char *stores_spare(const struct settings *settings, struct error *err);

/* Once the store is held. A default one is told which folders it serves, and one inside a root is
 * marked, so that no other command takes it for art. */
void stores_label(const struct settings *settings);

/* Removes the other default stores whose folders are gone, unless they are in use. */
void stores_clear_orphans(const struct settings *settings);

#endif
