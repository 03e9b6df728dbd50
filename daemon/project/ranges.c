#include "project/ranges.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/path.h"
#include "project/names.h"
#include "protocol/profile.h"

enum { MOST_STEPS = 4096, MOST_DIGITS = 9 };

#define SYNTAX "names, each with its numbers and any speed, such as idle 0-3, run 4-11 15fps"

static bool take_number(const char **text, int *number)
{
    size_t digits = strspn(*text, "0123456789");
    if (!digits || digits > MOST_DIGITS)
        return false;
    *number = (int)strtol(*text, NULL, 10);
    *text += digits;
    return true;
}

static const char *read_steps(struct range *range, const char *word)
{
    int first;
    if (!take_number(&word, &first))
        return SYNTAX;
    int last = first;
    if (*word && (*word++ != '-' || !take_number(&word, &last) || *word))
        return SYNTAX;
    if (range->count + abs(last - first) >= MOST_STEPS)
        return "animations within the limit of 4096 steps each";
    for (int i = 0; i <= abs(last - first); i++)
        ARRAY_PUSH(range->numbers, range->count, last < first ? first - i : first + i);
    return NULL;
}

static const char *read_speed(struct range *range, char *word)
{
    word[strlen(word) - strlen("fps")] = 0;
    if (range->fps)
        return "animations with one speed each";
    range->fps = atlasd_parse_number(word);
    return fps_is_valid(range->fps) ? NULL : "animations with speeds from 0.01fps to 1000fps";
}

static const char *read_name(struct ranges *ranges, const char *word)
{
    if (strpbrk(word, "#/=@") || *word == '-' || !name_is_utf8(word))
        return SYNTAX;
    for (size_t i = 0; i < ranges->count; i++)
        if (strcmp(ranges->items[i].name, word) == 0)
            return "animations with different names";
    ARRAY_PUSH(ranges->items, ranges->count, (struct range){ .name = xstrdup(word) });
    return NULL;
}

static const char *read_word(struct ranges *ranges, char *word)
{
    if (!isdigit((unsigned char)*word) && *word != '.')
        return read_name(ranges, word);
    if (!ranges->count)
        return SYNTAX;
    struct range *range = &ranges->items[ranges->count - 1];
    return path_has_extension(word, "fps") ? read_speed(range, word) : read_steps(range, word);
}

const char *ranges_read(const char *text, struct ranges *ranges)
{
    *ranges = (struct ranges){ 0 };
    char *copy = xstrdup(text);
    const char *expected = NULL;
    for (char *rest = copy, *word; !expected && (word = strsep(&rest, ", \t"));)
        expected = *word ? read_word(ranges, word) : NULL;
    free(copy);
    for (size_t i = 0; !expected && i < ranges->count; i++)
        expected = ranges->items[i].count ? NULL : SYNTAX;
    return expected || ranges->count ? expected : SYNTAX;
}

void ranges_free(struct ranges *ranges)
{
    for (size_t i = 0; i < ranges->count; i++) {
        free(ranges->items[i].name);
        free(ranges->items[i].numbers);
    }
    free(ranges->items);
    *ranges = (struct ranges){ 0 };
}
