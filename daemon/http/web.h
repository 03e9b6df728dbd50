/* The files in http/web/, which are built into the program and served from the root. */
#ifndef HTTP_WEB_H
#define HTTP_WEB_H
#include "http/request.h"

struct web_file {
    const char *name;
    struct bytes content;
};

extern const struct web_file web_files[]; /* Written by embed.sh. A NULL name ends it. */

const struct web_file *web_file_named(const char *name); /* Or NULL. */
enum outcome reply_web_file(struct request *request, const struct web_file *file);

#endif
