#include "http/content_type.h"

#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "base/path.h"

#define PLAIN_TEXT "text/plain; charset=utf-8"

static int compare_extensions(const void *a, const void *b)
{
    return strcasecmp(a, b);
}

const char *content_type_of(const char *name)
{
    /* In order, and starting with its key, for bsearch. */
    static const struct type {
        char extension[12];
        const char *name;
    } types[] = {
        { ".atlas", PLAIN_TEXT },  { ".avif", "image/avif" },      { ".bound", PLAIN_TEXT },
        { ".gif", "image/gif" },   { ".h", PLAIN_TEXT },           { ".jpeg", "image/jpeg" },
        { ".jpg", "image/jpeg" },  { ".json", JSON_TYPE },         { ".ktx", "image/ktx" },
        { ".m4a", "audio/mp4" },   { ".md", PLAIN_TEXT },          { ".mp3", "audio/mpeg" },
        { ".mp4", "video/mp4" },   { ".oga", "audio/ogg" },        { ".ogg", "audio/ogg" },
        { ".otf", "font/otf" },    { ".pkgjson", JSON_TYPE },      { ".plist", PLAIN_TEXT },
        { ".png", "image/png" },   { ".raw", "application/zstd" }, { ".road", PLAIN_TEXT },
        { ".ttf", "font/ttf" },    { ".txt", PLAIN_TEXT },         { ".wav", "audio/wav" },
        { ".webm", "video/webm" }, { ".webp", "image/webp" },      { ".woff2", "font/woff2" },
        { ".xml", PLAIN_TEXT },
    };
    const struct type *type =
        bsearch(path_extension(name), types, ARRAY_LEN(types), sizeof *types, compare_extensions);
    return type ? type->name : "application/octet-stream";
}
