/* What a new config means for the running daemon as a whole. The engine's owner thread. */
#ifndef COMMAND_RELOAD_H
#define COMMAND_RELOAD_H
#include "command/command.h"

struct reload {
    const struct arguments *arguments;
    const struct settings *settings;
    struct engine *engine;
    struct config *config; /* The last that was dealt with. */
    char *config_path;     /* Where the config's symlinks led at the last reload, or NULL. */
    uint64_t sync;         /* Of the reload under way, or 0. */
    struct waiter waiter;
};

/* Fill in the first three members, and zero the others. */
void reload_start(struct reload *reload);
/* Call after each turn of the engine. True when a reload has just ended. */
bool reload_follow(struct reload *reload);
void reload_clear(struct reload *reload); /* Once the engine is closed. */

#endif
