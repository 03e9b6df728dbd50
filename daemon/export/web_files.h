/* The files in http/web/, which are built into the program. */
#ifndef EXPORT_WEB_FILES_H
#define EXPORT_WEB_FILES_H
#include <string.h>

#include "base/buffer.h"

struct web_file {
    const char *name;
    struct bytes content;
};

extern const struct web_file web_files[]; /* Written by embed.sh. A NULL name ends it. */

/* Or NULL. The empty name is the index. */
static inline const struct web_file *web_file_named(const char *name)
{
    for (const struct web_file *file = web_files; file->name; file++)
        if (strcmp(file->name, *name ? name : "index.html") == 0)
            return file;
    return NULL;
}

#endif
