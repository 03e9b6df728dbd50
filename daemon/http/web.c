#include "http/web.h"

#include <string.h>

#include "base/path.h"
#include "http/reply.h"

/* Types that a browser runs are for our own files alone, so content_type_of() has none. */
static const char *web_type_of(const char *name)
{
    return path_has_extension(name, ".js") ? "text/javascript; charset=utf-8"
                                           : content_type_of(name);
}

const struct web_file *web_file_named(const char *name)
{
    for (const struct web_file *file = web_files; file->name; file++)
        if (strcmp(file->name, name) == 0)
            return file;
    return NULL;
}

enum outcome reply_web_file(struct request *request, const struct web_file *file)
{
    struct buffer copy = { 0 };
    struct error err;
    if (!buffer_append(&copy, file->content.data, file->content.size, &err))
        return OUTCOME_BROKEN;
    return reply(request, (struct representation){
                              .payload = { buffer_share(&copy), -1, (int64_t)file->content.size },
                              .type = web_type_of(file->name),
                              .tag = digest_of(file->content.data, file->content.size) });
}
