#include "project/rule_index.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"

static void numbers_clear(void *block)
{
    free(((struct rule_numbers *)block)->items);
}

void rule_index_add_path(struct rule_index *index, const char *path)
{
    char *key = path_fold(path);
    struct rule_numbers *numbers = map_get(index->by_path, key);
    if (!numbers) {
        numbers = shared_new(sizeof *numbers, numbers_clear);
        map_give(&index->by_path, key, numbers);
    }
    free(key);
    ARRAY_PUSH(numbers->items, numbers->count, index->count++);
}

void rule_index_add(struct rule_index *index, const char *glob)
{
    if (glob && strchr(glob, '/') && !strpbrk(glob, "*?[\\"))
        rule_index_add_path(index, glob + (glob[0] == '/'));
    else
        ARRAY_PUSH(index->others.items, index->others.count, index->count++);
}

void rule_index_clear(struct rule_index *index)
{
    release(index->by_path);
    free(index->others.items);
}

static void merge(struct rule_numbers *all, const struct rule_numbers *more)
{
    if (!more || !more->count)
        return;
    size_t count = all->count + more->count, *items = xcalloc(count, sizeof *items);
    for (size_t a = 0, b = 0; a + b < count;) {
        size_t *next = &items[a + b];
        bool is_first = a < all->count && (b == more->count || all->items[a] < more->items[b]);
        *next = is_first ? all->items[a++] : more->items[b++];
    }
    free(all->items);
    *all = (struct rule_numbers){ items, count };
}

struct rule_numbers rule_index_find(const struct rule_index *index, const char *path)
{
    struct rule_numbers found = { 0 };
    /* Such a path is the file's own, or that of a folder above it. */
    char *folded = index->by_path ? path_fold(path) : NULL;
    for (char *end = folded ? strchr(folded, 0) : NULL; end; end = strrchr(folded, '/')) {
        *end = 0;
        merge(&found, map_get(index->by_path, folded));
    }
    free(folded);
    merge(&found, &index->others);
    return found;
}
