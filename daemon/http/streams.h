/* Server-sent events: one stream for each client that follows a profile. */
#ifndef HTTP_STREAMS_H
#define HTTP_STREAMS_H
#include "http/request.h"

/* The open streams. Any thread may list and count them. */
struct streams *streams_new(void);
void streams_free(struct streams *streams); /* Once every stream is closed. */
json_t *streams_describe(struct streams *streams);
size_t streams_count(struct streams *streams);

enum outcome route_events(struct request *request, const char *rest);
#define REPORT_PATH "/v1/report"
enum outcome route_report(struct request *request, const char *rest);
void stream_close(struct stream *stream); /* Accepts NULL. */

#endif
