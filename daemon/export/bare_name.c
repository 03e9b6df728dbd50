#include "export/bare_name.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "base/path.h"

char *bare_name_of(const char *frame)
{
    const char *dot = path_extension(frame);
    if (dot == path_name(frame) || !*dot || !isalpha((unsigned char)dot[1]))
        return xstrdup(frame);
    int length = (int)(dot - frame);
    if (dot - path_name(frame) > 2 && strncmp(dot - 2, ".9", 2) == 0)
        length -= 2;
    return xformat("%.*s%s", length, frame, dot + strcspn(dot, "#"));
}
