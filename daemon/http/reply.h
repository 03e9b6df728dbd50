/* Answers, with the parts of HTTP that libmicrohttpd leaves to us: ETags, 304 and ranges.
 * Each is left in the request, for the HTTP thread to send. */
#ifndef HTTP_REPLY_H
#define HTTP_REPLY_H
#include "http/content_type.h"
#include "http/request.h"
#include "http/response.h"

struct representation {
    struct payload payload; /* Taken over. */
    const char *type;
    const char *policy; /* For our own pages. With none, a browser runs nothing in the body. */
    struct digest tag;
    bool is_immutable;
};

enum outcome reply(struct request *request, struct representation body);
enum outcome reply_json(struct request *request, json_t *json); /* Takes over the value. */
enum outcome reply_json_text(struct request *request, struct buffer *text); /* Empties it. */
enum outcome reply_object(struct request *request, struct object_name object, bool is_immutable);
enum outcome reply_fetched(struct request *request, enum fetch_result result,
                           struct representation body, const struct error *err);
enum outcome reply_no_object(struct request *request);
enum outcome reply_error(struct request *request, unsigned status, const char *code,
                         const char *format, ...) PRINTF_LIKE(4);

/* Status 503: "no more than LIMIT WHAT at once". */
enum outcome reply_busy(struct request *request, const char *code, const char *what, int limit);

/* Takes over the response, which may be NULL for want of memory. */
enum outcome reply_with(struct request *request, unsigned status, const char *type,
                        struct MHD_Response *response);

/* Takes over the text, a shared block. */
struct representation text_representation(struct buffer *text, const char *type, struct digest tag);

#endif
