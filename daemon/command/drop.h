/* Being started from the file manager, by someone who types no commands: with folders or a config
 * dropped on the program, or with nothing. */
#ifndef COMMAND_DROP_H
#define COMMAND_DROP_H
#include "command/command.h"

/* For arguments, if any, that do not start with a command. */
bool drop_is_meant(char *const *paths, size_t count);
enum exit_status drop_run(char *const *paths, size_t count);

#endif
