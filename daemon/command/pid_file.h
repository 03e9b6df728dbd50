/* The file that names the running daemon. */
#ifndef COMMAND_PID_FILE_H
#define COMMAND_PID_FILE_H
#include "base/error.h"

/* The file is locked for as long as the descriptor (-1 on failure) is open, which is what tells it
 * from a stale one. */
int pid_file_create(const char *path, struct error *err);
void pid_file_remove(const char *path, int fd);

#endif
