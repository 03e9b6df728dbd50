/* /v1/p/{profile}/edits: lists the saved edits, and makes more. It writes no file but theirs. */
#ifndef HTTP_EDITS_H
#define HTTP_EDITS_H
#include "http/request.h"

bool is_edits_path(const char *path);

enum outcome route_edits(struct request *request, const char *rest);

#endif
