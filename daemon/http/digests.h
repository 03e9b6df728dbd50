/* What each frame looks like, so that a repaint can be told from a move, and a rename be found. */
#ifndef HTTP_DIGESTS_H
#define HTTP_DIGESTS_H
#include "http/request.h"

enum outcome route_digests(struct request *request, const char *rest);

#endif
