#include "watch/node.h"

#include <stdlib.h>
#include <string.h>

struct node *first_node(const struct map *set)
{
    return set ? map_next(set, "", NULL)->value : NULL;
}

/* No subject has two slashes in a row, so they mark its end. */
static char *node_index_key(const char *subject, const char *key)
{
    return xformat("%s//%s", subject, key);
}

struct map *node_index_find(const struct map *index, const char *subject)
{
    struct map *found = NULL;
    char *prefix = node_index_key(subject, "");
    MAP_EACH_WITH_PREFIX (entry, index, prefix)
        map_set(&found, entry->key + strlen(prefix), entry->value);
    free(prefix);
    return found;
}

void node_index_add(struct map **index, const char *subject, struct node *node)
{
    char *key = node_index_key(subject, node->key);
    map_set(index, key, node);
    free(key);
}

void node_index_remove(struct map **index, const char *subject, const struct node *node)
{
    char *key = node_index_key(subject, node->key);
    map_remove(index, key);
    free(key);
}

const char *node_contents(const struct node *node)
{
    return node->target ? node->target : node->location;
}
