#include "protocol/built.h"

#include <string.h>

bool atlasd_built_path_is_inside(const char *path)
{
    if (strpbrk(path, "\\:"))
        return false;
    for (;; path++) {
        size_t length = strcspn(path, "/");
        if (strspn(path, ". ") == length)
            return false;
        path += length;
        if (!*path)
            return true;
    }
}
