#include "watch/scope.h"

#include <string.h>

#include "watch/symlink.h"

bool scope_skips(const struct watch *watch, const char *name)
{
    if (watch->options.only)
        return strcmp(name, watch->options.only) != 0 &&
               (!watch->options.also || strcmp(name, watch->options.also) != 0);
    return !watch->options.is_fleeting && watch->options.ignores(name, false) &&
           watch->options.ignores(name, true);
}

bool scope_wants(const struct watch *watch, const struct node *node, enum fs_type type)
{
    /* The marker itself is reported, so that the folder is not left out unseen. */
    if ((node->parent->is_marked && strcmp(node->name, watch->options.marker) != 0) ||
        location_is_excluded(&watch->options, node->location))
        return false;
    if (type != FS_TYPE_FOLDER && type != FS_TYPE_FILE)
        return type == FS_TYPE_SYMLINK;
    return watch->options.is_fleeting ||
           !watch->options.ignores(node->name, type == FS_TYPE_FOLDER);
}
