#include "base/glob.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static int fold(char c, bool ignores_case)
{
    return (unsigned char)(ignores_case ? ascii_lower(c) : c);
}

/* Takes a class, if one is next, and sets *is_in if the byte is of it. */
static bool take_class(const char **glob, char c, bool *is_in)
{
    static const struct {
        const char *name;
        int (*holds)(int c);
    } classes[] = {
        { "[:alnum:]", isalnum }, { "[:alpha:]", isalpha }, { "[:blank:]", isblank },
        { "[:cntrl:]", iscntrl }, { "[:digit:]", isdigit }, { "[:graph:]", isgraph },
        { "[:lower:]", islower }, { "[:print:]", isprint }, { "[:punct:]", ispunct },
        { "[:space:]", isspace }, { "[:upper:]", isupper }, { "[:xdigit:]", isxdigit },
    };
    for (size_t i = 0; **glob == '[' && i < ARRAY_LEN(classes); i++) {
        if (has_prefix(*glob, classes[i].name)) {
            *glob += strlen(classes[i].name);
            *is_in |= classes[i].holds((unsigned char)c) != 0;
            return true;
        }
    }
    return false;
}

/* Takes one byte and its escape. At the end it gives 0, which matches nothing, and stays there. */
static int take_literal(const char **glob, bool ignores_case)
{
    *glob += **glob == '\\';
    return **glob ? fold(*(*glob)++, ignores_case) : 0;
}

/* From after a `[` to after its `]`. NULL if it is never closed. */
static const char *pass_set(const char *glob, char c, bool ignores_case, bool *matches)
{
    bool is_negated = *glob == '!' || *glob == '^', is_in = false;
    glob += is_negated;
    for (const char *first = glob; *glob != ']' || glob == first;) {
        if (!*glob)
            return NULL;
        if (take_class(&glob, c, &is_in))
            continue;
        int low = take_literal(&glob, ignores_case), high = low;
        if (glob[0] == '-' && glob[1] != ']') {
            glob++;
            high = take_literal(&glob, ignores_case);
        }
        is_in |= low <= fold(c, ignores_case) && fold(c, ignores_case) <= high;
    }
    *matches = is_in != is_negated;
    return glob + 1;
}

/* What follows the glob's first item, which is no star, or NULL if the byte does not match that. */
static const char *pass_item(const char *glob, char c, bool ignores_case)
{
    if (*glob == '?')
        return glob + 1;
    bool matches = false;
    const char *rest = *glob == '[' ? pass_set(glob + 1, c, ignores_case, &matches) : NULL;
    if (rest)
        return matches ? rest : NULL;
    return take_literal(&glob, ignores_case) == fold(c, ignores_case) ? glob : NULL;
}

/* Only the last star ever has to take more, so the time is at most the product of the lengths. */
static bool match(const char *glob, const char *text, bool ignores_case)
{
    const char *after_star = NULL, *starred = NULL;
    while (*text) {
        if (*glob == '*') {
            after_star = ++glob;
            starred = text;
        } else if ((glob = pass_item(glob, *text, ignores_case))) {
            text++;
        } else if (after_star) {
            glob = after_star;
            text = ++starred;
        } else {
            return false;
        }
    }
    return !glob[strspn(glob, "*")];
}

bool glob_matches(const char *glob, const char *text)
{
    return match(glob, text, false);
}

bool glob_matches_any_case(const char *glob, const char *text)
{
    return match(glob, text, true);
}
