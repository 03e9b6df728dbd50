#include "client/io/http_parser.h"

#ifndef ATLASD_NO_NETWORK
#include <stdlib.h>

#include "client/io/ascii.h"

#define BLANKS " \t"
#define FIELD_NAME_CHARACTERS ASCII_ALPHANUMERICS "!#$%&'*+-.^_`|~"
#define NOT_HTTP "the reply is not HTTP/1.1"
#define BAD_CHUNK "the reply has a malformed chunk"

enum {
    MAX_FRAMING_BYTES = 256 << 10,
    STATUS_SWITCHING = 101,
    FIRST_FINAL_STATUS = 200,
    STATUS_NO_CONTENT = 204,
    STATUS_NOT_MODIFIED = 304,
};

/* What follows the number, or NULL if there is none or it is absurd. */
static const char *read_length(const char *text, int base, uint64_t *length)
{
    char *end;
    size_t digits = strspn(text, base == 10 ? ASCII_DIGITS : ASCII_HEX_DIGITS);
    *length = strtoull(text, &end, base);
    return digits > 0 && end == text + digits && *length <= INT64_MAX ? end + strspn(end, BLANKS)
                                                                      : NULL;
}

static const char *read_status_line(struct reply_parser *parser, const char *line)
{
    if (strncmp(line, "HTTP/1.1 ", 9) != 0 && strncmp(line, "HTTP/1.0 ", 9) != 0)
        return NOT_HTTP;
    const char *code = line + 9;
    if (strspn(code, ASCII_DIGITS) != 3 || code[0] == '0' || (code[3] && code[3] != ' '))
        return NOT_HTTP;
    parser->status = (int)strtol(code, NULL, 10);
    parser->is_last = line[7] == '0';
    parser->is_chunked = parser->has_length = false;
    parser->part = PART_HEADERS;
    return parser->status == STATUS_SWITCHING ? NOT_HTTP : NULL;
}

static bool lists_close(const char *list)
{
    for (size_t length; *(list += strspn(list, BLANKS ",")); list += length) {
        length = strcspn(list, BLANKS ",");
        if (ascii_is(list, length, "close"))
            return true;
    }
    return false;
}

static const char *read_header_line(struct reply_parser *parser, const char *line)
{
    size_t length = strspn(line, FIELD_NAME_CHARACTERS);
    if (length == 0 || line[length] != ':')
        return "the reply has a malformed header";
    const char *value = line + length + 1;
    value += strspn(value, BLANKS);
    if (ascii_is(line, length, "content-length")) {
        uint64_t size;
        const char *rest = read_length(value, 10, &size);
        if (!rest || *rest || (parser->has_length && size != parser->left))
            return "the reply has a bad Content-Length";
        parser->has_length = true;
        parser->left = size;
    } else if (ascii_is(line, length, "transfer-encoding")) {
        if (parser->is_chunked || !ascii_is(value, strlen(value), "chunked"))
            return "the reply has a Transfer-Encoding other than chunked";
        parser->is_chunked = true;
    } else if (ascii_is(line, length, "connection")) {
        parser->is_last |= lists_close(value);
    }
    return NULL;
}

static const char *end_headers(struct reply_parser *parser)
{
    if (parser->is_chunked && parser->has_length)
        return "the reply has both a Content-Length and chunks";
    if (parser->status < FIRST_FINAL_STATUS)
        parser->part = PART_STATUS;
    else if (parser->status == STATUS_NO_CONTENT || parser->status == STATUS_NOT_MODIFIED)
        parser->part = PART_NONE;
    else if (parser->has_length)
        parser->part = parser->left ? PART_BODY : PART_NONE;
    else
        parser->part = parser->is_chunked ? PART_CHUNK_SIZE : PART_BODY_UNTIL_CLOSE;
    return NULL;
}

static const char *read_chunk_size(struct reply_parser *parser, const char *line)
{
    const char *rest = read_length(line, 16, &parser->left);
    parser->part = parser->left ? PART_CHUNK : PART_TRAILERS;
    return rest && (!*rest || *rest == ';') ? NULL : BAD_CHUNK;
}

static const char *read_reply_line(struct reply_parser *parser, char *line, size_t length)
{
    length -= length > 0 && line[length - 1] == '\r';
    line[length] = '\0';
    if (strcspn(line, "\r") != length)
        return NOT_HTTP;
    bool is_empty = length == 0;
    while (length > 0 && strchr(BLANKS, line[length - 1]))
        line[--length] = '\0';
    if (parser->part == PART_STATUS)
        return read_status_line(parser, line);
    if (parser->part == PART_HEADERS)
        return is_empty ? end_headers(parser) : read_header_line(parser, line);
    if (parser->part == PART_CHUNK_SIZE)
        return read_chunk_size(parser, line);
    if (parser->part == PART_CHUNK_END) {
        parser->part = PART_CHUNK_SIZE;
        return is_empty ? NULL : BAD_CHUNK;
    }
    parser->part = is_empty ? PART_NONE : PART_TRAILERS;
    return NULL;
}

/* These two cut *size down to what they take. */

static const char *feed_framing(struct reply_parser *parser, const char *bytes, size_t *size)
{
    const char *newline = memchr(bytes, '\n', *size);
    if (newline)
        *size = (size_t)(newline - bytes) + 1;
    parser->framing_size += *size;
    if (parser->framing_size > MAX_FRAMING_BYTES)
        return "the reply's headers are too long";
    if (!atlasd_text_append(&parser->line, bytes, *size))
        return OUT_OF_MEMORY;
    if (!newline)
        return NULL;
    const char *wrong = read_reply_line(parser, parser->line.data, parser->line.size - 1);
    atlasd_text_clear(&parser->line);
    return wrong;
}

static void feed_body(struct reply_parser *parser, size_t *size)
{
    parser->framing_size = 0;
    if (parser->part == PART_BODY_UNTIL_CLOSE)
        return;
    if (*size > parser->left)
        *size = (size_t)parser->left;
    parser->left -= *size;
    if (parser->left == 0)
        parser->part = parser->part == PART_CHUNK ? PART_CHUNK_END : PART_NONE;
}

const char *atlasd_reply_parser_feed(struct reply_parser *parser, const char *bytes, size_t size,
                                     body_handler *handle, void *context)
{
    const char *wrong = NULL;
    while (size > 0 && !wrong && parser->part != PART_NONE) {
        size_t taken = size;
        if (parser->part == PART_BODY || parser->part == PART_BODY_UNTIL_CLOSE ||
            parser->part == PART_CHUNK) {
            feed_body(parser, &taken);
            wrong = handle(context, parser->status, bytes, taken);
        } else {
            wrong = feed_framing(parser, bytes, &taken);
        }
        bytes += taken;
        size -= taken;
    }
    parser->is_last |= size > 0; /* What follows would be taken for the next reply. */
    return wrong;
}

const char *atlasd_reply_parser_end(struct reply_parser *parser)
{
    parser->is_last = true;
    if (parser->part == PART_BODY_UNTIL_CLOSE)
        parser->part = PART_NONE;
    if (parser->part == PART_NONE)
        return NULL;
    return parser->status ? "the reply was cut off" : "the connection was closed with no reply";
}

void atlasd_reply_parser_reset(struct reply_parser *parser)
{
    atlasd_text_clear(&parser->line);
    *parser = (struct reply_parser){ .line = parser->line };
}
#endif
