#include "export/hashed/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "project/names.h"

enum { HASH_LENGTH = 16, LONGEST_PART = 100 };

/* Byte for byte, since the names in a binary font must all have one length. */
char *hashed_name_of_parts(const char *stem, struct digest hash, const char *ending)
{
    char *name = xformat("%.*s.%.*s%.*s", LONGEST_PART, *stem ? stem : "x", HASH_LENGTH,
                         digest_hex(hash).text, LONGEST_PART, ending);
    for (char *at = name; *at; at++) {
        bool is_alphanumeric = (unsigned char)*at < 0x80 && isalnum((unsigned char)*at);
        /* Some hosts hide a file that starts with a dot or an underscore. */
        if (!is_alphanumeric && (at == name || !strchr("._-@", *at)))
            *at = at == name ? 'x' : '-';
    }
    return name;
}

char *hashed_name(const char *path, struct digest hash)
{
    const char *name = path_name(path);
    const char *ending = name_end_of_stem(name);
    if (path_has_extension(name, ".atlas.txt"))
        ending -= strlen(".atlas");
    char *stem = xformat("%.*s", (int)(ending - name), name);
    char *hashed = hashed_name_of_parts(stem, hash, ending);
    free(stem);
    return hashed;
}
