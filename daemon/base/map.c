/* A treap whose priorities are hashes of the keys. Its shape then depends on the keys alone, so two
 * copies line up entry for entry and a diff can skip every subtree that they share. */
#include "base/map.h"

#include <string.h>

#include "base/digest.h"

static void entry_clear(void *block)
{
    struct map *entry = block;
    release(entry->value);
    release(entry->child[0]);
    release(entry->child[1]);
}

static struct map *entry_new(const char *key, uint64_t priority, void *value)
{
    size_t key_size = strlen(key) + 1;
    struct map *entry = shared_new(sizeof *entry + key_size, entry_clear);
    memcpy(entry->key, key, key_size);
    entry->priority = priority;
    entry->value = value;
    entry->count = 1;
    return entry;
}

/* Makes *root safe to change, by copying it if another map has it too. */
static struct map *own(struct map **root)
{
    struct map *entry = *root;
    if (shared_is_unique(entry))
        return entry;
    struct map *copy = entry_new(entry->key, entry->priority, retain(entry->value));
    copy->child[0] = retain(entry->child[0]);
    copy->child[1] = retain(entry->child[1]);
    copy->count = entry->count;
    release(entry);
    return *root = copy;
}

static void recount(struct map *entry)
{
    entry->count = 1 + map_count(entry->child[0]) + map_count(entry->child[1]);
}

static bool outranks(const struct map *a, const struct map *b)
{
    return a->priority != b->priority ? a->priority > b->priority : strcmp(a->key, b->key) < 0;
}

void map_give(struct map **map, const char *key, const void *value)
{
    if (!*map) {
        *map = entry_new(key, digest_of(key, strlen(key)).low, (void *)value);
        return;
    }
    int order = strcmp(key, (*map)->key);
    struct map *entry = own(map);
    if (order == 0) {
        release(entry->value);
        entry->value = (void *)value;
        return;
    }

    int side = order > 0;
    size_t others = entry->count - map_count(entry->child[side]);
    map_give(&entry->child[side], key, value);
    struct map *child = entry->child[side];
    entry->count = others + child->count;
    if (outranks(child, entry)) {
        entry->child[side] = child->child[!side];
        child->child[!side] = entry;
        recount(entry);
        recount(child);
        *map = child;
    }
}

void map_set(struct map **map, const char *key, const void *value)
{
    map_give(map, key, retain(value));
}

/* Takes over both references. Every key in `low` sorts before every key in `high`. */
static struct map *join(struct map *low, struct map *high)
{
    if (!low || !high)
        return low ? low : high;
    struct map *top;
    if (outranks(low, high)) {
        top = own(&low);
        top->child[1] = join(top->child[1], high);
    } else {
        top = own(&high);
        top->child[0] = join(low, top->child[0]);
    }
    recount(top);
    return top;
}

static void remove_present(struct map **map, const char *key)
{
    int order = strcmp(key, (*map)->key);
    struct map *entry = own(map);
    if (order == 0) {
        *map = join(entry->child[0], entry->child[1]);
        entry->child[0] = entry->child[1] = NULL;
        release(entry);
        return;
    }
    entry->count--;
    remove_present(&entry->child[order > 0], key);
}

void map_remove(struct map **map, const char *key)
{
    if (map_find(*map, key))
        remove_present(map, key);
}

void map_clear(struct map **map)
{
    release(*map);
    *map = NULL;
}

void map_assign(struct map **map, const struct map *other)
{
    struct map *copy = retain(other);
    release(*map);
    *map = copy;
}

int map_tally(struct map **map, const char *key, int change)
{
    int *count = map_get(*map, key);
    if (!count) {
        map_give(map, key, shared_copy(&change, sizeof change));
        return change;
    }
    int total = *count += change;
    if (total == 0)
        map_remove(map, key);
    return total;
}

const struct map *map_find(const struct map *map, const char *key)
{
    for (int order; map && (order = strcmp(key, map->key)) != 0;)
        map = map->child[order > 0];
    return map;
}

void *map_get(const struct map *map, const char *key)
{
    const struct map *entry = map_find(map, key);
    return entry ? entry->value : NULL;
}

size_t map_count(const struct map *map)
{
    return map ? map->count : 0;
}

/* The nearest comes first. One that falls off the far end is found again from the root. */
static void push(const struct map **trail, const struct map *entry)
{
    memmove(trail + 1, trail, (MAP_TRAIL_LENGTH - 2) * sizeof(struct map *));
    trail[0] = entry;
}

static const struct map *seek(const struct map *map, const char *prefix, const char *after,
                              const struct map **trail)
{
    const struct map *best = NULL;
    while (map) {
        bool qualifies = after ? strcmp(map->key, after) > 0 : strcmp(map->key, prefix) >= 0;
        if (qualifies && best && trail)
            push(trail, best);
        if (qualifies)
            best = map;
        map = map->child[!qualifies];
    }
    return best;
}

static const struct map *if_prefixed(const struct map *entry, const char *prefix)
{
    return entry && (!*prefix || strncmp(entry->key, prefix, strlen(prefix)) == 0) ? entry : NULL;
}

const struct map *map_next(const struct map *map, const char *prefix, const char *after)
{
    return if_prefixed(seek(map, prefix, after, NULL), prefix);
}

const struct map *map_walk(const struct map **trail, const struct map *map, const char *prefix,
                           const struct map *last)
{
    if (!last)
        memset(trail, 0, MAP_TRAIL_LENGTH * sizeof(struct map *));
    const struct map *next = last ? last->child[1] : NULL;
    if (next) {
        for (; next->child[0]; next = next->child[0])
            push(trail, next);
    } else if ((next = trail[0])) {
        memmove(trail, trail + 1, (MAP_TRAIL_LENGTH - 1) * sizeof(struct map *));
    } else {
        next = seek(map, prefix, last ? last->key : NULL, trail);
    }
    return if_prefixed(next, prefix);
}

/* The top entry among those strictly between two keys, where NULL is no bound. */
static const struct map *narrow(const struct map *map, const char *low, const char *high)
{
    while (map) {
        if (low && strcmp(map->key, low) <= 0)
            map = map->child[1];
        else if (high && strcmp(map->key, high) >= 0)
            map = map->child[0];
        else
            break;
    }
    return map;
}

static void diff_between(const struct map *old, const struct map *new, const char *low,
                         const char *high, map_diff_fn *changed, void *context)
{
    if (old == new)
        return;
    old = narrow(old, low, high);
    new = narrow(new, low, high);
    if (old == new)
        return;

    const struct map *pivot = !new || (old && outranks(old, new)) ? old : new;
    void *old_value = old && strcmp(old->key, pivot->key) == 0 ? old->value : NULL;
    void *new_value = pivot == new ? new->value : NULL;
    diff_between(old, new, low, pivot->key, changed, context);
    if (old_value != new_value)
        changed(context, pivot->key, old_value, new_value);
    diff_between(old, new, pivot->key, high, changed, context);
}

void map_diff(const struct map *old, const struct map *new, map_diff_fn *changed, void *context)
{
    diff_between(old, new, NULL, NULL, changed, context);
}
