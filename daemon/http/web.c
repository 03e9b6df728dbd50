#include "http/web.h"

#include <string.h>

#include "base/path.h"
#include "http/reply.h"

/* File names reach the dashboard, so it may run and fetch nothing but what we serve. */
static const char page_policy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

/* Types that a browser runs are for our own files alone, so content_type_of() has none. */
static const char *web_type_of(const char *name)
{
    if (path_has_extension(name, ".js"))
        return "text/javascript; charset=utf-8";
    if (path_has_extension(name, ".css"))
        return "text/css; charset=utf-8";
    if (path_has_extension(name, ".svg"))
        return "image/svg+xml";
    return content_type_of(name);
}

static enum outcome reply_page(struct request *request, struct bytes page)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(page.size, (void *)page.data, MHD_RESPMEM_PERSISTENT);
    if (!response)
        return OUTCOME_BROKEN;
    MHD_add_response_header(response, "Content-Security-Policy", page_policy);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-cache");
    return reply_with(request, MHD_HTTP_OK, "text/html; charset=utf-8", response);
}

const struct web_file *web_file_named(const char *name)
{
    for (const struct web_file *file = web_files; file->name; file++)
        if (strcmp(file->name, *name ? name : "index.html") == 0)
            return file;
    return NULL;
}

enum outcome reply_web_file(struct request *request, const struct web_file *file)
{
    if (path_has_extension(file->name, ".html"))
        return reply_page(request, file->content);
    struct buffer copy = { 0 };
    struct error err;
    if (!buffer_append(&copy, file->content.data, file->content.size, &err))
        return OUTCOME_BROKEN;
    return reply(request, (struct representation){
                              .payload = { buffer_share(&copy), -1, (int64_t)file->content.size },
                              .type = web_type_of(file->name),
                              .tag = digest_of(file->content.data, file->content.size) });
}
