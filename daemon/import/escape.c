#include "import/escape.h"

#include <string.h>

#include "base/memory.h"

char *escape_for_glob(const char *text, const char *wildcards)
{
    char *glob = xcalloc(3 * strlen(text) + 1, 1), *out = glob;
    for (const char *c = text; *c; c++) {
        /* A rule's value loses a space at its end, and cannot hold these others. */
        bool is_special = strchr("*?[", *c) || (*c == ' ' && !c[1]);
        if ((unsigned char)*c < ' ' || *c == '\\') {
            *out++ = '?';
        } else if (is_special && !strchr(wildcards, *c)) {
            *out++ = '[';
            *out++ = *c;
            *out++ = ']';
        } else if (*c != '*' || c[1] != '*') {
            *out++ = *c;
        }
    }
    return glob;
}
