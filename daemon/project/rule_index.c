#include "project/rule_index.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "project/names.h"

struct rule_clue {
    char *text; /* With ASCII's letters in lower case. */
    size_t rule;
};

static char *lower_case(const char *text, size_t length)
{
    char *lower = xformat("%.*s", (int)length, text);
    for (char *c = lower; *c; c++)
        *c = ascii_lower(*c);
    return lower;
}

static void add_clue(struct rule_index *index, size_t rule, char *text)
{
    map_tally(&index->uses, text, +1);
    ARRAY_PUSH(index->clues, index->clue_count, (struct rule_clue){ text, rule });
}

void rule_index_add_text(struct rule_index *index, size_t rule, const char *text)
{
    add_clue(index, rule, lower_case(text, strlen(text)));
    if (!name_is_ascii(text))
        add_clue(index, rule, path_fold(text));
}

/* To the next text that stands for itself, or beyond. A slash after a star may be left out. */
static const char *pass_wildcard(const char *glob)
{
    const char *last_set_end = *glob == '[' ? strrchr(glob, ']') : NULL;
    if (last_set_end)
        return last_set_end + 1;
    return glob + 1 + (*glob == '*' ? strspn(glob + 1, "/") : 0);
}

/* Takes the text that the fewest rules have, since many may share a folder or an extension. */
void rule_index_add_glob(struct rule_index *index, size_t rule, const char *glob)
{
    char *best = xstrdup("");
    int fewest = INT32_MAX;
    for (glob += *glob == '/'; *glob;) {
        size_t length = strcspn(glob, "*?[\\");
        if (!length) {
            glob = pass_wildcard(glob);
            continue;
        }
        char *text = lower_case(glob, length);
        const int *tally = map_get(index->uses, text);
        int uses = tally ? *tally : 0;
        if (uses < fewest || (uses == fewest && length > strlen(best))) {
            free(best);
            best = xstrdup(text);
            fewest = uses;
        }
        free(text);
        glob += length;
    }
    add_clue(index, rule, best);
}

static int compare_clues(const void *a, const void *b)
{
    const struct rule_clue *first = a, *second = b;
    int order = strcmp(first->text, second->text);
    return order ? order : (first->rule > second->rule) - (first->rule < second->rule);
}

void rule_index_finish(struct rule_index *index, size_t rule_count)
{
    if (index->clue_count)
        qsort(index->clues, index->clue_count, sizeof *index->clues, compare_clues);
    map_clear(&index->uses);
    index->count = rule_count;
}

void rule_index_clear(struct rule_index *index)
{
    for (size_t i = 0; i < index->clue_count; i++)
        free(index->clues[i].text);
    free(index->clues);
    release(index->uses);
}

/* Of some clues that agree before `depth`, the first whose byte there is at least `byte`. */
static size_t first_from(const struct rule_clue *clues, size_t low, size_t high, size_t depth,
                         int byte)
{
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((unsigned char)clues[middle].text[depth] < byte)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Those whose clue starts the text. Empty ones are taken only if the text is empty too. */
static void find_at(const struct rule_index *index, const char *text, struct rule_numbers *found)
{
    size_t low = *text ? first_from(index->clues, 0, index->clue_count, 0, 1) : 0;
    for (size_t high = index->clue_count, depth = 0; low < high; depth++) {
        for (; low < high && !index->clues[low].text[depth]; low++)
            ARRAY_PUSH(found->items, found->count, index->clues[low].rule);
        int byte = (unsigned char)text[depth];
        low = first_from(index->clues, low, high, depth, byte);
        high = first_from(index->clues, low, high, depth, byte + 1);
    }
}

/* Takes over the text. */
static void find_in(const struct rule_index *index, char *text, struct rule_numbers *found)
{
    for (const char *rest = text; *rest; rest++)
        find_at(index, rest, found);
    free(text);
}

static int compare_numbers(const void *a, const void *b)
{
    size_t first = *(const size_t *)a, second = *(const size_t *)b;
    return (first > second) - (first < second);
}

struct rule_numbers rule_index_find(const struct rule_index *index, const char *path)
{
    struct rule_numbers found = { 0 };
    if (!index->clue_count)
        return found;
    find_at(index, "", &found);
    find_in(index, lower_case(path, strlen(path)), &found);
    if (!name_is_ascii(path))
        find_in(index, path_fold(path), &found);
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, compare_numbers);
    size_t kept = 0;
    for (size_t i = 0; i < found.count; i++)
        if (!kept || found.items[kept - 1] != found.items[i])
            found.items[kept++] = found.items[i];
    found.count = kept;
    return found;
}
