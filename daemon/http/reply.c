#include "http/reply.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "publish/text.h"

#define FOREVER "max-age=31536000, immutable"
#define RUN_NOTHING "sandbox; default-src 'none'"

enum outcome reply_with(struct request *request, unsigned status, const char *type,
                        struct MHD_Response *response)
{
    assert(!request->response && status < STATUS_LIMIT);
    response_add(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    /* No asset gets a type that a browser runs, and it must not guess at one. */
    response_add(response, MHD_HTTP_HEADER_X_CONTENT_TYPE_OPTIONS, "nosniff");
    response_add(response, MHD_HTTP_HEADER_VARY, MHD_HTTP_HEADER_ORIGIN);
    request->status = status;
    request->response = response;
    return response ? OUTCOME_ANSWERED : OUTCOME_BROKEN;
}

struct representation text_representation(struct buffer *text, const char *type, struct digest tag)
{
    return (struct representation){ .payload = { text, -1, .size = (int64_t)text->size },
                                    .type = type,
                                    .tag = tag };
}

enum outcome reply_error(struct request *request, unsigned status, const char *code,
                         const char *format, ...)
{
    char message[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);

    struct MHD_Response *response = response_error(code, message);
    if (status == MHD_HTTP_METHOD_NOT_ALLOWED)
        response_add(response, MHD_HTTP_HEADER_ALLOW, request->methods);
    return reply_with(request, status, JSON_TYPE, response);
}

enum outcome reply_busy(struct request *request, const char *code, const char *what, int limit)
{
    char message[128];
    snprintf(message, sizeof message, "no more than %d %s at once; try again", limit, what);
    struct MHD_Response *response = response_error(code, message);
    response_add(response, MHD_HTTP_HEADER_RETRY_AFTER, "1");
    return reply_with(request, MHD_HTTP_SERVICE_UNAVAILABLE, JSON_TYPE, response);
}

/* -1 where there are no digits. */
static int64_t read_position(const char **text)
{
    if (!isdigit((unsigned char)**text))
        return -1;
    return strtoll(*text, (char **)text, 10);
}

/* False for a header that HTTP lets us ignore: malformed, or of several ranges.
 * A span of no size cannot be satisfied. */
static bool parse_range(const char *text, int64_t total, struct span *span)
{
    if (strncasecmp(text, "bytes=", 6) != 0)
        return false;
    text += 6;
    int64_t first = read_position(&text);
    if (*text++ != '-')
        return false;
    int64_t last = read_position(&text);
    if (*text || (first < 0 && last < 0) || (last >= 0 && last < first))
        return false;

    if (first < 0) {
        first = MAX(total - last, 0);
        last = -1;
    }
    int64_t end = last < 0 || last >= total ? total : last + 1;
    *span = (struct span){ first, MAX(end - first, 0) };
    return true;
}

static unsigned choose_status(const struct request *request, const char *etag, struct span *span)
{
    const char *known = request->headers.if_none_match;
    if (known && (strstr(known, etag) || strcmp(known, "*") == 0))
        return MHD_HTTP_NOT_MODIFIED;

    const char *range = request->is_head ? NULL : request->headers.range;
    const char *condition = request->headers.if_range;
    if (!range || (condition && strcmp(condition, etag) != 0) ||
        !parse_range(range, span->size, span))
        return MHD_HTTP_OK;
    return span->size ? MHD_HTTP_PARTIAL_CONTENT : MHD_HTTP_RANGE_NOT_SATISFIABLE;
}

static enum outcome refuse_range(struct request *request, struct payload payload)
{
    char range[48];
    snprintf(range, sizeof range, "bytes */%" PRId64, payload.size);
    payload_free(payload);
    struct MHD_Response *response = response_error("bad_range", "the range starts past the end");
    response_add(response, MHD_HTTP_HEADER_CONTENT_RANGE, range);
    return reply_with(request, MHD_HTTP_RANGE_NOT_SATISFIABLE, JSON_TYPE, response);
}

static const char *caching_of(const struct request *request, const struct representation *body)
{
    if (!body->is_immutable)
        return "no-cache";
    /* A shared cache on the way would hand it to peers that have no token. */
    return request->credential ? "private, " FOREVER : FOREVER;
}

enum outcome reply(struct request *request, struct representation body)
{
    char etag[DIGEST_HEX_LENGTH + 3] = { [0] = '"', [DIGEST_HEX_LENGTH + 1] = '"' };
    memcpy(etag + 1, digest_hex(body.tag).text, DIGEST_HEX_LENGTH);
    struct span span = { 0, body.payload.size };
    unsigned status = choose_status(request, etag, &span);
    if (status == MHD_HTTP_RANGE_NOT_SATISFIABLE)
        return refuse_range(request, body.payload);

    /* A 304 gets the whole response too: it sends no body, but must state the real length. */
    struct MHD_Response *response = response_of(body.payload, span);
    response_add(response, MHD_HTTP_HEADER_ETAG, etag);
    response_add(response, MHD_HTTP_HEADER_ACCEPT_RANGES, "bytes");
    response_add(response, MHD_HTTP_HEADER_CACHE_CONTROL, caching_of(request, &body));
    response_add(response, "Content-Security-Policy", body.policy ? body.policy : RUN_NOTHING);
    if (status == MHD_HTTP_PARTIAL_CONTENT) {
        char range[80];
        snprintf(range, sizeof range, "bytes %" PRId64 "-%" PRId64 "/%" PRId64, span.start,
                 span.start + span.size - 1, body.payload.size);
        response_add(response, MHD_HTTP_HEADER_CONTENT_RANGE, range);
    }
    return reply_with(request, status, body.type, response);
}

enum outcome reply_json_text(struct request *request, struct buffer *text)
{
    struct digest tag = digest_of(text->data, text->size);
    return reply(request, text_representation(buffer_share(text), JSON_TYPE, tag));
}

enum outcome reply_json(struct request *request, json_t *json)
{
    struct buffer text = { 0 };
    text_add_json(&text, json);
    return reply_json_text(request, &text);
}

enum outcome reply_no_object(struct request *request)
{
    return reply_error(request, MHD_HTTP_NOT_FOUND, "unknown_object", "there is no such object");
}

enum outcome reply_fetched(struct request *request, enum fetch_result result,
                           struct representation body, const struct error *err)
{
    switch (result) {
    case FETCH_READY:
        return reply(request, body);
    case FETCH_PENDING:
        return OUTCOME_WAITING;
    case FETCH_EXPIRED:
        return reply_error(request, MHD_HTTP_GONE, "gone",
                           "no current revision names this object; fetch the manifest again");
    case FETCH_FAILED:
        return reply_error(request, MHD_HTTP_INTERNAL_SERVER_ERROR, "build_failed", "%s",
                           err->message);
    case FETCH_UNKNOWN:
        break;
    }
    return reply_no_object(request);
}

enum outcome reply_object(struct request *request, struct object_name object, bool is_immutable)
{
    struct representation body = { .tag = object.id,
                                   .type = content_type_of(object.extension),
                                   .is_immutable = is_immutable };
    struct error err;
    enum fetch_result result = objects_fetch(engine_objects(request->server->engine), object,
                                             &request->waiter, &body.payload, &err);
    return reply_fetched(request, result, body, &err);
}
