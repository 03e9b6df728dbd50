/* Answers that come from a draft, while a profile's first build is under way. */
#ifndef HTTP_DRAFTS_H
#define HTTP_DRAFTS_H
#include "http/request.h"

/* Asks for these atlases to be built first. Gives the draft, for the caller to release, if it has
 * any of them. Else NULL, and the request, which is waiting for its snapshot, will be woken. */
struct snapshot *request_draft(struct request *request, const struct map *atlases);

enum outcome route_draft(struct request *request, const char *rest);

#endif
