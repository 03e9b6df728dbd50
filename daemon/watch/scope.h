/* Which names a watch takes in. Private to this folder. */
#ifndef WATCH_SCOPE_H
#define WATCH_SCOPE_H
#include "watch/tree.h"

/* True for a name that is left out whether it is a file or a folder, so needs no look. */
bool scope_skips(const struct watch *watch, const char *name);
bool scope_wants(const struct watch *watch, const struct node *node, enum fs_type type);

#endif
