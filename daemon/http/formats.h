/* The engine formats' files, made once for all who ask at that revision. */
#ifndef HTTP_FORMATS_H
#define HTTP_FORMATS_H
#include "export/format.h"
#include "http/request.h"

enum outcome route_format(struct request *request, const struct format *format, const char *path);

#endif
