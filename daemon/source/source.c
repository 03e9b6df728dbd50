#include "source/source.h"

#include <string.h>

#include "base/memory.h"
#include "base/path.h"
#include "project/names.h"

const struct source_kind source_plain = { .name = "file", .extensions = "" };

static const struct source_kind *const kinds[] = { &source_png, &source_jpeg, &source_plain,
                                                   &source_settings, NULL };

const struct source_kind *source_kind_for(const char *path)
{
    if (name_is_settings(path))
        return &source_settings;
    for (size_t i = 0; kinds[i]; i++)
        if (path_has_extension(path, kinds[i]->extensions))
            return kinds[i];
    return &source_plain;
}

const struct source_kind *source_kind_named(const char *name)
{
    for (size_t i = 0; kinds[i]; i++)
        if (strcmp(name, kinds[i]->name) == 0)
            return kinds[i];
    return NULL;
}
