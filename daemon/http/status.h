/* The routes that tell about the daemon rather than the art. */
#ifndef HTTP_STATUS_H
#define HTTP_STATUS_H
#include "http/request.h"

enum outcome route_status(struct request *request, const char *rest);
enum outcome route_profiles(struct request *request, const char *rest);
enum outcome route_match(struct request *request, const char *rest);

#endif
