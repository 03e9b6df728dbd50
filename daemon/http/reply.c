#include "http/reply.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "http/access.h"
#include "http/ready.h"
#include "project/names.h"
#include "publish/text.h"

#define FOREVER "max-age=31536000, immutable"
#define PLAIN_TEXT "text/plain; charset=utf-8"
#define RUN_NOTHING "sandbox; default-src 'none'"

static int compare_extensions(const void *a, const void *b)
{
    return strcasecmp(a, b);
}

const char *content_type_of(const char *name)
{
    /* In order, and starting with its key, for bsearch. */
    static const struct type {
        char extension[12];
        const char *name;
    } types[] = {
        { ".atlas", PLAIN_TEXT },       { ".bound", PLAIN_TEXT },   { ".gif", "image/gif" },
        { ".h", PLAIN_TEXT },           { ".jpeg", "image/jpeg" },  { ".jpg", "image/jpeg" },
        { ".json", JSON_TYPE },         { ".ktx", "image/ktx" },    { ".m4a", "audio/mp4" },
        { ".md", PLAIN_TEXT },          { ".mp3", "audio/mpeg" },   { ".mp4", "video/mp4" },
        { ".oga", "audio/ogg" },        { ".ogg", "audio/ogg" },    { ".otf", "font/otf" },
        { ".pkgjson", JSON_TYPE },      { ".plist", PLAIN_TEXT },   { ".png", "image/png" },
        { ".raw", "application/zstd" }, { ".road", PLAIN_TEXT },    { ".ttf", "font/ttf" },
        { ".txt", PLAIN_TEXT },         { ".wav", "audio/wav" },    { ".webm", "video/webm" },
        { ".webp", "image/webp" },      { ".woff2", "font/woff2" }, { ".xml", PLAIN_TEXT },
    };
    const struct type *type =
        bsearch(path_extension(name), types, ARRAY_LEN(types), sizeof *types, compare_extensions);
    return type ? type->name : "application/octet-stream";
}

struct MHD_Response *response_empty(void)
{
    return MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT);
}

void response_add(struct MHD_Response *response, const char *header, const char *value)
{
    if (response)
        MHD_add_response_header(response, header, value);
}

/* With a key, the response is kept for the next request that has the same. */
static enum outcome queue(struct request *request, struct MHD_Response *response,
                          const struct ready_key *key)
{
    enum MHD_Result result = MHD_queue_response(request->connection, request->status, response);
    request->server->answers[request->status]++;
    if (key)
        ready_keep(request->server->ready, key, response);
    else
        MHD_destroy_response(response);
    return result == MHD_YES ? OUTCOME_ANSWERED : OUTCOME_BROKEN;
}

enum outcome reply_as_left(struct request *request)
{
    struct MHD_Response *response = request->response;
    request->response = NULL;
    return queue(request, response, NULL);
}

static enum outcome finish(struct request *request, unsigned status, const char *type,
                           struct MHD_Response *response, const struct ready_key *key)
{
    if (!response)
        return OUTCOME_BROKEN;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    /* No asset gets a type that a browser runs, and it must not guess at one. */
    MHD_add_response_header(response, MHD_HTTP_HEADER_X_CONTENT_TYPE_OPTIONS, "nosniff");
    MHD_add_response_header(response, MHD_HTTP_HEADER_VARY, MHD_HTTP_HEADER_ORIGIN);
    access_add_headers(request, response);
    request->status = status;
    if (!request->is_aside)
        return queue(request, response, key);
    request->response = response;
    return OUTCOME_ANSWERED;
}

enum outcome reply_with(struct request *request, unsigned status, const char *type,
                        struct MHD_Response *response)
{
    return finish(request, status, type, response, NULL);
}

struct span {
    int64_t start, size;
};

static void release_bytes(void *bytes)
{
    release(bytes);
}

static void payload_free(struct payload payload)
{
    release(payload.bytes);
    if (!payload.bytes)
        close(payload.fd);
}

/* The user's file may be written to at any time, and sendfile would pass on the new bytes. */
struct transfer {
    struct payload payload;
    int64_t start;
};

static ssize_t read_in_place(void *context, uint64_t position, char *data, size_t size)
{
    const struct transfer *transfer = context;
    ssize_t got = pread(transfer->payload.fd, data, size, transfer->start + (off_t)position);
    struct stat status;
    bool is_intact = got > 0 && fstat(transfer->payload.fd, &status) == 0 &&
                     stamp_equal(stamp_of(&status), transfer->payload.stamp);
    return is_intact ? got : MHD_CONTENT_READER_END_WITH_ERROR;
}

static void end_transfer(void *transfer)
{
    payload_free(((struct transfer *)transfer)->payload);
    free(transfer);
}

static struct MHD_Response *response_in_place(struct payload payload, struct span span)
{
    enum { PIECE_SIZE = 128 << 10 };
    struct transfer *transfer = xcalloc(1, sizeof *transfer);
    *transfer = (struct transfer){ payload, span.start };
    struct MHD_Response *response = MHD_create_response_from_callback(
        span.size, PIECE_SIZE, read_in_place, transfer, end_transfer);
    if (!response)
        end_transfer(transfer);
    return response;
}

static struct MHD_Response *response_of(struct payload payload, struct span span)
{
    if (payload.is_in_place)
        return response_in_place(payload, span);
    struct MHD_Response *response;
    if (payload.bytes)
        response = MHD_create_response_from_buffer_with_free_callback_cls(
            span.size, span.size ? payload.bytes->data + span.start : NULL, release_bytes,
            payload.bytes);
    else
        response = MHD_create_response_from_fd_at_offset64(span.size, payload.fd, span.start);
    if (!response)
        payload_free(payload);
    return response;
}

struct representation text_representation(struct buffer *text, const char *type, struct digest tag)
{
    return (struct representation){ .payload = { text, -1, .size = (int64_t)text->size },
                                    .type = type,
                                    .tag = tag };
}

struct MHD_Response *response_error(const char *code, const char *message)
{
    char *printable = name_printable(message);
    struct buffer text = { 0 };
    text_add_json(&text, json_pack("{s{ss ss}}", "error", "code", code, "message", printable));
    free(printable);
    struct span span = { 0, (int64_t)text.size };
    return response_of((struct payload){ buffer_share(&text), -1, .size = span.size }, span);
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
    if (response && status == MHD_HTTP_METHOD_NOT_ALLOWED)
        MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW,
                                request->needs_post ? "POST" : "GET, HEAD");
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
    if (response)
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_RANGE, range);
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

    const struct ready_key key = { body.tag, body.payload.bytes, body.type,
                                   body.policy ? body.policy : RUN_NOTHING,
                                   caching_of(request, &body) };
    bool is_for_anyone = key.bytes && key.bytes->size <= LARGEST_READY && !request->is_aside &&
                         status != MHD_HTTP_PARTIAL_CONTENT && !access_adds_headers(request);
    if (is_for_anyone && ready_queue(request->server->ready, &key, request->connection, status)) {
        request->status = status;
        request->server->answers[status]++;
        payload_free(body.payload);
        return OUTCOME_ANSWERED;
    }

    /* A 304 gets the whole response too: it sends no body, but must state the real length. */
    struct MHD_Response *response = response_of(body.payload, span);
    if (!response)
        return OUTCOME_BROKEN;
    MHD_add_response_header(response, MHD_HTTP_HEADER_ETAG, etag);
    MHD_add_response_header(response, MHD_HTTP_HEADER_ACCEPT_RANGES, "bytes");
    MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, key.caching);
    MHD_add_response_header(response, "Content-Security-Policy", key.policy);
    if (status == MHD_HTTP_PARTIAL_CONTENT) {
        char range[80];
        snprintf(range, sizeof range, "bytes %" PRId64 "-%" PRId64 "/%" PRId64, span.start,
                 span.start + span.size - 1, body.payload.size);
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_RANGE, range);
    }
    return finish(request, status, body.type, response, is_for_anyone ? &key : NULL);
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

enum outcome reply_object(struct request *request, struct object_name object, bool is_immutable)
{
    struct representation body = { .tag = object.id, .is_immutable = is_immutable };
    struct error err;
    switch (objects_fetch(engine_objects(request->server->engine), object, &request->waiter,
                          &body.payload, &err)) {
    case FETCH_READY:
        body.type = content_type_of(object.extension);
        return reply(request, body);
    case FETCH_PENDING:
        return OUTCOME_WAITING;
    case FETCH_EXPIRED:
        return reply_error(request, MHD_HTTP_GONE, "gone",
                           "no current revision names this object; fetch the manifest again");
    case FETCH_FAILED:
        return reply_error(request, MHD_HTTP_INTERNAL_SERVER_ERROR, "build_failed", "%s",
                           err.message);
    case FETCH_UNKNOWN:
        break;
    }
    return reply_no_object(request);
}
