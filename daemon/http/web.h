/* Serves the files in http/web/ from the root. */
#ifndef HTTP_WEB_H
#define HTTP_WEB_H
#include "export/web_files.h"
#include "http/request.h"

/* Only for a file that atlasd wrote: it gives types that a browser runs. */
const char *web_type_of(const char *name);
enum outcome reply_web_file(struct request *request, const struct web_file *file);

#endif
