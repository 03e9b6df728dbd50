#include "http/web.h"

#include <string.h>

#include "base/path.h"
#include "http/reply.h"

/* File names reach the dashboard, so it may run and fetch nothing but what we serve. */
static const char page_policy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " WEB_POLICY_END;

const struct web_file *web_file_named(const char *name)
{
    for (const struct web_file *file = web_files; file->name; file++)
        if (strcmp(file->name, *name ? name : "index.html") == 0)
            return file;
    return NULL;
}

struct bytes web_filter_module(void)
{
    return web_file_named("game/filters.js")->content;
}

/* Types that a browser runs are for our own files alone, so content_type_of() has none. */
const char *web_type_of(const char *name)
{
    if (path_has_extension(name, ".html"))
        return HTML_TYPE;
    if (path_has_extension(name, ".js"))
        return "text/javascript; charset=utf-8";
    if (path_has_extension(name, ".css"))
        return "text/css; charset=utf-8";
    if (path_has_extension(name, ".svg"))
        return "image/svg+xml";
    return content_type_of(name);
}

enum outcome reply_web_file(struct request *request, const struct web_file *file)
{
    struct buffer copy = { 0 };
    struct error err;
    if (!buffer_append(&copy, file->content.data, file->content.size, &err))
        return OUTCOME_BROKEN;
    return reply(request, (struct representation){
                              .payload = { .bytes = buffer_share(&copy),
                                           .fd = -1,
                                           .size = (int64_t)file->content.size },
                              .type = web_type_of(file->name),
                              .policy = page_policy,
                              .tag = digest_of(file->content.data, file->content.size) });
}
