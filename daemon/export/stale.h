/* Clears away a file that the last build wrote and this one does not. */
#ifndef EXPORT_STALE_H
#define EXPORT_STALE_H
#include "export/folder_state.h"

/* With the folders that this leaves empty. One that has been edited stays, with a warning. */
void stale_remove(struct folder *folder, const char *path, const struct listed *listed);

#endif
