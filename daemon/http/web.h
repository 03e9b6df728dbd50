/* Serves the files in http/web/, and the browser module in client/web/, from the root. */
#ifndef HTTP_WEB_H
#define HTTP_WEB_H
#include "http/request.h"

#define HTML_TYPE "text/html; charset=utf-8"
/* What the Content-Security-Policy of each of our pages ends with. */
#define WEB_POLICY_END                                                                             \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "            \
    "require-trusted-types-for 'script'"

struct web_file {
    const char *name;
    struct bytes content;
};

extern const struct web_file web_files[]; /* Written by embed.sh. A NULL name ends it. */
const struct web_file *web_file_named(const char *name); /* Or NULL. The empty name is the index. */
struct bytes web_filter_module(void);                    /* For an export. */

/* Only for a file that atlasd wrote: it gives types that a browser runs. */
const char *web_type_of(const char *name);
enum outcome reply_web_file(struct request *request, const struct web_file *file);

#endif
